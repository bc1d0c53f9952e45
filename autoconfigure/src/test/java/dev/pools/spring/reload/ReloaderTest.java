package dev.pools.spring.reload;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.spring.Applications.resultOf;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.awaitility.Awaitility.await;

import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.control.TestApplications;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.channels.ClosedByInterruptException;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.nio.file.StandardCopyOption;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.NullSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.StandardEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.Resource;
import org.springframework.util.FileSystemUtils;

@ExtendWith(OutputCaptureExtension.class)
class ReloaderTest {

    /** Reads files, but only when the test says so. */
    private static final String ON_REQUEST = "--management.pools.reload-interval=1h";

    private static final String POLLING = "--management.pools.reload-interval=100ms";

    @TempDir
    Path directory;

    private ConfigurableApplicationContext context;

    @AfterEach
    void stop() {
        if (context != null) {
            context.close();
        }
    }

    @Test
    void aConfigMapsSymlinkSwapIsFollowedAndEndsOnTheLastEdit() throws IOException {
        project("application.yml", "pools.p.core-size: 2\ngreeting: old");
        start(POLLING, "--spring.main.lazy-initialization=true");

        for (int size = 3; size <= 7; size++) {
            project("application.yml", "pools.p.core-size: " + size + "\ngreeting: new");
        }

        await().atMost(60, SECONDS).until(() -> live().get(CORE_SIZE) == 7);
        assertThat(context.getEnvironment().getProperty("greeting")).isEqualTo("old");
    }

    @Test
    void anEmptyMapIsAPoolInTheDocumentsThatAreActive() throws IOException {
        write("application.yml", """
                pools:
                  p: {}
                ---
                spring.config.activate.on-profile: dev
                pools.unused: {}
                """);
        start(ON_REQUEST);
        PoolRegistry registry = context.getBean(PoolRegistry.class);
        assertThat(registry.names()).containsExactly("p");

        write("application.yml", "pools: {p: {}, mail: { }}");
        reloader().reload();

        assertThat(registry.names()).containsExactly("mail", "p");
    }

    /** Names its sources in a way of its own, as a later Boot might. */
    static class RenamingLoader implements PropertySourceLoader {

        @Override
        public String[] getFileExtensions() {
            return new String[] {"renamed"};
        }

        @Override
        public List<PropertySource<?>> load(String name, Resource resource) throws IOException {
            return new PropertiesPropertySourceLoader().load("my settings", resource);
        }
    }

    @Test
    void aFileThatIsNotRecognisedFailsTheReloadByName(@TempDir Path classes) throws IOException {
        Files.writeString(
                Files.createDirectory(classes.resolve("META-INF")).resolve("spring.factories"),
                "org.springframework.boot.env.PropertySourceLoader=" + RenamingLoader.class.getName());
        write("application.renamed", "pools.p.core-size=2");
        ClassLoader original = Thread.currentThread().getContextClassLoader();
        try (URLClassLoader loader =
                new URLClassLoader(new URL[] {classes.toUri().toURL()}, original)) {
            Thread.currentThread().setContextClassLoader(loader);
            start(ON_REQUEST);
            reloader().reload();
        } finally {
            Thread.currentThread().setContextClassLoader(original);
        }

        assertThat(reloader().failure().message()).contains("'my settings'", "cannot be followed");
    }

    @Test
    void aConfigTreeIsFollowed() throws IOException {
        project("pools.p.core-size", "2\n");
        start(ON_REQUEST, "--spring.config.import=configtree:" + directory + "/");

        project("pools.p.core-size", "5\n");
        reloader().reload();

        assertThat(live().get(CORE_SIZE)).isEqualTo(5);
    }

    @Test
    void profilesImportsPlaceholdersAndPrecedenceAreAsAtStartUp() throws IOException {
        write("application.yml", "pools.p.core-size: 1");
        start(ON_REQUEST, "--spring.profiles.active=prod", "--pools.p.keep-alive=7s");

        write("sizes.properties", "size=6\npools.p.block-timeout=2s");
        write("application-prod.yml", "pools.p.queue-capacity: 30");
        write("application.yml", """
                spring.config.import: sizes.properties
                pools.p: {core-size: "${size}", queue-capacity: 10, keep-alive: 1s, block-timeout: 1s}
                ---
                spring.config.activate.on-profile: prod
                pools.p.max-size: 12
                ---
                spring.config.activate.on-profile: dev
                pools.p.max-size: 99
                """);
        reloader().reload();
        PoolSettings reloaded = live();

        context.close();
        start("--spring.profiles.active=prod", "--pools.p.keep-alive=7s");
        assertThat(reloaded)
                .isEqualTo(live())
                .asString()
                .contains("core-size=6", "max-size=12", "keep-alive=PT7S", "capacity=30", "block-timeout=PT2S");
    }

    @ParameterizedTest
    @ValueSource(strings = {"application.yml", "application.properties"})
    void aFileSavedOnWindowsInOtherSpellingsIsReadAsAtStartUp(String file) throws IOException {
        write(file, "pools.p.core-size: 1");
        start(ON_REQUEST);

        write(
                file,
                "\uFEFFpools.p.coreSize: 3 \r\npools.p.keep_alive: 90\r\npools.p.rejectionPolicy: CallerRunsPolicy\r\n");
        reloader().reload();

        assertThat(live()).asString().contains("core-size=3", "keep-alive=PT1M30S", "rejection-policy=caller-runs");
    }

    @Test
    void variablesBehindTheApplicationsPrefixAreReadAtStartUpAndOnAReload() throws IOException {
        StandardEnvironment environment = new StandardEnvironment();
        String name = StandardEnvironment.SYSTEM_ENVIRONMENT_PROPERTY_SOURCE_NAME;
        Map<String, Object> variables = Map.of("SHOP_POOLS_P_MAXSIZE", "9", "POOLS_OTHER_MAXSIZE", "5");
        environment.getPropertySources().replace(name, new SystemEnvironmentPropertySource(name, variables));
        Path file = write("application.yml", "pools.p.core-size: 1");
        context = TestApplications.of()
                .environment(environment)
                .environmentPrefix("shop")
                .run(ON_REQUEST, "--spring.config.import=" + file);

        write("application.yml", "pools.p.core-size: 2");
        reloader().reload();

        assertThat(live()).asString().contains("core-size=2", "max-size=9");
        assertThat(context.getBean(PoolRegistry.class).names()).containsExactly("p");
    }

    @Test
    void aDeletedKeyOrDocumentReturnsToTheDefault() throws IOException {
        write("application.yml", "pools.p.core-size: 2\n---\npools.p.queue-capacity: 5");
        start(ON_REQUEST);

        write("application.yml", "pools.p.core-size: 2");
        reloader().reload();

        assertThat(live().get(QUEUE_CAPACITY)).isEqualTo(1000);
    }

    @Test
    void aFileThatGainsADocumentStaysBelowWhatOutrankedIt() throws IOException {
        write("application-prod.yml", "greeting: hello");
        write("application.yml", "pools.p.core-size: 2");
        start(ON_REQUEST, "--spring.profiles.active=prod");
        MutablePropertySources sources = context.getEnvironment().getPropertySources();
        String profileFile = sources.stream()
                .map(PropertySource::getName)
                .filter(name -> name.contains("application-prod"))
                .findFirst()
                .orElseThrow();
        sources.addAfter(profileFile, new MapPropertySource("remote", Map.of("pools.p.core-size", 5)));

        write("application.yml", "pools.p: {core-size: 2, queue-capacity: 6}\n---\npools.p.queue-capacity: 7");
        reloader().reload();

        assertThat(live().get(CORE_SIZE)).isEqualTo(5);
        assertThat(live().get(QUEUE_CAPACITY)).isEqualTo(7);
    }

    @ParameterizedTest
    @NullSource
    @ValueSource(
            strings = {
                "",
                "# only a comment",
                "pools:\n  p: {core-size: 3",
                "password: \"hunter2",
                "password: *hunter2",
                "password: !hunter2 x",
                "spring.config.import: absent.yml",
                "pools.p: {core-size: 3, queue-capcity: 5}",
                "pools.p: {core-size: '${nowhere}'}",
                "pools: {p: {core-size: 3}, q: {core-size: 4, max-size: 2}}",
                "pools: {p: {core-size: 3}, q: {thread-factory: absent}}"
            })
    void aBrokenEmptyOrMissingFileChangesNothingAndIsLoggedOnce(String broken, CapturedOutput output)
            throws IOException {
        Path file = write("application.yml", "pools.p.core-size: 2");
        start(ON_REQUEST, "--pools.p.keep-alive=7s", "--pools.defaults.core-size=1");

        if (broken == null) {
            Files.delete(file);
        } else {
            write("application.yml", broken);
        }
        reloader().reload();
        reloader().reload();

        assertThat(live().get(CORE_SIZE)).isEqualTo(2);
        assertThat(context.getBean(PoolRegistry.class).names()).containsExactly("p");
        assertThat(reloader().failures()).isEqualTo(2);
        assertThat(output.getAll())
                .containsOnlyOnce("a reload failed")
                .contains(reloader().failure().message())
                .doesNotContain("hunter2");

        write("application.yml", "pools.p.core-size: 4");
        reloader().reload();
        assertThat(live().get(CORE_SIZE)).isEqualTo(4);
        assertThat(reloader().failure()).isNull();
        assertThat(reloader().successes()).isEqualTo(1);
    }

    @Test
    void aDeletedFileThatDidNotMatterHoldsNothingUp() throws IOException {
        write("application.yml", "pools.p.core-size: 2");
        Path unrelated = write("application.properties", "greeting=hello");
        start(ON_REQUEST);

        Files.delete(unrelated);
        reloader().reload();
        write("application.yml", "pools.p.core-size: 3");
        reloader().reload();

        assertThat(live().get(CORE_SIZE)).isEqualTo(3);
    }

    @Test
    void aValueThatDoesNotStandStillIsNotTaken() {
        start(ON_REQUEST, "--pools.p.core-size=2");
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("restless", Map.of("pools.p.core-size", "")) {
                    private int size = 2;

                    @Override
                    public Object getProperty(String name) {
                        return containsProperty(name) ? ++size : null;
                    }
                });

        reloader().reload();

        assertThat(live().get(CORE_SIZE)).isEqualTo(2);
        assertThat(reloader().failure()).isNull();
    }

    @Test
    void aValueThatNeverStandsStillIsReported() throws IOException {
        write("application.yml", "pools.p.thread-name-prefix: ${random.uuid}");
        start(ON_REQUEST);

        for (int poll = 0; poll < 5; poll++) {
            reloader().reload();
        }

        assertThat(reloader().failure().message()).contains("${random");
    }

    @Test
    void aFileImportedByUrlKeepsItsValuesAndHoldsNothingUp() throws IOException {
        Path archive = directory.resolve("shared.zip");
        try (FileSystem zip = FileSystems.newFileSystem(archive, Map.of("create", true))) {
            Files.writeString(zip.getPath("shared.yml"), "pools.p.queue-capacity: 7");
        }
        write("application.yml", "pools.p.core-size: 2");
        start(ON_REQUEST, "--spring.config.import=jar:" + archive.toUri() + "!/shared.yml");

        write("application.yml", "pools.p.core-size: 3");
        reloader().reload();

        assertThat(live().get(CORE_SIZE)).isEqualTo(3);
        assertThat(live().get(QUEUE_CAPACITY)).isEqualTo(7);
    }

    @Test
    void aReloadAfterTheDrainStartsNoPool() {
        start("--pools.p.core-size=2");
        PoolRegistry registry = context.getBean(PoolRegistry.class);
        Reloader reloader = reloader();
        context.close();
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("remote", Map.of("pools.late.core-size", 1)));

        reloader.reload();

        assertThat(registry.names()).containsExactly("p");
    }

    @Test
    void aReadThatTheCloseInterruptsIsNoFailure() throws InterruptedException {
        start(POLLING, "--pools.p.core-size=2");
        Reloader reloader = reloader();
        CompletableFuture<Thread> poller = new CompletableFuture<>();
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("slow", Map.of()) {
            @Override
            public String[] getPropertyNames() {
                if (!Thread.currentThread().getName().startsWith("pools-reload")) {
                    return super.getPropertyNames();
                }
                poller.complete(Thread.currentThread());
                while (!Thread.currentThread().isInterrupted()) {
                    LockSupport.park();
                }
                throw new UncheckedIOException(new ClosedByInterruptException());
            }
        });
        Thread reading = resultOf(poller);

        context.close();

        reading.join();
        assertThat(reloader.failure()).isNull();
    }

    @Test
    void aClientThatSendsNoEventIsFollowed() {
        start(POLLING, "--pools.p.core-size=2");
        Map<String, Object> remote = new ConcurrentHashMap<>();
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("remote", remote));

        for (int size : new int[] {5, 6}) {
            remote.put("pools.p.core-size", size);
            await().atMost(60, SECONDS).until(() -> live().get(CORE_SIZE) == size);
        }
    }

    @Test
    void withNoIntervalOnlySpringCloudsEventReloads() throws IOException {
        write("application.yml", "pools.p.core-size: 2");
        start("--spring.main.lazy-initialization=true");
        write("application.yml", "pools.p.core-size: 3");
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource("remote", Map.of("pools.p.queue-capacity", 5)));

        context.publishEvent(new EnvironmentChangeEvent(Set.of("pools.p.queue-capacity")));

        assertThat(live().get(QUEUE_CAPACITY)).isEqualTo(5);
        assertThat(live().get(CORE_SIZE)).isEqualTo(2);
    }

    @ParameterizedTest
    @ValueSource(strings = {"1ms", "-5s"})
    void anIntervalThatIsTooShortFailsTheStart(String interval) {
        assertThatException()
                .isThrownBy(() -> start("--management.pools.reload-interval=" + interval))
                .withMessageContaining("100ms or more");
    }

    private void start(String... arguments) {
        context = TestApplications.of()
                .properties("spring.config.additional-location=file:" + directory + "/")
                .run(arguments);
    }

    private Path write(String name, String content) throws IOException {
        return Files.writeString(directory.resolve(name), content);
    }

    /** Does what the kubelet does: writes a new directory, swaps the link {@code ..data}, and deletes the old one. */
    private void project(String name, String content) throws IOException {
        Path data = directory.resolve("..data");
        Path old = Files.exists(data) ? data.toRealPath() : null;
        Path generation = Files.createTempDirectory(directory, "..");
        Files.writeString(generation.resolve(name), content);
        Path link = Files.createSymbolicLink(directory.resolve("..data_tmp"), generation.getFileName());
        Files.move(link, data, StandardCopyOption.ATOMIC_MOVE);
        if (old == null) {
            Files.createSymbolicLink(directory.resolve(name), Path.of("..data", name));
        } else {
            FileSystemUtils.deleteRecursively(old);
        }
    }

    private Reloader reloader() {
        return context.getBean(Reloader.class);
    }

    private PoolSettings live() {
        return context.getBean(PoolRegistry.class).snapshot("p").settings();
    }
}
