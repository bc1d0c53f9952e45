package dev.pools.diagnosis;

import static java.util.function.Predicate.not;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.Finding;
import dev.pools.Finding.Cause;
import dev.pools.Finding.Kind;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.control.TestApplications;
import dev.pools.history.History;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Each cause on real threads, under calls that do not wait for each other. The window is short, to keep it quick. */
class RealCausesTest {

    private static final Duration PATIENCE = Duration.ofMinutes(1);
    private static final int THREADS = 8;

    private final ScheduledExecutorService callers = Executors.newSingleThreadScheduledExecutor();
    private final ApplicationContextRunner application = TestApplications.forOverloading()
            .withPropertyValues(
                    "management.pools.findings.window=4s",
                    "pools.defaults.core-size=" + THREADS,
                    "pools.defaults.queue-capacity=5000");

    private final Semaphore permits = new Semaphore(THREADS / 2, true);
    private volatile long slowMillis = 50;
    private volatile long sink;
    private PoolRegistry registry;

    @AfterEach
    void stopCalling() {
        callers.shutdownNow();
    }

    @Test
    void poolsWithTheSameBacklogGetDifferentCauses() {
        List<String> pools =
                List.of("small", "slow", "full", "hogged", "failing", "shedding", "late", "bursting", "healthy");
        application
                .withPropertyValues(pools.stream()
                        .map(pool -> "pools." + pool + ".type=fixed")
                        .toArray(String[]::new))
                .withPropertyValues("pools.shedding.deadline=500ms", "pools.late.deadline=500ms")
                .run(context -> {
                    registry = context.getBean(PoolRegistry.class);
                    pools.stream()
                            .filter(not("full"::equals))
                            .forEach(pool -> call(pool, "Orders.place", 40, () -> sleep(50)));
                    call("slow", "Reports.render", 20, () -> sleep(slowMillis));
                    call("late", "Reports.render", 20, () -> sleep(slowMillis));
                    call("full", "Stock.reserve", 40, this::withAPermit);
                    Findings findings = context.getBean(Findings.class);
                    await().atMost(PATIENCE).until(() -> pools.stream().allMatch(findings::knowsWhatIsUsual));

                    call("small", "Orders.place", 300, () -> sleep(50));
                    call("shedding", "Orders.place", 300, () -> sleep(50));
                    slowMillis = 2000;
                    call("full", "Stock.reserve", 200, this::withAPermit);
                    call("hogged", "Exports.write", 300, () -> sleep(50));
                    call("failing", "Mail.send", 5, () -> Integer.parseInt("secret"));
                    for (int i = 0; i < 150; i++) {
                        registry.pool("bursting").submit(() -> sleep(50));
                    }

                    assertThat(awaitCause("small", Cause.TOO_SMALL).cure().get(Setting.CORE_SIZE))
                            .isGreaterThan(2 * THREADS);
                    awaitCause("slow", Cause.SLOW_DOWNSTREAM, "'Reports.render' holds", "wait in RealCausesTest.sleep");
                    awaitCause(
                            "full",
                            Cause.FULL_DOWNSTREAM,
                            "wait for a permit of a semaphore in RealCausesTest.withAPermit");
                    Finding hog = awaitCause("hogged", Cause.HOG);
                    assertThat(hog.taskName()).isEqualTo("Exports.write");
                    assertThat(hog.cure()).isEqualTo(PoolSettings.of(Setting.FAIR, true));
                    assertThat(awaitCause("failing", Cause.FAILING_TASK).advice())
                            .startsWith("'Mail.send' fails with java.lang.NumberFormatException in RealCausesTest")
                            .doesNotContain("secret");
                    assertThat(awaitCause("shedding", Cause.TOO_SMALL).message())
                            .contains("to keep its deadline of 500 ms");
                    assertThat(awaitCause("late", Cause.SLOW_DOWNSTREAM).taskName())
                            .isEqualTo("Reports.render");
                    History history = context.getBean(History.class);
                    assertThat(history.of("bursting").incidents()).isEmpty();
                    assertThat(history.of("healthy").incidents()).isEmpty();
                    callers.shutdownNow();
                });
    }

    @Test
    void tasksThatOnlyComputeAreCpuBound() {
        int threads = 2 * Runtime.getRuntime().availableProcessors();
        application.withPropertyValues("pools.work.core-size=" + threads).run(context -> {
            registry = context.getBean(PoolRegistry.class);
            call("work", "Images.scale", 100 * threads, () -> {
                long value = sink;
                for (int i = 0; i < 20_000_000; i++) {
                    value = value * 31 + (value >>> 7) + i;
                }
                sink = value;
                return null;
            });

            Finding finding = awaitCause("work", Cause.CPU_BOUND);

            assertThat(finding.taskName()).isEqualTo("Images.scale");
            assertThat(finding.cure().isEmpty()).isTrue();
            callers.shutdownNow();
        });
    }

    @Test
    void waitingForQueuedTasksIsADeadlockButWaitingForAnotherSystemIsNot() {
        List<String> deadlocked = List.of("get", "join", "invoke-all", "left", "right");
        application
                .withPropertyValues("pools.defaults.core-size=2", "pools.remote.type=fixed")
                .withPropertyValues(deadlocked.stream()
                        .map(pool -> "pools." + pool + ".type=fixed")
                        .toArray(String[]::new))
                .run(context -> {
                    registry = context.getBean(PoolRegistry.class);
                    CountDownLatch allStarted = new CountDownLatch(2 * 6);
                    CompletableFuture<String> reply = new CompletableFuture<>();
                    parents(
                            "get",
                            allStarted,
                            () -> registry.pool("get")
                                    .named("Child")
                                    .submit(() -> 1)
                                    .get());
                    parents(
                            "join",
                            allStarted,
                            () -> CompletableFuture.supplyAsync(
                                            () -> 1, registry.pool("join").named("Child"))
                                    .join());
                    parents(
                            "invoke-all",
                            allStarted,
                            () -> registry.pool("invoke-all").invokeAll(List.<Callable<Integer>>of(() -> 1, () -> 2)));
                    parents(
                            "left",
                            allStarted,
                            () -> registry.pool("right")
                                    .named("Child")
                                    .submit(() -> 1)
                                    .get());
                    parents(
                            "right",
                            allStarted,
                            () -> registry.pool("left")
                                    .named("Child")
                                    .submit(() -> 1)
                                    .get());
                    parents("remote", allStarted, reply::get);

                    deadlocked.forEach(
                            pool -> assertThat(awaitCause(pool, Cause.DEADLOCK).taskName())
                                    .isEqualTo("Parent"));
                    assertThat(registry.findings("get").get(0).message())
                            .isEqualTo(
                                    "All 2 busy workers, in 'Parent', wait for 'Child', which is queued in this same pool.");
                    assertThat(registry.findings("left").get(0).message()).contains("the workers of 'right' wait too");
                    awaitCause("remote", Cause.UNKNOWN, "wait for a future");
                    assertThat(registry.findings("remote"))
                            .extracting(Finding::kind)
                            .doesNotContain(Kind.DEADLOCKED);

                    reply.complete("done");
                    Map<String, PoolSettings> cures = new HashMap<>();
                    deadlocked.forEach(pool ->
                            cures.put(pool, awaitCause(pool, Cause.DEADLOCK).cure()));
                    cures.forEach(registry::change);
                    await().atMost(PATIENCE)
                            .until(() -> deadlocked.stream()
                                    .allMatch(
                                            pool -> registry.pool(pool).stats().activeCount() == 0));
                });
    }

    /** Starts two, and queues three more behind them. */
    private void parents(String pool, CountDownLatch allStarted, Callable<?> body) {
        for (int i = 0; i < 5; i++) {
            registry.pool(pool).named("Parent").submit(() -> {
                allStarted.countDown();
                allStarted.await();
                return body.call();
            });
        }
    }

    private void call(String pool, String name, int perSecond, Callable<?> task) {
        Runnable call = () -> {
            try {
                registry.pool(pool).named(name).submit(task);
            } catch (RejectedExecutionException refused) {
                // The pool has counted it, and the next caller still comes.
            }
        };
        callers.scheduleAtFixedRate(call, 0, 1_000_000 / perSecond, TimeUnit.MICROSECONDS);
    }

    private Object withAPermit() throws InterruptedException {
        permits.acquire();
        try {
            return sleep(50);
        } finally {
            permits.release();
        }
    }

    private static Object sleep(long millis) throws InterruptedException {
        Thread.sleep(millis);
        return null;
    }

    private Finding awaitCause(String pool, Cause cause, String... words) {
        return await().atMost(PATIENCE)
                .until(
                        () -> registry.findings(pool),
                        findings -> !findings.isEmpty()
                                && findings.get(0).cause() == cause
                                && Stream.of(words).allMatch(findings.get(0).advice()::contains))
                .get(0);
    }
}
