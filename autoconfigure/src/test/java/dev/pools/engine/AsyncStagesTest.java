package dev.pools.engine;

import static dev.pools.Outcome.ABANDONED;
import static dev.pools.Outcome.CANCELLED;
import static dev.pools.Outcome.DISCARDED;
import static dev.pools.Outcome.EXPIRED;
import static dev.pools.Outcome.FAILED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static java.util.concurrent.CompletableFuture.failedFuture;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.TaskFailure;
import java.io.IOException;
import java.io.Serializable;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionStage;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.TaskRejectedException;

/** Every {@code …Async} stage of a {@link CompletableFuture} is counted and finished like a future of the pool's own. */
@Timeout(60)
class AsyncStagesTest {

    @RegisterExtension
    final Rig rig = new Rig();

    /** Submits one stage of every kind, each of which calls the body. */
    @SuppressWarnings("ReturnValueIgnored")
    private static List<CompletableFuture<?>> everyStage(Executor pool, Supplier<Integer> body) {
        CompletableFuture<Integer> one = completedFuture(1);
        CompletableFuture<Integer> two = completedFuture(2);
        CompletableFuture<Integer> never = new CompletableFuture<>();
        CompletableFuture<Integer> failed = failedFuture(new IOException("earlier"));
        CompletableFuture<Integer> later = new CompletableFuture<>();
        List<CompletableFuture<?>> stages = List.of(
                CompletableFuture.supplyAsync(body, pool),
                CompletableFuture.runAsync(body::get, pool),
                new CompletableFuture<Integer>().completeAsync(body, pool),
                one.thenApplyAsync(a -> a * body.get(), pool),
                one.thenAcceptAsync(_ -> body.get(), pool),
                one.thenRunAsync(body::get, pool),
                one.thenComposeAsync(_ -> completedFuture(body.get()), pool),
                one.handleAsync((_, _) -> body.get(), pool),
                one.whenCompleteAsync((_, _) -> body.get(), pool),
                failed.exceptionallyAsync(_ -> body.get(), pool),
                failed.exceptionallyComposeAsync(_ -> completedFuture(body.get()), pool),
                one.thenCombineAsync(two, (a, b) -> a * b * body.get(), pool),
                one.thenCombineAsync(one, (a, b) -> a * b * body.get(), pool),
                one.thenAcceptBothAsync(two, (_, _) -> body.get(), pool),
                one.runAfterBothAsync(two, body::get, pool),
                never.applyToEitherAsync(two, b -> b * body.get(), pool),
                never.acceptEitherAsync(two, _ -> body.get(), pool),
                never.runAfterEitherAsync(two, body::get, pool),
                later.thenApplyAsync(a -> a * body.get(), pool),
                later.thenCombineAsync(two, (a, b) -> a * b * body.get(), pool));
        later.complete(3);
        return stages;
    }

    private StandardPool busy(String properties) {
        return rig.busyPool("log-failures=none " + properties);
    }

    @Test
    void successesAndFailuresAreCounted() {
        StandardPool pool = rig.pool("core-size=2 log-failures=none");

        List<CompletableFuture<?>> good = everyStage(pool, () -> 1);
        List<CompletableFuture<?>> bad = everyStage(pool, () -> {
            throw new IllegalStateException("expected");
        });

        assertThat(good).allMatch(Rig::succeeded);
        assertThat(bad).allSatisfy(stage -> assertThat(failureOf(stage)).hasMessage("expected"));
        assertOutcomes(pool, Map.of(SUCCEEDED, 20, FAILED, 20));
        assertThat(pool.stats().tasks().recentFailures())
                .extracting(TaskFailure::type)
                .containsOnly("java.lang.IllegalStateException");
    }

    @Test
    void aStageThatOnlyPassesAFailureOnHasSucceeded() {
        StandardPool pool = rig.pool("core-size=1");

        CompletableFuture<?> stage = failedFuture(new IOException("earlier")).whenCompleteAsync((_, _) -> {}, pool);

        assertThat(failureOf(stage)).hasMessage("earlier");
        assertOutcomes(pool, Map.of(SUCCEEDED, 1));
    }

    @Test
    void theyExpireWhileEveryWorkerIsBusy() {
        StandardPool pool = busy("");
        rig.change(pool, "queue-timeout=10ms");

        assertThat(everyStage(pool, () -> 1))
                .allSatisfy(stage -> assertThat(failureOf(stage)).isInstanceOf(TimeoutException.class));
        assertOutcomes(pool, Map.of(EXPIRED, 20));
    }

    @ParameterizedTest
    @ValueSource(strings = {"discard", "discard-oldest"})
    void aDiscardFailsThemAtOnce(String policy) {
        StandardPool pool = busy("queue-capacity=1 rejection-policy=" + policy);
        pool.execute(() -> {});

        List<CompletableFuture<?>> stages = everyStage(pool, () -> 1);
        pool.execute(() -> {});

        assertThat(stages)
                .allMatch(Future::isDone)
                .allSatisfy(stage -> assertThat(failureOf(stage)).isInstanceOf(TaskRejectedException.class));
        assertOutcomes(pool, Map.of(DISCARDED, 21));
    }

    @Test
    void theShutdownDeadlineFailsThemQueuedOrRunning() {
        StandardPool pool = rig.pool("core-size=1");
        Semaphore never = new Semaphore(0);
        CompletableFuture<Void> deaf = CompletableFuture.runAsync(never::acquireUninterruptibly, pool);
        eventually().until(never::hasQueuedThreads);
        List<CompletableFuture<?>> stages = everyStage(pool, () -> 1);

        rig.engines.drain(Duration.ofMillis(10));

        assertThat(failureOf(deaf)).hasMessageContaining("was stopped");
        assertThat(stages).allSatisfy(stage -> assertThat(failureOf(stage)).hasMessageContaining("was stopped"));
        never.release();
        assertOutcomes(pool, Map.of(ABANDONED, 21));
    }

    @Test
    void shutdownNowFailsThemAndReturnsTasksThatRunOnce() {
        StandardPool pool = busy("");
        AtomicInteger runs = new AtomicInteger();
        List<CompletableFuture<?>> stages = everyStage(pool, runs::incrementAndGet);
        completedFuture(1).exceptionallyAsync(_ -> runs.addAndGet(100), pool);

        List<Runnable> tasks = pool.shutdownNow();

        assertThat(stages).allMatch(CompletableFuture::isCompletedExceptionally);
        assertThat(runs).hasValue(0);
        tasks.forEach(Runnable::run);
        tasks.forEach(Runnable::run);
        assertThat(runs).hasValue(20);
    }

    @Test
    void cancellingFreesThePlaceAndIsNoSuccess() {
        StandardPool pool = busy("");

        everyStage(pool, () -> 1).forEach(stage -> stage.cancel(true));

        assertThat(pool.getQueue()).isEmpty();
        assertOutcomes(pool, Map.of(CANCELLED, 20));
    }

    @Test
    void oneThatIsCancelledWhileItRunsIsNoSuccess() {
        StandardPool pool = rig.pool("core-size=1");
        CompletableFuture<Void> running = CompletableFuture.runAsync(rig::hold, pool);
        eventually().until(() -> !pool.stats().tasks().oldestRunning().isZero());

        running.cancel(false);
        rig.release();

        assertOutcomes(pool, Map.of(CANCELLED, 1));
    }

    @Test
    void aRunTimeoutWinsOverWhatTheTaskMakesOfItsInterrupt() {
        StandardPool pool = rig.pool("core-size=4 run-timeout=10ms log-failures=none");

        List<CompletableFuture<?>> stages = everyStage(pool, () -> {
            rig.hold();
            return 1;
        });

        assertThat(stages).allSatisfy(stage -> assertThat(failureOf(stage)).isInstanceOf(TimeoutException.class));
        assertOutcomes(pool, Map.of(FAILED, 20));
    }

    @Test
    void aStageThatRefusesToBeFinishedIsNeverDroppedButStillCounted() {
        StandardPool pool = busy("queue-capacity=1 rejection-policy=discard-oldest");
        CompletionStage<Integer> minimal = CompletableFuture.completedStage(0);

        CompletionStage<Integer> queued = minimal.thenApplyAsync(zero -> 1 / zero, pool);
        CompletionStage<Integer> refused = minimal.thenApplyAsync(_ -> 1, pool);
        rig.release();

        assertThat(failureOf(refused.toCompletableFuture())).hasMessageContaining("cannot discard");
        assertThat(failureOf(queued.toCompletableFuture())).isInstanceOf(ArithmeticException.class);
        assertOutcomes(pool, Map.of(SUCCEEDED, 1, FAILED, 1, REJECTED, 1));
    }

    @Test
    void aSerializableFunctionIsNamedAndFinishedToo() {
        StandardPool pool = busy("queue-capacity=0 rejection-policy=discard");

        CompletableFuture<Integer> stage =
                CompletableFuture.supplyAsync((Supplier<Integer> & Serializable) () -> 1, pool);

        assertThat(failureOf(stage)).hasMessageContaining("AsyncStagesTest.aSerializableFunctionIsNamedAndFinishedToo");
    }
}
