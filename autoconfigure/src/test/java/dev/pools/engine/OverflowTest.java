package dev.pools.engine;

import static dev.pools.Outcome.CALLER_RAN;
import static dev.pools.Outcome.CANCELLED;
import static dev.pools.Outcome.DISCARDED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Prioritized;
import dev.pools.RejectionPolicy;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.TaskRejectedException;

@Timeout(60)
class OverflowTest {

    @RegisterExtension
    final Rig rig = new Rig();

    /** A subclass may stand for another future, which cancelling it would leave pending. */
    private static FutureTask<String> unreachable() {
        return new FutureTask<>(() -> "ran") {};
    }

    @ParameterizedTest
    @EnumSource(RejectionPolicy.class)
    void aStoppedPoolAlwaysThrows(RejectionPolicy policy) {
        StandardPool pool = rig.pool("rejection-policy=" + policy);
        pool.shutdown();

        assertThatThrownBy(() -> pool.submit(() -> {}))
                .isInstanceOf(TaskRejectedException.class)
                .hasMessageContaining("shut down");
        assertOutcomes(pool, Map.of(REJECTED, 1));
    }

    @Test
    void callerRunsDecoratesOnceAndLetsTheFailureThrough() {
        AtomicInteger decorations = new AtomicInteger();
        rig.decorator = task -> () -> {
            decorations.incrementAndGet();
            task.run();
        };
        StandardPool pool = rig.busyPool("queue-capacity=0 rejection-policy=caller-runs");

        assertThat(pool.submitCompletable(Thread::currentThread)).isCompletedWithValue(Thread.currentThread());
        assertThatThrownBy(() -> pool.execute(() -> {
                    throw new IllegalStateException("the caller's");
                }))
                .hasMessage("the caller's");

        assertThat(decorations).hasValue(3);
        assertOutcomes(pool, Map.of(CALLER_RAN, 2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"discard", "discard-oldest"})
    void aFutureThatWeCannotReachIsNeverDropped(String policy) throws Exception {
        StandardPool pool = rig.busyPool("queue-capacity=1 rejection-policy=" + policy);
        rig.change(pool, "queue-timeout=1ms");
        FutureTask<String> queued = unreachable();
        pool.execute(queued);

        assertThatThrownBy(() -> pool.execute(unreachable()))
                .isInstanceOf(TaskRejectedException.class)
                .hasMessageContaining("cannot discard");
        pool.execute(() -> {});
        eventually().until(() -> pool.stats().tasks().oldestWaiting().toMillis() > 20);
        rig.release();

        assertThat(queued.get()).isEqualTo("ran");
        assertOutcomes(pool, Map.of(SUCCEEDED, 2, REJECTED, 1, DISCARDED, 1));
    }

    @ParameterizedTest
    @ValueSource(strings = {"discard", "discard-oldest"})
    void nothingHangsWhenAHandOffPoolDiscards(String policy) throws Exception {
        StandardPool pool = rig.busyPool("queue-capacity=0 rejection-policy=" + policy);
        List<Callable<Integer>> tasks = List.of(() -> 1, () -> 2);
        ExecutorCompletionService<Integer> completions = new ExecutorCompletionService<>(pool);
        FutureTask<Integer> own = new FutureTask<>(() -> 1);

        assertThat(pool.invokeAll(tasks)).allMatch(Future::isDone);
        assertThatThrownBy(() -> pool.invokeAny(tasks)).hasCauseInstanceOf(TaskRejectedException.class);
        completions.submit(() -> 1);
        assertThat(failureOf(completions.take())).isInstanceOf(TaskRejectedException.class);
        pool.execute(own);
        assertThat(own).isCancelled();

        assertOutcomes(pool, Map.of(DISCARDED, 6));
    }

    @Test
    void discardOldestEvictsNothingFromAShrunkQueue() {
        StandardPool pool = rig.busyPool("queue-capacity=10 rejection-policy=discard-oldest");
        List<Future<Integer>> queued =
                IntStream.range(0, 10).mapToObj(i -> pool.submit(() -> i)).toList();
        rig.change(pool, "queue-capacity=3");

        assertThat(pool.submit(() -> {})).isDone();
        assertThat(queued).noneMatch(Future::isDone);
    }

    @Test
    void blockGivesUpAtItsDeadline() {
        StandardPool pool = rig.busyPool("queue-capacity=0 rejection-policy=block block-timeout=10ms");

        assertThatThrownBy(() -> pool.execute(() -> {}))
                .isInstanceOf(TaskRejectedException.class)
                .hasMessageContaining("block-timeout (10 ms)");
        assertOutcomes(pool, Map.of(REJECTED, 1));
    }

    @Test
    void blockEndsOnAnInterruptAndOnShutdown() {
        StandardPool pool = rig.busyPool("queue-capacity=0 rejection-policy=block block-timeout=10m");

        Thread.currentThread().interrupt();
        assertThatThrownBy(() -> pool.execute(() -> {})).hasCauseInstanceOf(InterruptedException.class);
        assertThat(Thread.interrupted()).isTrue();

        Future<?> submitter = Rig.blocked(() -> pool.submit(() -> {}));
        pool.shutdown();
        assertThat(failureOf(submitter)).hasMessageContaining("shut down");
    }

    @Test
    void aRankDoesNotHideAFutureThatWeCannotReach() throws Exception {
        StandardPool pool = rig.busyPool("queue-type=priority queue-capacity=1 rejection-policy=discard-oldest");
        Executor urgent = task -> pool.execute(Prioritized.runnable(5, task));
        FutureTask<String> queued = unreachable();
        urgent.execute(queued);

        assertThatThrownBy(() -> urgent.execute(unreachable())).isInstanceOf(TaskRejectedException.class);
        assertThat(failureOf(CompletableFuture.runAsync(() -> {}, urgent))).hasMessageContaining("discarded");
        urgent.execute(() -> {});
        rig.release();

        assertThat(queued.get()).isEqualTo("ran");
        assertOutcomes(pool, Map.of(SUCCEEDED, 2, REJECTED, 1, DISCARDED, 2));
    }

    @Test
    void aStageThatTimesOutFreesItsPlace() {
        StandardPool pool = rig.busyPool("queue-capacity=1");

        assertThat(failureOf(pool.submitCompletable(() -> 1).orTimeout(1, MILLISECONDS)))
                .isInstanceOf(TimeoutException.class);

        assertOutcomes(pool, Map.of(CANCELLED, 1));
        assertThat(pool.getQueue()).isEmpty();
    }

    @Test
    void aHandlerMayPassTheTaskOn() throws Exception {
        StandardPool spare = rig.pool("core-size=1");
        rig.handler = (task, _) -> spare.execute(task);
        StandardPool pool = rig.busyPool("queue-capacity=0");

        assertThat(pool.submit(() -> Thread.currentThread().getName()).get()).isEqualTo("p0-1");

        assertOutcomes(pool, Map.of(REJECTED, 1));
        assertOutcomes(spare, Map.of(SUCCEEDED, 1));
    }

    @Test
    void theJdksOwnHandlersBecomeOurPolicies() {
        StandardPool pool = rig.busyPool("queue-capacity=0");

        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.DiscardPolicy());

        assertThat(pool.settings().get(REJECTION_POLICY)).isEqualTo(RejectionPolicy.DISCARD);
        assertThat(pool.getRejectedExecutionHandler()).isInstanceOf(ThreadPoolExecutor.DiscardPolicy.class);
        assertThat(pool.submit(() -> {})).isDone();
    }

    @Test
    void aTaskIsCollectableHoweverItEnded() throws Exception {
        StandardPool full = rig.busyPool("queue-capacity=1 rejection-policy=discard");
        StandardPool free = rig.pool("core-size=1");
        List<WeakReference<Object>> payloads = new ArrayList<>();
        Supplier<Runnable> tasks = () -> {
            Object payload = new Object();
            payloads.add(new WeakReference<>(payload));
            return () -> requireNonNull(payload);
        };
        List<Future<?>> keptFutures = new ArrayList<>();

        keptFutures.add(full.submit(tasks.get()));
        keptFutures.add(full.submitCompletable(tasks.get()));
        full.execute(tasks.get());
        keptFutures.get(0).cancel(false);
        free.execute(tasks.get());
        free.execute(tasks.get());
        keptFutures.add(free.ordered(1).submit(tasks.get()));
        keptFutures.add(free.submit(tasks.get(), 1));

        eventually().pollInterval(50, MILLISECONDS).untilAsserted(() -> {
            System.gc();
            assertThat(payloads).allMatch(payload -> payload.get() == null);
        });
        assertThat(keptFutures).allMatch(Future::isDone);
    }

    @Test
    void aFutureInsideOneOfOursIsNotLeftPending() {
        StandardPool pool = rig.busyPool("queue-capacity=0 rejection-policy=discard");
        FutureTask<Integer> reachable = new FutureTask<>(() -> 1);

        pool.submit(reachable);

        assertThat(reachable).isCancelled();
        assertThat(failureOf(CompletableFuture.supplyAsync(() -> 1, pool::submit)))
                .hasMessageContaining("discarded");
        assertThatThrownBy(() -> pool.submit(unreachable())).hasMessageContaining("cannot discard");
    }

    @Test
    void aTaskThatWasRemovedCanBeRunByTheCaller() throws Exception {
        StandardPool pool = rig.busyPool("queue-capacity=3");
        FutureTask<String> own = new FutureTask<>(() -> "own");
        pool.execute(own);
        Future<String> ours = pool.submit(() -> "ours");
        AtomicInteger runs = new AtomicInteger();
        new ExecutorCompletionService<Integer>(pool).submit(runs::incrementAndGet);

        for (Runnable task : List.of(own, (Runnable) ours)) {
            assertThat(pool.remove(task)).isTrue();
            task.run();
        }
        pool.shutdownNow().forEach(Runnable::run);

        assertThat(List.of(own.get(), ours.get(), runs.get())).isEqualTo(List.of("own", "ours", 1));
    }

    @Test
    void aFailureReportedUnderCallerRunsIsNotTheCallers() throws Exception {
        StandardPool full = rig.busyPool("queue-capacity=0 rejection-policy=caller-runs");
        StandardPool caller = rig.pool("core-size=1");

        caller.submit(() -> full.execute(() -> rig.engines.reportFailure(new IllegalStateException())))
                .get();

        assertOutcomes(caller, Map.of(SUCCEEDED, 1));
    }
}
