package dev.pools.adopt;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.awaitility.Awaitility.await;

import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.SpringBootVersion;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.io.DefaultResourceLoader;
import org.springframework.util.ClassUtils;
import org.springframework.web.bind.annotation.GetMapping;
import org.springframework.web.bind.annotation.RestController;

/** Runs here on the oldest Boot, and again in {@code fleet-tests} on the newest. */
class WebServerPoolTest {

    private static final int CLIENTS = 40;
    private static final Map<String, String> FACTORIES =
            SpringBootVersion.getVersion().startsWith("3.")
                    ? Map.of(
                            "tomcat", "org.springframework.boot.web.embedded.tomcat.TomcatServletWebServerFactory",
                            "jetty", "org.springframework.boot.web.embedded.jetty.JettyServletWebServerFactory")
                    : Map.of(
                            "tomcat", "org.springframework.boot.tomcat.servlet.TomcatServletWebServerFactory",
                            "jetty", "org.springframework.boot.jetty.servlet.JettyServletWebServerFactory");

    @ParameterizedTest
    @ValueSource(strings = {"tomcat", "jetty"})
    void theServerIsResizedUnderLoadWithNoFailedRequest(String server) throws Exception {
        ExecutorService clients = Executors.newFixedThreadPool(CLIENTS);
        AtomicBoolean done = new AtomicBoolean();
        try (ConfigurableApplicationContext context = start(server)) {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            Service service = context.getBean(Service.class);
            assertThat(registry.snapshot(server).settings().get(MAX_SIZE)).isEqualTo(200);
            assertThat(registry.snapshot(server).stats().queueRemaining()).isNull();
            HttpClient http =
                    HttpClient.newBuilder().version(HttpClient.Version.HTTP_1_1).build();
            HttpRequest request = HttpRequest.newBuilder(URI.create(
                            "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port")))
                    .build();
            Callable<Boolean> shrunk = () -> registry.snapshot(server).stats().poolSize() <= 10;
            registry.change(server, sizes(2, 10));
            List<Future<?>> load = IntStream.range(0, CLIENTS)
                    .<Future<?>>mapToObj(_ -> clients.submit(() -> {
                        while (!done.get()) {
                            assertThat(http.send(request, HttpResponse.BodyHandlers.ofString())
                                            .body())
                                    .isEqualTo("served");
                        }
                        return null;
                    }))
                    .toList();

            for (int round = 0; round < 3; round++) {
                registry.change(server, sizes(20, 60));
                service.mostInFlight.set(0);
                service.crowd = new CountDownLatch(1);
                await().atMost(60, SECONDS).until(() -> service.mostInFlight.get() > 20);

                List<String> notes = registry.change(server, sizes(2, 10)).notes();
                service.crowd.countDown();
                if (server.equals("tomcat")) {
                    await().atMost(60, SECONDS).until(shrunk);
                } else {
                    assertThat(notes).anyMatch(note -> note.startsWith("Jetty keeps using"));
                }
            }

            done.set(true);
            for (Future<?> client : load) {
                client.get(60, SECONDS);
            }
            await().atMost(60, SECONDS).until(shrunk);
            registry.reset(server);
            assertThat(registry.snapshot(server).stats().maximumPoolSize()).isEqualTo(200);
        } finally {
            clients.shutdownNow();
        }
    }

    @ParameterizedTest
    @CsvSource({"tomcat, org.eclipse.jetty", "jetty, org.apache.catalina"})
    void theServerOfAReactiveApplicationIsAdoptedBesideAManagementPort(String server, String hidden) {
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Service.class)
                .web(WebApplicationType.REACTIVE)
                .resourceLoader(new DefaultResourceLoader(new FilteredClassLoader(hidden, "reactor.netty")))
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server." + server + ".threads.max=77",
                        "management.server.address=127.0.0.1",
                        "management.server.port=0")
                .run()) {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            assertThat(registry.names()).containsOnlyOnce(server);
            assertThat(registry.snapshot(server).settings().get(MAX_SIZE)).isEqualTo(77);

            registry.change(server, sizes(20, 60));

            assertThat(registry.snapshot(server).stats().maximumPoolSize()).isEqualTo(60);
        }
    }

    @Test
    void aReactiveServerFromTheApplicationsOwnFactoryIsAdopted() {
        String factory = FACTORIES.get("tomcat").replace("servlet", "reactive").replace("Servlet", "Reactive");
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(Service.class)
                .web(WebApplicationType.REACTIVE)
                .initializers((GenericApplicationContext application) ->
                        application.registerBean(ClassUtils.resolveClassName(factory, null)))
                .run("--server.address=127.0.0.1", "--server.port=0")) {
            assertThat(context.getBean(PoolRegistry.class).names()).contains("tomcat");
        }
    }

    @Test
    void jettyKeepsTheThreadsThatItsConnectorsNeed() {
        try (ConfigurableApplicationContext context = start("jetty", "--server.jetty.threads.max-queue-capacity=50")) {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            PoolSettings before = registry.snapshot("jetty").settings();

            assertThatIllegalArgumentException()
                    .isThrownBy(() -> registry.change("jetty", sizes(1, 1)))
                    .withMessageContaining("Insufficient configured threads");

            assertThat(registry.snapshot("jetty").settings()).isEqualTo(before);
            assertThat(before.get(QUEUE_CAPACITY)).isEqualTo(50);
        }
    }

    @Test
    void adoptionCanBeSwitchedOff() {
        try (ConfigurableApplicationContext context = start("tomcat", "--management.pools.adopt.web-server=false")) {
            assertThat(context.getBean(PoolRegistry.class).names()).doesNotContain("tomcat");
        }
    }

    private static PoolSettings sizes(int core, int max) {
        return PoolSettings.of(CORE_SIZE, core).with(MAX_SIZE, max);
    }

    private static ConfigurableApplicationContext start(String server, String... arguments) {
        return new SpringApplicationBuilder(Service.class)
                .web(WebApplicationType.SERVLET)
                .initializers((GenericApplicationContext context) ->
                        context.registerBean(ClassUtils.resolveClassName(FACTORIES.get(server), null)))
                .properties(
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.jetty.threads.idle-timeout=50ms",
                        "server.jetty.threads.acceptors=1",
                        "server.jetty.threads.selectors=1")
                .run(arguments);
    }

    @RestController
    @EnableAutoConfiguration
    static class Service {

        final AtomicInteger inFlight = new AtomicInteger();
        final AtomicInteger mostInFlight = new AtomicInteger();

        /** Holds requests for a while, so that they overlap however slowly the machine sends them. */
        volatile CountDownLatch crowd = new CountDownLatch(0);

        @GetMapping("/")
        String serve() throws InterruptedException {
            mostInFlight.accumulateAndGet(inFlight.incrementAndGet(), Math::max);
            if (crowd.await(2, SECONDS)) {
                Thread.sleep(50);
            }
            inFlight.decrementAndGet();
            return "served";
        }
    }
}
