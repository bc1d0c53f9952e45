package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.alibaba.ttl.TransmittableThreadLocal;
import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.TaskGroupStats;
import dev.pools.autoconfigure.PoolsAutoConfiguration;
import io.opentelemetry.api.GlobalOpenTelemetry;
import io.opentelemetry.api.trace.Span;
import io.opentelemetry.context.Scope;
import java.nio.file.Path;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.util.TestPropertyValues;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** Under a real Java agent, each of twenty requests finds its own context in its task, as it does on the JDK's pool. */
class AgentsTest {

    private static final int REQUESTS = 20;

    @Test
    void openTelemetry() throws Exception {
        check(ChildJvm.run(
                AgentsTest.class,
                "-XX:TieredStopAtLevel=1",
                "-javaagent:target/dependency/opentelemetry-javaagent.jar",
                "-Dotel.traces.exporter=none",
                "-Dotel.metrics.exporter=none",
                "-Dotel.logs.exporter=none"));
    }

    @Test
    void transmittableThreadLocal() throws Exception {
        Path jar = Path.of(TransmittableThreadLocal.class
                .getProtectionDomain()
                .getCodeSource()
                .getLocation()
                .toURI());
        check(ChildJvm.run(AgentsTest.class, "-XX:TieredStopAtLevel=1", "-javaagent:" + jar, "-Dcontext=ttl"));
    }

    private static void check(String output) {
        assertThat(output.lines().filter(line -> line.startsWith("kept")))
                .contains(
                        "kept 20 of 20: jdk execute",
                        "kept 20 of 20: scheduled schedule",
                        "kept 20 of 20: standard @Async")
                .hasSizeGreaterThan(50)
                .allMatch(line -> line.startsWith("kept 20 of 20"));
        assertThat(output).contains("names: [AgentsTest.paths, AgentsTest.tryPath, Service.run]");
    }

    /** One kind of context that an agent carries. */
    private interface Carrier {
        /** Runs something in a new context. */
        void inRequest(int number, Runnable request);

        @Nullable
        Object current();
    }

    private static final class Spans implements Carrier {
        @Override
        public void inRequest(int number, Runnable request) {
            Span span =
                    GlobalOpenTelemetry.getTracer("test").spanBuilder("request").startSpan();
            try (Scope _ = span.makeCurrent()) {
                request.run();
            } finally {
                span.end();
            }
        }

        @Override
        public @Nullable Object current() {
            return Span.current().getSpanContext().isValid()
                    ? Span.current().getSpanContext().getTraceId()
                    : null;
        }
    }

    private static final class Locals implements Carrier {
        private final TransmittableThreadLocal<Integer> local = new TransmittableThreadLocal<>();

        @Override
        public void inRequest(int number, Runnable request) {
            local.set(number);
            request.run();
            local.remove();
        }

        @Override
        public @Nullable Object current() {
            return local.get();
        }
    }

    @EnableAsync
    static class Application {}

    static class Service {
        @Async("standard")
        public void run(Runnable task) {
            task.run();
        }
    }

    public static void main(String[] arguments) throws InterruptedException {
        Carrier carrier = "ttl".equals(System.getProperty("context")) ? new Locals() : new Spans();
        ExecutorService jdk = Executors.newFixedThreadPool(1);
        tryPath(carrier, "jdk execute", jdk, jdk::execute);
        jdk.shutdown();

        try (AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext()) {
            TestPropertyValues.of(
                            "pools.standard.core-size=1",
                            "pools.fair.core-size=1",
                            "pools.fair.fair=true",
                            "pools.cached.type=cached",
                            "pools.single.type=single",
                            "pools.scheduled.type=scheduled",
                            "pools.scheduled.core-size=1",
                            "pools.other.max-size=1",
                            "pools.other.type=virtual")
                    .applyTo(context);
            context.register(PoolsAutoConfiguration.class, Application.class, Service.class);
            context.refresh();
            PoolRegistry pools = context.getBean(PoolRegistry.class);
            for (String name : pools.names()) {
                for (Map.Entry<String, Consumer<Runnable>> path :
                        paths(pools.pool(name)).entrySet()) {
                    tryPath(carrier, name + " " + path.getKey(), pools.pool(name), path.getValue());
                }
            }
            tryPath(carrier, "standard @Async", pools.pool("standard"), context.getBean(Service.class)::run);
            System.out.println("names: "
                    + pools.pool("standard").stats().tasks().byName().stream()
                            .map(TaskGroupStats::name)
                            .sorted()
                            .toList());
        }
    }

    private static Map<String, Consumer<Runnable>> paths(Pool pool) {
        Map<String, Consumer<Runnable>> paths = new LinkedHashMap<>();
        paths.put("execute", pool::execute);
        paths.put("submit", pool::submit);
        paths.put("submitCompletable", pool::submitCompletable);
        paths.put("runAsync", task -> CompletableFuture.runAsync(task, pool));
        paths.put("thenRunAsync", task -> CompletableFuture.completedFuture(1).thenRunAsync(task, pool));
        paths.put("ordered", task -> pool.ordered("key").execute(task));
        paths.put("view", task -> pool.forTenant("tenant").submit(task));
        paths.put("completion service", task -> new ExecutorCompletionService<Integer>(pool).submit(task, 1));
        paths.put("invokeAll", task -> {
            try {
                pool.invokeAll(List.<Callable<Integer>>of(() -> {
                    task.run();
                    return 1;
                }));
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        });
        if (pool instanceof ScheduledExecutorService timer) {
            paths.put("schedule", task -> timer.schedule(task, 1, MILLISECONDS));
        }
        return paths;
    }

    /** The tasks wait behind a first one, so that one worker runs them all in a row. A last one has no context. */
    private static void tryPath(Carrier carrier, String label, Executor pool, Consumer<Runnable> path)
            throws InterruptedException {
        CountDownLatch submitted = new CountDownLatch(label.endsWith("invokeAll") ? 0 : 1);
        CountDownLatch done = new CountDownLatch(REQUESTS + 1);
        AtomicInteger kept = new AtomicInteger();
        carrier.inRequest(-1, () -> pool.execute(() -> Rig.waitFor(submitted)));
        for (int number = 0; number < REQUESTS; number++) {
            carrier.inRequest(number, () -> {
                Object own = requireNonNull(carrier.current());
                path.accept(() -> {
                    kept.addAndGet(own.equals(carrier.current()) ? 1 : 0);
                    done.countDown();
                });
            });
        }
        path.accept(() -> {
            kept.addAndGet(carrier.current() == null ? 0 : -100);
            done.countDown();
        });
        submitted.countDown();
        done.await();
        System.out.println("kept " + kept + " of " + REQUESTS + ": " + label);
    }
}
