package dev.pools.spring.lifecycle;

import static dev.pools.spring.Applications.resultOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.control.RegistryHolder;
import dev.pools.control.TestApplications;
import dev.pools.engine.Engines;
import jakarta.servlet.http.HttpServlet;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.web.servlet.ServletWebServerFactoryAutoConfiguration;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.support.GenericApplicationContext;

@Timeout(120)
@ExtendWith(OutputCaptureExtension.class)
class ShutdownTest {

    @Test
    void aRequestInFlightCanStillSubmit(CapturedOutput output) throws Exception {
        ConfigurableApplicationContext context = TestApplications.of(Server.class)
                .web(WebApplicationType.SERVLET)
                .run("--pools.p.core-size=1");
        Server server = context.getBean(Server.class);
        URI uri = URI.create("http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port"));
        CompletableFuture<HttpResponse<String>> response = HttpClient.newHttpClient()
                .sendAsync(HttpRequest.newBuilder(uri).build(), HttpResponse.BodyHandlers.ofString());
        await().atMost(60, SECONDS).until(server.arrived::isDone);

        CompletableFuture<Void> closed = CompletableFuture.runAsync(context::close);
        await().atMost(60, SECONDS).until(() -> output.getAll().contains("Commencing graceful shutdown"));
        server.proceed.complete(null);

        assertThat(response.get().body()).isEqualTo("ran");
        closed.get();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void queuedTasksFinishBeforeBeansAreDestroyed(boolean pausedFirst) throws Exception {
        ConfigurableApplicationContext context =
                TestApplications.of(Database.class).run("--pools.p.core-size=1");
        Database database = context.getBean(Database.class);
        Pool pool = context.getBean("p", Pool.class);
        if (pausedFirst) {
            context.stop();
        }
        List<Future<Boolean>> sawItOpen = new ArrayList<>();
        for (int i = 0; i < 10; i++) {
            sawItOpen.add(pool.submit(() -> !database.closed.await(30, MILLISECONDS)));
        }

        context.close();

        for (Future<Boolean> task : sawItOpen) {
            assertThat(task.get()).isTrue();
        }
        assertThat(database.closed.getCount()).isZero();
        assertThat(pool.isShutdown()).isTrue();
    }

    @Test
    void stuckPoolsAreAbandonedTogetherAndTheirFuturesFinished(CapturedOutput output) throws Exception {
        List<String> names = List.of("a", "b", "c", "d", "e");
        ConfigurableApplicationContext context = TestApplications.of()
                .properties(names.stream()
                        .map(name -> "pools." + name + ".type=single")
                        .toArray(String[]::new))
                .run("--spring.lifecycle.timeout-per-shutdown-phase=200ms");
        CountDownLatch started = new CountDownLatch(names.size());
        CountDownLatch interrupted = new CountDownLatch(names.size());
        List<Future<?>> queued = new ArrayList<>();
        for (String name : names) {
            Pool pool = context.getBean(name, Pool.class);
            pool.execute(() -> {
                try {
                    started.countDown();
                    new CountDownLatch(1).await();
                } catch (InterruptedException expected) {
                    interrupted.countDown();
                }
            });
            queued.add(pool.submit(() -> {}));
        }
        started.await();

        context.close();

        interrupted.await();
        assertThat(queued).allMatch(Future::isDone);
        names.forEach(name -> assertThat(output.getAll()).containsPattern("'" + name + "'.*abandon"));
    }

    @Test
    void neitherAPauseNorAChildsCloseStopsThePools() throws Exception {
        try (ConfigurableApplicationContext context = TestApplications.of().run("--pools.p.core-size=1")) {
            GenericApplicationContext child = new GenericApplicationContext(context);
            child.refresh();

            child.close();
            context.stop();
            context.start();

            assertThat(context.getBean("p", Pool.class).submit(() -> "ran").get())
                    .isEqualTo("ran");
        }
    }

    @Test
    void aFailedStartLeavesNoThreadToKeepTheJvmAlive() throws Exception {
        AtomicReference<ThreadPoolExecutor> pool = new AtomicReference<>();

        assertThatException()
                .isThrownBy(() -> TestApplications.of()
                        .initializers((GenericApplicationContext context) -> context.registerBean(String.class, () -> {
                            pool.set((ThreadPoolExecutor)
                                    context.getBean(PoolRegistry.class).pool("p"));
                            pool.get().prestartCoreThread();
                            throw new IllegalStateException("broken bean");
                        }))
                        .run("--pools.p.core-size=1"))
                .withStackTraceContaining("broken bean");

        assertThat(pool.get().awaitTermination(60, SECONDS)).isTrue();
    }

    @Test
    void noPoolCanBeMadeAfterAFailedStart() {
        AtomicReference<PoolRegistry> registry = new AtomicReference<>();
        assertThatException()
                .isThrownBy(() -> TestApplications.of()
                        .initializers((GenericApplicationContext context) -> context.registerBean(String.class, () -> {
                            registry.set(context.getBean(PoolRegistry.class));
                            throw new IllegalStateException("broken bean");
                        }))
                        .run())
                .withStackTraceContaining("broken bean");

        assertThatIllegalStateException().isThrownBy(() -> registry.get().create("late", PoolSettings.none()));
    }

    @Test
    void aStopThatLosesToACloseDoesNotPauseTheDrain() throws Exception {
        AtomicReference<Runnable> afterLookingAtTheContext = new AtomicReference<>(() -> {});
        GenericApplicationContext closing = new GenericApplicationContext() {
            @Override
            public boolean isClosed() {
                boolean closed = super.isClosed();
                afterLookingAtTheContext.getAndSet(() -> {}).run();
                return closed;
            }
        };
        closing.refresh();
        try (ConfigurableApplicationContext parts = TestApplications.of().run("--pools.p.core-size=1")) {
            PoolsLifecycle lifecycle = new PoolsLifecycle(
                    closing, parts.getBean(EventDispatcher.class), parts.getBean(Engines.class), Duration.ofHours(1));
            lifecycle.manage(parts.getBean(RegistryHolder.class).get());
            lifecycle.start();
            Pool pool = parts.getBean("p", Pool.class);
            afterLookingAtTheContext.set(() -> {
                closing.close();
                lifecycle.stop();
            });

            lifecycle.stop();

            assertThat(resultOf(pool.submitCompletable(() -> "a last flush"))).isEqualTo("a last flush");
            lifecycle.start();
            assertThat(lifecycle.isRunning()).isFalse();
        }
    }

    static class Database implements AutoCloseable {

        final CountDownLatch closed = new CountDownLatch(1);

        @Override
        public void close() {
            closed.countDown();
        }
    }

    @ImportAutoConfiguration(ServletWebServerFactoryAutoConfiguration.class)
    static class Server {

        final CompletableFuture<Void> arrived = new CompletableFuture<>();
        final CompletableFuture<Void> proceed = new CompletableFuture<>();

        @Bean
        HttpServlet servlet(PoolRegistry registry) {
            return new HttpServlet() {
                @Override
                protected void doGet(HttpServletRequest request, HttpServletResponse response) throws IOException {
                    arrived.complete(null);
                    proceed.join();
                    response.getWriter()
                            .write(registry.pool("p")
                                    .submitCompletable(() -> "ran")
                                    .join());
                    // The graceful stop waits for the servlet, not for the flush that Tomcat does after it.
                    response.getWriter().close();
                }
            };
        }
    }
}
