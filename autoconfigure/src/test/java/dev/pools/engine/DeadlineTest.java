package dev.pools.engine;

import static dev.pools.Outcome.CALLER_RAN;
import static dev.pools.Outcome.DISCARDED;
import static dev.pools.Outcome.EXPIRED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pools.PoolView;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Deadlines on real threads. Most pools here are told that a task takes a minute, so that real time plays no part. */
@Timeout(60)
class DeadlineTest {

    @RegisterExtension
    final Rig rig = new Rig();

    /** Returns a view of tasks that seem to take this many minutes. */
    private PoolView taking(int minutes, StandardPool pool) {
        rig.engineOf(pool)
                .parts
                .intake
                .named("quote")
                .estimate()
                .record(null, MINUTES.toNanos(minutes), Long.MAX_VALUE);
        return pool.named("quote");
    }

    private List<Future<?>> fill(PoolView view) {
        List<Future<?>> accepted = new ArrayList<>();
        assertThatThrownBy(() -> IntStream.range(0, 500).forEach(_ -> accepted.add(view.submit(rig::hold))))
                .isInstanceOf(RejectedExecutionException.class)
                .hasMessageContaining("cannot finish quote within");
        return accepted;
    }

    @ParameterizedTest
    @ValueSource(strings = {"core-size=1", "type=single", "core-size=1 queue-type=priority", "core-size=1 fair=true"})
    void refusesWhatWouldEndTooLateAndSaysWhy(String settings) throws Exception {
        StandardPool pool = rig.pool(settings + " deadline=270s");
        PoolView quote = taking(1, pool);
        rig.occupy(pool.named("report"), 1);

        List<Future<?>> accepted = fill(quote);

        assertThat(accepted).hasSize(4);
        assertThatThrownBy(() -> supplyAsync(() -> 1, quote))
                .hasMessage("Pool 'p0' cannot finish quote within pools.p0.deadline (270000 ms), because of the tasks"
                        + " ahead of it. report holds 1 of 1 worker. [threads: 1 of 1, queued: 4 of 1000]");
        rig.release();
        for (Future<?> future : accepted) {
            future.get();
        }
        assertThat(Rig.outcomes(pool)).containsEntry(REJECTED, 2).doesNotContainKey(EXPIRED);
    }

    @Test
    void aViewHasItsOwnDeadlineOnAPoolWithNone() {
        StandardPool pool = rig.pool("core-size=1");
        PoolView quote = taking(1, pool);
        PoolView hurried = quote.within(Duration.ofSeconds(150));
        rig.occupy(pool, 1);

        assertThat(fill(hurried)).hasSize(2);
        quote.execute(() -> {});
        assertThat(pool.getQueue()).hasSize(3);
    }

    @Test
    void aDeadlineThatHasPassedIsRefusedEvenByAnIdlePool() {
        PoolView late = rig.pool("core-size=1").named("quote").within(Duration.ofMillis(-5));

        assertThatThrownBy(() -> late.execute(() -> {}))
                .hasMessageContaining("cannot finish quote within its deadline (0 ms), because that time is up");
    }

    @Test
    void aTaskThatHasBecomeTooLateNeverStartsAndItsFutureFailsWhileTheWorkersAreBusy() {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        AtomicInteger runs = new AtomicInteger();

        CompletableFuture<Integer> stage =
                supplyAsync(runs::incrementAndGet, pool.named("quote").within(Duration.ofMillis(20)));

        assertThat(failureOf(stage))
                .isInstanceOf(TimeoutException.class)
                .hasMessage("Task quote of pool 'p0' was not run, because it could no longer finish within its"
                        + " deadline (20 ms)");
        assertThat(runs).hasValue(0);
    }

    @Test
    void switchedOnDuringAnIncidentItClearsTheStaleQueue() throws Exception {
        StandardPool pool = rig.pool("core-size=2");
        rig.occupy(pool, 2);
        List<Future<?>> stale = IntStream.range(0, 1_000)
                .<Future<?>>mapToObj(_ -> pool.submit(() -> {}))
                .toList();

        rig.change(pool, "deadline=10ms");

        stale.forEach(future -> assertThat(failureOf(future)).isInstanceOf(TimeoutException.class));
        rig.change(pool, "deadline=off");
        Future<Integer> fresh = pool.submit(() -> 1);
        rig.release();
        assertThat(fresh.get()).isEqualTo(1);
    }

    @Test
    void switchedOffItTakesWhatItRefusedAndKeepsWhatItHad() {
        StandardPool pool = rig.pool("core-size=1 deadline=270s");
        PoolView quote = taking(1, pool);
        rig.occupy(pool, 1);
        fill(quote);

        rig.change(pool, "deadline=off");
        quote.execute(() -> {});

        rig.release();
        eventually().until(() -> pool.getCompletedTaskCount() == 6);
    }

    @Test
    void aNameThatIsTooSlowIsRefusedButForAProbeAndOneQuickProbeEndsThat() throws Exception {
        StandardPool pool = rig.pool("core-size=4 deadline=1m");
        PoolView quote = taking(5, pool);

        Future<?> probe = quote.submit(rig::hold);

        assertThatThrownBy(() -> quote.execute(() -> {}))
                .hasMessageContaining("because such tasks have lately taken at least 300000 ms");
        assertThat(pool.named("other").submit(() -> 1).get()).isEqualTo(1);
        rig.release();
        probe.get();
        eventually().until(() -> catchThrowable(() -> quote.execute(() -> {})) == null);
        IntStream.range(0, 100).forEach(_ -> quote.execute(() -> {}));
    }

    @Test
    void aHigherPriorityIsTakenWhenALowerOneIsRefused() {
        StandardPool pool = rig.pool("core-size=1 deadline=270s");
        PoolView quote = taking(1, pool);
        rig.occupy(pool, 1);
        fill(quote);

        assertThat(fill(quote.withPriority(1))).hasSize(4);
    }

    @Test
    void aKeyTakesOnlyWhatItCanFinishOneAfterAnother() {
        StandardPool pool = rig.pool("core-size=8 deadline=270s");
        PoolView quote = taking(1, pool);

        assertThat(fill(quote.ordered("a"))).hasSize(4);
        assertThat(fill(quote.ordered("b"))).hasSize(4);
    }

    @Test
    void aPoolGrowsToItsMaximumBeforeItRefuses() {
        StandardPool pool = rig.pool("core-size=1 max-size=4 deadline=150s");

        fill(taking(1, pool));

        assertThat(pool.getPoolSize()).isEqualTo(4);
    }

    @Test
    void theForecastFollowsAResize() {
        StandardPool pool = rig.pool("core-size=1 deadline=270s");
        PoolView quote = taking(1, pool);
        int before = fill(quote).size();

        rig.change(pool, "core-size=4 max-size=4");
        eventually().until(() -> pool.getActiveCount() == 4);

        assertThat(before + fill(quote).size()).isBetween(4 * 4, 4 * 5);
    }

    @Test
    void anAdaptivePoolJudgesByItsPresentSize() {
        StandardPool pool = rig.pool("adaptive=true core-size=2 max-size=64 deadline=270s");

        assertThat(fill(taking(1, pool))).hasSizeBetween(2 * 4, 2 * 5);
    }

    @Test
    void aVirtualPoolJudgesByItsLimit() {
        StandardPool pool = rig.pool("type=virtual max-size=10 queue-capacity=1000 deadline=270s");

        assertThat(fill(taking(1, pool))).hasSizeBetween(10 * 4, 10 * 5);
    }

    private PoolView withNoTimeLeft(StandardPool pool, String policy, List<Future<?>> queued) {
        PoolView quote = taking(1, pool);
        rig.occupy(pool, 1);
        queued.addAll(fill(quote));
        rig.change(pool, "rejection-policy=" + policy);
        return quote;
    }

    @Test
    void callerRunsRunsARefusedTaskInTheCaller() throws Exception {
        StandardPool pool = rig.pool("core-size=1 deadline=270s");
        PoolView quote = withNoTimeLeft(pool, "caller-runs", new ArrayList<>());

        assertThat(quote.submit(Thread::currentThread).get()).isSameAs(Thread.currentThread());
        assertThat(Rig.outcomes(pool)).containsEntry(CALLER_RAN, 1);
    }

    @Test
    void callerRunsDoesNotStartATaskWhoseTimeIsUp() {
        StandardPool pool = rig.pool("core-size=1 rejection-policy=caller-runs");

        assertThatThrownBy(() -> pool.within(Duration.ZERO).execute(() -> {})).hasMessageContaining("that time is up");
        assertThat(Rig.outcomes(pool)).isEqualTo(Map.of(REJECTED, 1));
    }

    @Test
    void discardFailsTheFutureWithTheReason() {
        StandardPool pool = rig.pool("core-size=1 deadline=270s");
        PoolView quote = withNoTimeLeft(pool, "discard", new ArrayList<>());

        assertThat(failureOf(supplyAsync(() -> 1, quote)))
                .hasMessageContaining("discarded the task, because it cannot finish quote within");
    }

    @Test
    void discardOldestMakesTimeForTheNewcomerButNeverDropsAHigherPriority() {
        StandardPool pool = rig.pool("core-size=1 deadline=270s");
        List<Future<?>> queued = new ArrayList<>();
        PoolView quote = withNoTimeLeft(pool, "discard-oldest", queued);

        assertThat(quote.submit(() -> {})).isNotDone();
        assertThat(quote.withPriority(-1).submit(() -> {})).isDone();

        assertThat(queued).map(Future::isDone).containsExactly(true, false, false, false);
        assertThat(Rig.outcomes(pool)).containsEntry(DISCARDED, 2);
    }

    @Test
    void blockWaitsUntilTheTaskWouldBeInTime() throws Exception {
        StandardPool pool = rig.pool("core-size=1 deadline=270s block-timeout=1m");
        PoolView quote = withNoTimeLeft(pool, "block", new ArrayList<>());

        Future<Future<Integer>> submitter = Rig.blocked(() -> quote.submit(() -> 1));

        assertThat(submitter).isNotDone();
        rig.release();
        assertThat(submitter.get().get()).isEqualTo(1);
    }

    @Test
    void blockWaitsNoLongerThanTheDeadline() {
        StandardPool pool = rig.pool("core-size=1 queue-capacity=0 rejection-policy=block block-timeout=1h");
        rig.occupy(pool, 1);

        assertThatThrownBy(() -> pool.within(Duration.ofMillis(20)).execute(() -> {}))
                .isInstanceOf(RejectedExecutionException.class);
    }

    @Test
    void aScheduledPoolRefusesTheKey() {
        assertThatThrownBy(() -> rig.change(rig.any("type=scheduled"), "deadline=1s"))
                .hasMessageContaining("does not suit a scheduled pool")
                .hasMessageContaining("use queue-timeout");
    }
}
