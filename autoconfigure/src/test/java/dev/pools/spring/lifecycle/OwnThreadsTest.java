package dev.pools.spring.lifecycle;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.spring.Applications.resultOf;
import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.sun.net.httpserver.HttpServer;
import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.autoconfigure.PoolsAlertsAutoConfiguration;
import dev.pools.control.TestApplications;
import dev.pools.history.TickListener;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URL;
import java.net.URLClassLoader;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.support.GenericApplicationContext;

/** The threads of the tick, the events, the reloads and the webhooks. */
@Timeout(180)
class OwnThreadsTest {

    @Test
    @SuppressWarnings({"ThreadLocalUsage", "ThreadPriorityCheck"})
    void aListenersThreadInheritsNothingFromThePublisher() {
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        CompletableFuture<List<Object>> seen = new CompletableFuture<>();
        try (GenericApplicationContext context = new GenericApplicationContext();
                EventDispatcher events = new EventDispatcher(context)) {
            context.addApplicationListener(ApplicationListener.forPayload(_ -> {
                Thread thread = Thread.currentThread();
                seen.complete(List.of(user.get() == null, thread.getPriority(), thread.getContextClassLoader()));
            }));
            context.refresh();
            events.start();
            Thread publisher = new Thread(() -> {
                user.set("ada");
                events.accept(new PoolEvent.Added("p"));
            });
            publisher.setPriority(Thread.MIN_PRIORITY);
            publisher.setContextClassLoader(new URLClassLoader(new URL[0]));
            publisher.start();

            assertThat(resultOf(seen))
                    .containsExactly(
                            true, Thread.NORM_PRIORITY, Thread.currentThread().getContextClassLoader());
        }
    }

    @Test
    void allOutliveAFullHeap(@TempDir Path directory) throws Exception {
        Path log = directory.resolve("log");
        Process process = new ProcessBuilder(
                        Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                        "-Xmx32m",
                        "-XX:+UseSerialGC",
                        "-XX:TieredStopAtLevel=1",
                        "-cp",
                        System.getProperty("java.class.path"),
                        FullHeap.class.getName(),
                        directory.toString())
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            assertThat(process.waitFor(150, TimeUnit.SECONDS)).isTrue();
            assertThat(Files.readString(log)).contains(FullHeap.SURVIVED);
        } finally {
            process.destroyForcibly();
        }
    }

    /** An edited file reaches a webhook by way of the poller, the events and the alerts, before and after. */
    static final class FullHeap {

        static final String SURVIVED = "Every thread survived";

        private FullHeap() {}

        public static void main(String[] arguments) throws Exception {
            Path file = Path.of(arguments[0], "pools.properties");
            Files.writeString(file, "pools.p.core-size=1");
            Semaphore ticks = new Semaphore(0);
            Semaphore messages = new Semaphore(0);
            HttpServer receiver = receiver(0, 2, messages);
            int port = receiver.getAddress().getPort();
            ConfigurableApplicationContext context = TestApplications.of(PoolsAlertsAutoConfiguration.class)
                    .initializers((GenericApplicationContext beans) ->
                            beans.registerBean(TickListener.class, () -> (_, _) -> ticks.release()))
                    .run(
                            "--spring.config.import=file:" + file,
                            "--management.pools.reload-interval=100ms",
                            "--management.pools.alerts.min-interval=0s",
                            "--management.pools.alerts.timeout=2s",
                            "--management.pools.alerts.webhooks.ops.changes=true",
                            "--management.pools.alerts.webhooks.ops.url=http://127.0.0.1:" + port);
            try {
                for (int size = 2; size <= 3; size++) {
                    if (size == 3) {
                        // The receiver's own threads would not survive.
                        receiver.stop(0);
                        fillHeapForAWhile(context.getBean(PoolRegistry.class).pool("p"));
                        receiver = receiver(port, size, messages);
                    }
                    ticks.drainPermits();
                    messages.drainPermits();
                    Files.writeString(file, "pools.p.core-size=" + size);
                    assertThat(ticks.tryAcquire(60, TimeUnit.SECONDS)).isTrue();
                    assertThat(messages.tryAcquire(60, TimeUnit.SECONDS)).isTrue();
                    assertThat(context.getBean(PoolRegistry.class)
                                    .pool("p")
                                    .settings()
                                    .get(CORE_SIZE))
                            .isEqualTo(size);
                }
                System.out.println(SURVIVED);
            } finally {
                receiver.stop(0);
                context.close();
            }
        }

        /** Counts only the messages of this size: one whose reply came late is sent again. */
        private static HttpServer receiver(int port, int size, Semaphore messages) throws Exception {
            HttpServer server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), port), 0);
            server.createContext("/", exchange -> {
                String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
                exchange.sendResponseHeaders(204, -1);
                exchange.close();
                messages.release(body.contains("\"after\":{\"coreSize\":" + size) ? 1 : 0);
            });
            server.start();
            return server;
        }

        /** A wait with a time-out must end in that time too, or the heap is never freed. */
        private static void fillHeapForAWhile(ExecutorService running) throws InterruptedException {
            List<byte[]> hoard = new ArrayList<>(100_000);
            long end = System.nanoTime() + TimeUnit.SECONDS.toNanos(3);
            LockSupport.parkNanos(1);
            running.awaitTermination(1, TimeUnit.MILLISECONDS);
            for (int bytes = 1 << 16; System.nanoTime() - end < 0; ) {
                try {
                    if (bytes == 0) {
                        running.awaitTermination(1, TimeUnit.NANOSECONDS);
                    }
                    hoard.add(new byte[bytes]);
                } catch (OutOfMemoryError full) {
                    bytes /= 16;
                }
            }
            assertCleared(hoard);
        }

        private static void assertCleared(List<byte[]> hoard) {
            int held = hoard.size();
            hoard.clear();
            assertThat(held).isPositive();
        }
    }
}
