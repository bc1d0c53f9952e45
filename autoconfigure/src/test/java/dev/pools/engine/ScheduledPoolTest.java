package dev.pools.engine;

import static dev.pools.Outcome.CANCELLED;
import static dev.pools.Outcome.FAILED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import java.lang.reflect.Method;
import java.lang.reflect.Modifier;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.concurrent.ConcurrentTaskScheduler;
import org.springframework.scheduling.support.PeriodicTrigger;

@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
class ScheduledPoolTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private ScheduledPool scheduled(String properties) {
        return (ScheduledPool) rig.any("type=scheduled core-size=1 " + properties);
    }

    @Test
    void tasksRunInDueOrderAndNeverEarly() throws Exception {
        ScheduledPool pool = scheduled("queue-capacity=10");
        ScheduledFuture<?> never = pool.schedule(() -> {}, Long.MAX_VALUE, TimeUnit.DAYS);
        long start = System.nanoTime();
        ScheduledFuture<Long> later = pool.schedule(System::nanoTime, 60, MILLISECONDS);

        assertThat(pool.schedule(() -> "now", -5, SECONDS).get()).isEqualTo("now");
        assertThat(later.get() - start).isGreaterThanOrEqualTo(MILLISECONDS.toNanos(60));
        assertThat(never.compareTo(later)).isPositive();
        assertThat(pool.getQueue()).singleElement().isSameAs(never);
        assertThat(pool.stats().tasks().readyCount()).isZero();
    }

    @Test
    void tasksThatFallDueBringBackCoreThreadsThatTimedOut() {
        ScheduledPool pool = scheduled("core-size=3 allow-core-thread-timeout=true keep-alive=1ms");

        for (int i = 0; i < 3; i++) {
            pool.scheduleAtFixedRate(rig::hold, 300, 1, MILLISECONDS);
        }

        eventually().until(() -> pool.stats().tasks().waitTime().count() == 3);
    }

    @Test
    void delayedTasksCountAgainstTheCapacityUntilCancelled() {
        ScheduledPool pool = scheduled("queue-capacity=1 queue-timeout=1ms");
        ScheduledFuture<?> waiting = pool.schedule(() -> {}, 1, HOURS);

        assertThatThrownBy(() -> pool.schedule(() -> {}, 1, HOURS)).isInstanceOf(TaskRejectedException.class);
        waiting.cancel(false);
        pool.schedule(() -> {}, 1, HOURS);

        assertOutcomes(pool, Map.of(REJECTED, 1, CANCELLED, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"abort", "discard-oldest"})
    void aFullQueueDoesNotLoseAPeriodicTasksNextRun(String policy) {
        ScheduledPool pool = scheduled("queue-capacity=2 rejection-policy=" + policy);
        AtomicInteger runs = new AtomicInteger();
        ScheduledFuture<?> periodic = pool.scheduleAtFixedRate(
                () -> {
                    var _ = catchThrowable(() -> pool.schedule(() -> {}, 1, HOURS));
                    assertThat(pool.getQueue().size()).isEqualTo(2);
                    runs.incrementAndGet();
                },
                0,
                1,
                MILLISECONDS);

        eventually().until(() -> runs.get() > 20);
        periodic.cancel(false);

        eventually().untilAsserted(() -> assertThat(pool.getQueue().size()).isEqualTo(1));
    }

    @Test
    void aPeriodicTaskThatThrowsIsLoggedAndCounted(CapturedOutput output) {
        ScheduledPool pool = scheduled("queue-capacity=1");
        AtomicInteger runs = new AtomicInteger();

        Future<?> periodic = pool.scheduleWithFixedDelay(
                () -> assertThat(runs.incrementAndGet()).isLessThan(3), 0, 1, MILLISECONDS);

        assertThat(failureOf(periodic)).isInstanceOf(AssertionError.class);
        assertOutcomes(pool, Map.of(SUCCEEDED, 2, FAILED, 1));
        eventually().until(() -> pool.getQueue().isEmpty());
        assertThat(output)
                .contains(
                        "Pool 'p0': periodic task ScheduledPoolTest.aPeriodicTaskThatThrowsIsLoggedAndCounted failed and will not run again");
    }

    @Test
    void aRunTimeoutCostsAPeriodicTaskOneRun() {
        ScheduledPool pool = scheduled("run-timeout=5ms");

        Future<?> periodic = pool.scheduleWithFixedDelay(rig::hold, 0, 1, MILLISECONDS);

        eventually().until(() -> pool.stats().tasks().count(FAILED) >= 3);
        assertThat(periodic).isNotDone();
    }

    @Test
    void shutdownFollowsTheJdksPolicies() throws Exception {
        ScheduledPool pool = scheduled("keep-alive=0");
        Future<?> periodic = pool.scheduleAtFixedRate(() -> {}, 1, 1, HOURS);
        Future<String> soon = pool.schedule(() -> "ran", 20, MILLISECONDS);
        Future<?> late = pool.schedule(() -> {}, 1, HOURS);

        pool.shutdown();

        assertThat(periodic).isCancelled();
        assertThat(soon.get()).isEqualTo("ran");
        assertThat(pool.isTerminated()).isFalse();
        pool.setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        assertThat(late).isCancelled();
        assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
    }

    @Test
    void noMethodFallsThroughToTheUnusedJdkPool() throws NoSuchMethodException {
        for (Method method : ThreadPoolExecutor.class.getDeclaredMethods()) {
            if (Modifier.isPublic(method.getModifiers())) {
                assertThat(ScheduledPool.class
                                .getMethod(method.getName(), method.getParameterTypes())
                                .getDeclaringClass())
                        .as(method.getName())
                        .isEqualTo(ScheduledPool.class);
            }
        }
    }

    @Test
    void aTriggerTaskSurvivesAFullQueueAndAQueueTimeoutButNotADrain() {
        ScheduledPool pool = scheduled("queue-capacity=2 queue-timeout=1ms rejection-policy=discard-oldest");
        AtomicInteger runs = new AtomicInteger();
        new ConcurrentTaskScheduler(pool)
                .schedule(
                        () -> {
                            pool.schedule(() -> {}, 1, HOURS);
                            runs.incrementAndGet();
                        },
                        new PeriodicTrigger(Duration.ofNanos(1)));
        Runnable slow = () -> LockSupport.parkNanos(MILLISECONDS.toNanos(5));

        eventually().until(() -> {
            pool.execute(slow);
            return runs.get() > 50;
        });
        rig.engines.drain(Duration.ofMinutes(5));

        assertThat(pool.isShutdown()).isTrue();
        assertThat(pool.getQueue().size()).isZero();
    }

    @Test
    void aPeriodicTaskThatADecoratorSkipsWaitsForItsNextRun() {
        rig.decorator = _ -> () -> {};
        ScheduledPool pool = scheduled("queue-capacity=1");

        ScheduledFuture<?> hourly = pool.scheduleAtFixedRate(() -> {}, 0, 1, HOURS);

        eventually().until(() -> hourly.getDelay(SECONDS) > 3_000);
        assertOutcomes(pool, Map.of(SUCCEEDED, 1));
    }

    @Test
    void aPeriodicTaskMovedToAnotherPoolIsAPlainTaskThere() {
        ScheduledPool pool = scheduled("queue-capacity=1");
        StandardPool other = rig.pool("core-size=1 prestart-core-threads=true");
        pool.scheduleAtFixedRate(() -> {}, 1, 1, HOURS);

        pool.shutdownNow().forEach(other::execute);

        eventually().until(() -> other.stats().tasks().ended() == 1);
        assertThat(other.getQueue().size()).isZero();
    }
}
