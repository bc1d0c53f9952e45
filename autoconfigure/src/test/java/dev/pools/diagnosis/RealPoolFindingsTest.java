package dev.pools.diagnosis;

import static dev.pools.Finding.Kind.FAILING;
import static dev.pools.Finding.Kind.SATURATED;
import static dev.pools.Finding.Kind.STALLED;
import static dev.pools.Finding.Kind.STUCK_TASK;
import static dev.pools.Finding.Kind.UNUSED_MAX_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pools.Finding;
import dev.pools.Growth;
import dev.pools.Pool;
import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.springframework.boot.actuate.health.HealthComponent;
import org.springframework.boot.actuate.health.HealthEndpoint;
import org.springframework.boot.actuate.health.Status;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.event.EventListener;

/** Findings from real threads and the real tick, as the application sees them. */
class RealPoolFindingsTest {

    @EnableAutoConfiguration
    static class Application {
        final List<PoolEvent> events = new CopyOnWriteArrayList<>();

        @EventListener
        void on(PoolEvent event) {
            events.add(event);
        }
    }

    private final CountDownLatch release = new CountDownLatch(1);
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withUserConfiguration(Application.class)
            .withPropertyValues(
                    "spring.lifecycle.timeout-per-shutdown-phase=100ms",
                    "management.endpoint.health.show-details=always",
                    "management.pools.findings.window=1s",
                    "management.pools.findings.clear-after=0",
                    "management.pools.findings.max-wait=100ms",
                    "management.pools.findings.stalled-after=1s",
                    "pools.orders.core-size=2");

    @Test
    void parentsThatWaitForChildrenInTheirOwnPoolStallItWhileHealthStaysUp() {
        application.withPropertyValues("pools.orders.stuck-after=1s").run(context -> {
            Pool orders = pool(context, "orders");
            CyclicBarrier bothRunning = new CyclicBarrier(2);
            for (int i = 0; i < 2; i++) {
                orders.submit(() -> {
                    bothRunning.await();
                    return orders.submit(() -> {}).get();
                });
            }

            assertThat(awaitOpened(context, "orders", STALLED).message())
                    .contains("2 of 2 threads busy, 2 tasks waiting");
            awaitOpened(context, "orders", STUCK_TASK);
            assertThat(health(context).getStatus()).isEqualTo(Status.UP);
            assertThat(health(context).toString()).contains("kind=stalled", "this same pool");
        });
    }

    @Test
    void takingTheAdviceClearsTheFindingAndTheOptedInHealth() {
        application
                .withPropertyValues("pools.orders.max-size=8", "management.health.pools.down-on=unused-max-size")
                .run(context -> {
                    for (int i = 0; i < 6; i++) {
                        pool(context, "orders").submit(() -> release.await(2, TimeUnit.MINUTES));
                    }
                    assertThat(awaitOpened(context, "orders", UNUSED_MAX_SIZE).advice())
                            .contains("threads-first");
                    assertThat(health(context).getStatus()).isEqualTo(Status.DOWN);

                    context.getBean(PoolRegistry.class)
                            .change("orders", PoolSettings.of(Setting.GROWTH, Growth.THREADS_FIRST));

                    await().atMost(Duration.ofMinutes(1))
                            .until(() ->
                                    context.getBean(Findings.class).of("orders").isEmpty());
                    assertThat(health(context).getStatus()).isEqualTo(Status.UP);
                    await().until(() -> context.getBean(Application.class).events.stream()
                            .anyMatch(PoolEvent.FindingClosed.class::isInstance));
                });
    }

    @Test
    void aLeftoverShutdownIsNamedAndNoWorkIsBlamed() {
        application.run(context -> {
            Pool orders = pool(context, "orders");
            orders.forTenant("flo").submit(() -> {}).get();
            orders.shutdown();
            assertThatThrownBy(() -> orders.forTenant("flo").execute(() -> {})).hasMessageContaining("shut down");

            Finding finding = awaitOpened(context, "orders", Finding.Kind.REJECTING);

            assertThat(finding.cause()).hasToString("shut-down");
            assertThat(finding.message()).endsWith("the pool has been shut down.");
            assertThat(finding.advice()).contains("(RealPoolFindingsTest.java:", "Remove that call and restart");
            assertThat(finding.tenant()).isNull();
            assertThat(finding.taskName()).isNull();
            assertThat(finding.cure().isEmpty()).isTrue();
        });
    }

    @Test
    void failuresThatNobodyReadsAreFound() {
        application.run(context -> {
            for (int i = 0; i < 5; i++) {
                pool(context, "orders").submit(() -> Integer.parseInt("five"));
            }

            assertThat(awaitOpened(context, "orders", FAILING).advice())
                    .contains("fails with java.lang.NumberFormatException");
        });
    }

    @Test
    void tasksThatWaitForTheirTimeOrTheirKeyAreNoBacklog() {
        application
                .withPropertyValues(
                        "pools.defaults.queue-capacity=10", "pools.timers.type=scheduled", "pools.witness.type=single")
                .run(context -> {
                    ScheduledExecutorService timers = (ScheduledExecutorService) pool(context, "timers");
                    pool(context, "orders").ordered("key").submit(() -> release.await(2, TimeUnit.MINUTES));
                    await().atMost(Duration.ofMinutes(1))
                            .until(() -> pool(context, "orders").stats().activeCount() == 1);
                    for (int i = 0; i < 9; i++) {
                        timers.schedule(() -> {}, 1, TimeUnit.HOURS);
                    }
                    for (int i = 0; i < 4; i++) {
                        pool(context, "orders").ordered("key").submit(() -> {});
                    }
                    // Once a real backlog that began later has been found, these have had their chance.
                    for (int i = 0; i < 10; i++) {
                        pool(context, "witness").submit(() -> release.await(2, TimeUnit.MINUTES));
                    }
                    awaitOpened(context, "witness", SATURATED);
                    awaitOpened(context, "witness", STALLED);

                    assertThat(context.getBean(Findings.class).all()).doesNotContainKeys("orders", "timers");
                });
    }

    @Test
    void theHealthContributorCanBeSwitchedOff() {
        application
                .withPropertyValues("management.health.pools.enabled=false")
                .run(context -> assertThat(health(context)).isNull());
    }

    @Test
    void aMisspeltThresholdStopsTheStart() {
        application
                .withPropertyValues("management.pools.findings.windw=5s")
                .run(context -> assertThat(context).getFailure().rootCause().hasMessageContaining("windw"));
    }

    private static Finding awaitOpened(ApplicationContext context, String pool, Finding.Kind kind) {
        return await().atMost(Duration.ofMinutes(1))
                .until(
                        () -> context.getBean(Application.class).events.stream()
                                .filter(event -> event instanceof PoolEvent.FindingOpened
                                        && event.pool().equals(pool))
                                .map(event -> ((PoolEvent.FindingOpened) event).finding())
                                .filter(finding -> finding.kind() == kind)
                                .findFirst(),
                        Optional::isPresent)
                .orElseThrow();
    }

    private static Pool pool(ApplicationContext context, String name) {
        return context.getBean(PoolRegistry.class).pool(name);
    }

    private static HealthComponent health(ApplicationContext context) {
        return context.getBean(HealthEndpoint.class).healthForPath("pools");
    }
}
