package dev.pools.engine;

import static dev.pools.Outcome.CANCELLED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Pool;
import dev.pools.engine.task.Job;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.junit.jupiter.params.provider.ValueSource;

@Timeout(60)
class TimeoutsTest {

    @RegisterExtension
    final Rig rig = new Rig();

    /** After a pause of the JVM, an estimate can be as old as the pause was long. */
    @ParameterizedTest
    @ValueSource(strings = {"queue-timeout=1h", "deadline=1h", "run-timeout=1h"})
    void noEstimateOfTheTimeIsUsedUnderALimitHoweverLong(String limit) {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        pool.execute(() -> {});
        PoolParts parts = rig.engineOf(pool).parts;
        Job queued = parts.backlog.peek();
        assertThat(parts.state.settings.needsExactTime(queued)).isFalse();

        rig.change(pool, limit);

        assertThat(parts.state.settings.needsExactTime(queued)).isTrue();
    }

    @Test
    void fiftyPoolsShareOneHelperThread() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();

        for (int i = 0; i < 50; i++) {
            rig.any("queue-timeout=1s run-timeout=1s" + (i % 2 == 0 ? "" : " type=scheduled"));
        }

        assertThat(Thread.getAllStackTraces().keySet())
                .filteredOn(
                        thread -> !before.contains(thread) && thread.getName().startsWith("p"))
                .extracting(Thread::getName)
                .containsExactly("pools-timer");
    }

    @Test
    void theHelperThreadsEndWithTheLastPool() {
        Set<Thread> before = Thread.getAllStackTraces().keySet();
        StandardPool pool = rig.pool("run-timeout=1ms log-failures=none");
        assertThat(failureOf(pool.submitCompletable(rig::hold))).isInstanceOf(TimeoutException.class);

        pool.shutdown();

        eventually()
                .untilAsserted(() -> assertThat(Thread.getAllStackTraces().keySet())
                        .noneMatch(thread ->
                                !before.contains(thread) && thread.getName().startsWith("pools-")));
    }

    @Test
    void invokeAnyEndsAtTheRunTimeoutThoughItsTaskIgnoresInterrupts() {
        StandardPool pool = rig.pool("core-size=1 run-timeout=10ms");
        Semaphore never = new Semaphore(0);

        assertThatThrownBy(() -> pool.invokeAny(List.of(Executors.callable(() -> never.acquireUninterruptibly()))))
                .hasCauseInstanceOf(TimeoutException.class);
        never.release();
    }

    @Test
    void aRunTimeoutNamesTheTaskAndShowsItsStack() {
        StandardPool pool = rig.pool("core-size=1");
        Future<?> slow = pool.named("Reports.render").submit(rig::hold);
        eventually()
                .until(() -> rig.engineOf(pool).workers().stream()
                        .anyMatch(worker ->
                                worker.taskName() != null && worker.thread().getState() == Thread.State.WAITING));

        rig.change(pool, "run-timeout=1ms");

        assertThat(failureOf(slow)).hasMessageContaining("Reports.render");
        assertThat(failureOf(slow).getStackTrace())
                .extracting(StackTraceElement::getMethodName)
                .contains("hold");
    }

    @Test
    void fallbacksThatBlockDelayNoOtherFuture() {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        CountDownLatch fallbacks = new CountDownLatch(40);
        for (int i = 0; i < 40; i++) {
            pool.submitCompletable(() -> 1).whenComplete((_, _) -> {
                fallbacks.countDown();
                rig.hold();
            });
        }
        List<Future<Integer>> behind = List.of(pool.submit(() -> 1), CompletableFuture.supplyAsync(() -> 1, pool));

        rig.change(pool, "queue-timeout=10ms");

        assertThat(behind).allSatisfy(future -> assertThat(failureOf(future)).isInstanceOf(TimeoutException.class));
        eventually().until(() -> fallbacks.getCount() == 0);
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue-type=resizable", "queue-type=priority"})
    void aStallInThePollIsNotChargedToTheNextTask(String queue) throws Exception {
        StandardPool pool = rig.pool("core-size=1 " + queue);
        rig.occupy(pool, 1);
        Future<Long> next = pool.submit(() -> {
            long now = System.nanoTime();
            return now - rig.engineOf(pool).workers().get(0).runningFor().toNanos();
        });
        Thread worker = rig.engineOf(pool).workers().get(0).thread();
        long[] stallEnd = {0};

        // A scan holds the queue's lock, and the worker comes to sleep on that.
        rig.engineOf(pool).parts.backlog.search.forEach(_ -> {
            rig.release();
            eventually().until(() -> worker.getState() == Thread.State.TIMED_WAITING);
            LockSupport.parkNanos(MILLISECONDS.toNanos(200));
            stallEnd[0] = System.nanoTime();
        });

        assertThat(next.get() - stallEnd[0]).isGreaterThan(-MILLISECONDS.toNanos(150));
    }

    @ParameterizedTest
    @MethodSource("dev.pools.engine.Kinds#all")
    void cancellingAStageInterruptsItsTask(String kind) {
        Pool pool = rig.any(kind);
        CompletableFuture<Void> running = pool.submitCompletable(rig::hold);
        eventually().until(() -> !pool.stats().tasks().oldestRunning().isZero());

        assertThat(running.cancel(true)).isTrue();

        assertThat(running).isCancelled();
        assertOutcomes(pool, Map.of(CANCELLED, 1));
    }

    @Test
    void aTaskBehindAKeyExpiresWhileEveryWorkerIsBusy() {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool.ordered("key"), 1);
        rig.change(pool, "queue-timeout=10ms");

        assertThat(failureOf(pool.ordered("key").submit(() -> 1))).isInstanceOf(TimeoutException.class);
    }
}
