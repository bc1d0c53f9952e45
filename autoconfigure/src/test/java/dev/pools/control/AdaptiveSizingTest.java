package dev.pools.control;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.Pool;
import dev.pools.PoolChange;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.PoolView;
import dev.pools.Setting;
import dev.pools.spring.lifecycle.PoolsLifecycle;
import io.micrometer.core.instrument.MeterRegistry;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.stream.Stream;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** An adaptive pool on real threads and the real tick. */
class AdaptiveSizingTest {

    private final ApplicationContextRunner application = TestApplications.forOverloading()
            .withPropertyValues(
                    "pools.calls.adaptive=true",
                    "pools.calls.core-size=2",
                    "pools.calls.max-size=8",
                    "pools.calls.keep-alive=1s",
                    "pools.calls.queue-capacity=50000");

    @Test
    void growsUnderABacklogSaysWhyAndReturnsToItsCoreWhenIdle() {
        application.run(context -> {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            ThreadPoolExecutor calls = overload(registry);

            patiently().until(() -> calls.getPoolSize() == 8);
            assertThat(registry.history("calls")).last().satisfies(first -> {
                assertThat(first.source()).isEqualTo(PoolChange.Source.ADAPTIVE);
                assertThat(first.reason()).isNotBlank();
            });
            assertThat(registry.snapshot("calls").settings().get(Setting.CORE_SIZE))
                    .isEqualTo(2);
            assertThat(registry.snapshot("calls").overrides()).isEmpty();
            MeterRegistry meters = context.getBean(MeterRegistry.class);
            patiently().until(() -> meters.get("pools.adaptive.size").gauge().value() == 8);

            calls.getQueue().clear();
            patiently().until(() -> calls.getCorePoolSize() == 2 && calls.getPoolSize() == 2);
        });
    }

    @Test
    void anOperatorsBoundsWinAtOnceAndSwitchingOffRestoresTheConfiguredSizes() {
        application.run(context -> {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            ThreadPoolExecutor calls = overload(registry);
            patiently().until(() -> calls.getCorePoolSize() > 3);

            registry.change("calls", PoolSettings.of(Setting.MAX_SIZE, 3));
            assertThat(calls.getMaximumPoolSize()).isLessThanOrEqualTo(3);
            forSomeTicks().until(() -> calls.getMaximumPoolSize() <= 3);

            registry.change("calls", PoolSettings.of(Setting.CORE_SIZE, 20).with(Setting.MAX_SIZE, 30));
            assertThat(calls.getCorePoolSize()).isGreaterThanOrEqualTo(20);
            patiently().until(() -> calls.getCorePoolSize() > 20);

            registry.reset("calls");
            registry.change("calls", PoolSettings.of(Setting.ADAPTIVE, false));
            forSomeTicks().until(() -> calls.getCorePoolSize() == 2 && calls.getMaximumPoolSize() == 8);
            assertThat(registry.history("calls").get(0).source()).isEqualTo(PoolChange.Source.CODE);
        });
    }

    @Test
    void aBacklogOfAStoppedContextIsNoReasonToGrow() {
        application.withPropertyValues("pools.calls.max-size=1000").run(context -> {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            ThreadPoolExecutor calls = overload(registry);
            patiently().until(() -> calls.getCorePoolSize() > 2);

            PoolsLifecycle lifecycle = context.getBean(PoolsLifecycle.class);
            lifecycle.stop();
            // A decision may have been under way.
            int decisions = registry.history("calls").size() + 1;
            forSomeTicks().until(() -> registry.history("calls").size() <= decisions);

            lifecycle.start();
            patiently().until(() -> registry.history("calls").size() > decisions);
        });
    }

    @Test
    void parentsThatWaitForChildrenInTheirOwnPoolAreFreed() {
        application.withPropertyValues("pools.calls.core-size=1").run(context -> {
            Pool calls = context.getBean(PoolRegistry.class).pool("calls");

            Future<String> parent =
                    calls.submit(() -> calls.submit(() -> "child").get());

            assertThat(parent).succeedsWithin(Duration.ofMinutes(1)).isEqualTo("child");
        });
    }

    /** Such pools refuse work, or hold it back, while their queue is short or some of their threads are idle. */
    @Test
    void growsToItsLoadUnderADeadlineAndUnderShares() {
        Map<String, String> pools = Map.of(
                "deadline", "deadline=1s",
                "fair", "fair=true",
                "capped", "max-share=0.5",
                "all", "deadline=1s fair=true max-share=0.5");
        String[] properties = pools.entrySet().stream()
                .flatMap(pool -> Stream.of((pool.getValue() + " adaptive=true core-size=2 max-size=100").split(" "))
                        .map(setting -> "pools." + pool.getKey() + "." + setting))
                .toArray(String[]::new);
        TestApplications.forOverloading()
                .withPropertyValues("pools.defaults.rejection-policy=discard")
                .withPropertyValues(properties)
                .run(context -> {
                    PoolRegistry registry = context.getBean(PoolRegistry.class);
                    ScheduledExecutorService callers = Executors.newSingleThreadScheduledExecutor();
                    try {
                        for (String name : pools.keySet()) {
                            keepBusy(callers, registry.pool(name).forTenant("flood"), 20);
                            keepBusy(callers, registry.pool(name).forTenant("quiet"), 1);
                        }
                        for (String name : pools.keySet()) {
                            int needed = (int)
                                    (20 / registry.snapshot(name).settings().get(Setting.MAX_SHARE));
                            patiently()
                                    .alias(name)
                                    .until(() -> registry.snapshot(name).stats().corePoolSize() >= needed);
                        }
                    } finally {
                        callers.shutdownNow();
                    }
                });
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A failure shows as a pool that does not grow.
    private static void keepBusy(ScheduledExecutorService callers, PoolView pool, int threads) {
        Callable<Boolean> call = () -> {
            Thread.sleep(100);
            return true;
        };
        callers.scheduleAtFixedRate(() -> pool.submit(call), 0, 100 / threads, TimeUnit.MILLISECONDS);
    }

    private static ThreadPoolExecutor overload(PoolRegistry registry) {
        Pool pool = registry.pool("calls");
        for (int i = 0; i < 50_000; i++) {
            pool.submit(() -> {
                Thread.sleep(40);
                return null;
            });
        }
        return (ThreadPoolExecutor) pool;
    }

    private static ConditionFactory patiently() {
        return await().atMost(Duration.ofMinutes(2));
    }

    private static ConditionFactory forSomeTicks() {
        return await().during(Duration.ofMillis(2500)).atMost(Duration.ofSeconds(30));
    }
}
