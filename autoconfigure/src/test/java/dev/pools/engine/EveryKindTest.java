package dev.pools.engine;

import static dev.pools.Outcome.ABANDONED;
import static dev.pools.Outcome.CANCELLED;
import static dev.pools.Outcome.DISCARDED;
import static dev.pools.Outcome.EXPIRED;
import static dev.pools.Outcome.FAILED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Pool;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;
import org.springframework.core.task.TaskRejectedException;

/** The one contract that every type of pool and every queue keeps. */
@Timeout(60)
class EveryKindTest {

    private static final String ALL = "dev.pools.engine.Kinds#all";
    private static final String QUEUEING = "dev.pools.engine.Kinds#queueing";

    @RegisterExtension
    final Rig rig = new Rig();

    private Pool full(String kind) {
        Pool pool = rig.any(kind);
        rig.occupy(pool, 1);
        for (int i = pool.settings().get(QUEUE_CAPACITY); i > 0; i--) {
            pool.execute(() -> {});
        }
        return pool;
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void countsAndTimesEveryWayIn(String kind) throws Exception {
        Pool pool = rig.any(kind + " rejection-policy=block");
        Callable<String> failing = () -> {
            throw new IllegalStateException("expected");
        };

        pool.execute(() -> {});
        assertThat(pool.submit(() -> "a").get()).isEqualTo("a");
        assertThat(pool.submit(() -> {}, "b").get()).isEqualTo("b");
        assertThat(pool.submitCompletable(() -> "c").get()).isEqualTo("c");
        assertThat(CompletableFuture.supplyAsync(() -> "d", pool).get()).isEqualTo("d");
        assertThat(pool.<String>invokeAny(List.of(() -> "e"), 30, SECONDS)).isEqualTo("e");
        pool.execute(() -> {
            throw new AssertionError("expected");
        });
        pool.execute(new FutureTask<>(failing));
        assertThat(failureOf(pool.submit(failing))).hasMessage("expected");
        assertThat(failureOf(pool.submitCompletable(failing))).hasMessage("expected");
        assertThat(failureOf(pool.invokeAll(List.of(failing)).get(0))).hasMessage("expected");
        assertThatThrownBy(() -> pool.invokeAny(List.of(failing))).hasRootCauseMessage("expected");

        assertOutcomes(pool, Map.of(SUCCEEDED, 6, FAILED, 6));
        assertThat(pool.stats().tasks().waitTime().count()).isEqualTo(12);
        assertThat(pool.stats().tasks().runTime().count()).isEqualTo(12);
        assertThat(pool.stats().completedTaskCount()).isEqualTo(12);
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void refusesExactlyAtItsBoundWithItsCounts(String kind) {
        Pool pool = full(kind);
        int capacity = pool.settings().get(QUEUE_CAPACITY);

        assertThatThrownBy(() -> pool.execute(() -> {}))
                .isInstanceOf(TaskRejectedException.class)
                .hasMessageContainingAll(
                        "'p0' is full",
                        "pools.p0.max-size",
                        "threads: 1 of 1",
                        "queued: " + capacity + " of " + capacity);
        assertThat(pool.stats().queueRemaining()).isZero();

        rig.release();
        assertOutcomes(pool, Map.of(SUCCEEDED, capacity + 1, REJECTED, 1));
        assertThat(pool.stats().tasks().queuePeak()).isEqualTo(capacity);
        assertThat(pool.stats().tasks().activePeak()).isEqualTo(1);
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void discardingFinishesTheFutureAtOnce(String kind) {
        Pool pool = full(kind + " rejection-policy=discard");

        List<Future<?>> futures = List.of(pool.submit(() -> 1), pool.submitCompletable(() -> 1));

        assertThat(futures)
                .allMatch(Future::isDone)
                .allSatisfy(future -> assertThat(failureOf(future)).isInstanceOf(TaskRejectedException.class));
        assertOutcomes(pool, Map.of(DISCARDED, 2));
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void aBlockedSubmitterGoesOnWhenThereIsRoom(String kind) throws Exception {
        Pool pool = full(kind + " rejection-policy=block block-timeout=1m");
        Future<Future<String>> submission = Rig.blocked(() -> pool.submit(() -> "ran"));
        assertThat(submission).isNotDone();

        rig.release();

        assertThat(submission.get().get()).isEqualTo("ran");
    }

    @ParameterizedTest
    @MethodSource(QUEUEING)
    void runsInOrderAndShowsTheCallersOwnTasks(String kind) {
        rig.decorator = task -> new FutureTask<>(task, null);
        Pool pool = rig.any(kind);
        rig.occupy(pool, 1);
        List<Integer> ran = new CopyOnWriteArrayList<>();
        List<Runnable> tasks =
                IntStream.range(0, 4).<Runnable>mapToObj(i -> () -> ran.add(i)).toList();
        tasks.forEach(pool::execute);

        ThreadPoolExecutor executor = (ThreadPoolExecutor) pool;
        assertThat(executor.getQueue()).containsExactlyElementsOf(tasks);
        assertThat(executor.remove(tasks.get(1))).isTrue();
        rig.release();

        assertOutcomes(pool, Map.of(SUCCEEDED, 4, CANCELLED, 1));
        assertThat(ran).containsExactly(0, 2, 3);
    }

    @ParameterizedTest
    @MethodSource(QUEUEING)
    void cancellingFreesThePlace(String kind) {
        Pool pool = rig.any(kind);
        rig.occupy(pool, 1);

        for (int round = 0; round < 100; round++) {
            List<Future<?>> futures = List.of(
                    pool.submit(() -> 1),
                    pool.submitCompletable(() -> 1),
                    pool.submit(() -> {}),
                    pool.submit(() -> {}, 1));
            futures.forEach(future -> future.cancel(true));
            assertThat(pool.stats().queueSize()).isZero();
        }

        assertOutcomes(pool, Map.of(CANCELLED, 400));
    }

    @ParameterizedTest
    @MethodSource(QUEUEING)
    void discardOldestFailsTheOldestFuture(String kind) {
        Pool pool = rig.any(kind + " rejection-policy=discard-oldest");
        rig.occupy(pool, 1);

        List<Future<Integer>> futures =
                IntStream.range(0, 5).mapToObj(i -> pool.submit(() -> i)).toList();

        assertThat(futures.get(0)).isDone();
        assertThat(failureOf(futures.get(0))).hasMessageContaining("discarded");
        rig.release();
        assertOutcomes(pool, Map.of(SUCCEEDED, 5, DISCARDED, 1));
    }

    @ParameterizedTest
    @MethodSource(QUEUEING)
    void aTaskExpiresWhileEveryWorkerIsBusy(String kind) {
        Pool pool = rig.any(kind);
        rig.occupy(pool, 1);
        rig.change(pool, "queue-timeout=20ms");

        assertThat(failureOf(pool.submit(() -> 1)))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining("pools.p0.queue-timeout");

        assertOutcomes(pool, Map.of(EXPIRED, 1));
        assertThat(pool.stats().queueSize()).isZero();
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void anOverdueTaskIsInterrupted(String kind) {
        Pool pool = rig.any(kind + " run-timeout=20ms");

        assertThat(failureOf(pool.submit(rig::hold)))
                .isInstanceOf(TimeoutException.class)
                .hasMessageContaining("pools.p0.run-timeout");

        assertOutcomes(pool, Map.of(FAILED, 1));
    }

    @ParameterizedTest
    @MethodSource(QUEUEING)
    void theCapacityChanges(String kind) {
        Pool pool = full(kind);

        rig.change(pool, "queue-capacity=5");
        pool.execute(() -> {});
        assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(TaskRejectedException.class);
        rig.change(pool, "queue-capacity=2");
        assertThat(pool.stats().queueRemaining()).isZero();

        rig.release();
        assertOutcomes(pool, Map.of(SUCCEEDED, 6, REJECTED, 1));
    }

    @ParameterizedTest
    @MethodSource(QUEUEING)
    void orderedTasksCountAgainstTheCapacity(String kind) {
        Pool pool = rig.any(kind);
        rig.occupy(pool.ordered("key"), 1);
        List<Integer> ran = new CopyOnWriteArrayList<>();
        IntStream.range(0, 4).forEach(i -> pool.ordered("key").execute(() -> ran.add(i)));

        assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(TaskRejectedException.class);
        assertThatThrownBy(() -> pool.ordered("key").execute(() -> {})).isInstanceOf(TaskRejectedException.class);
        // A single pool is in order anyway, and so has no keys.
        assertThat(pool.stats().tasks().readyCount()).isEqualTo(kind.contains("single") ? 4 : 0);

        rig.release();
        assertOutcomes(pool, Map.of(SUCCEEDED, 5, REJECTED, 2));
        assertThat(ran).containsExactly(0, 1, 2, 3);
    }

    @ParameterizedTest
    @MethodSource(ALL)
    void shutdownFinishesWhatWasAccepted(String kind) throws InterruptedException {
        Pool pool = full(kind);

        pool.shutdown();
        assertThatThrownBy(() -> pool.execute(() -> {}))
                .hasMessageContainingAll("shut down", "EveryKindTest.shutdownFinishesWhatWasAccepted(");
        rig.release();

        assertThat(pool.awaitTermination(30, SECONDS)).isTrue();
        assertOutcomes(pool, Map.of(SUCCEEDED, 1 + pool.settings().get(QUEUE_CAPACITY), REJECTED, 1));
    }

    @ParameterizedTest
    @MethodSource(QUEUEING)
    void aDrainThatRunsOutOfTimeFinishesEveryFuture(String kind) {
        Pool pool = rig.any(kind);
        Future<?> running = pool.submit(rig::hold);
        eventually().until(() -> !pool.stats().tasks().oldestRunning().isZero());
        List<Future<?>> futures = List.of(
                running,
                pool.submitCompletable(() -> 1),
                pool.ordered(1).submit(() -> 1),
                pool.ordered(1).submit(() -> 2));

        rig.engines.drain(Duration.ofMillis(10));

        assertThat(futures).allSatisfy(future -> assertThat(failureOf(future)).hasMessageContaining("was stopped"));
        assertOutcomes(pool, Map.of(ABANDONED, 4));
    }
}
