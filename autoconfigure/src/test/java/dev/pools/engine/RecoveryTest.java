package dev.pools.engine;

import static dev.pools.Outcome.FAILED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.util.concurrent.MoreExecutors;
import dev.pools.Pool;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Queue;
import java.util.SplittableRandom;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.util.StringUtils;

/** Whatever the application's code does when the pool calls it, the pool goes on. */
@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
class RecoveryTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private static void fail() {
        throw new InternalError("expected");
    }

    @Test
    void failuresThatNoFutureCarriesAreLoggedAFewAtATime(CapturedOutput output) throws Exception {
        StandardPool pool = rig.pool("core-size=1");

        IntStream.range(0, 100).forEach(_ -> pool.execute(RecoveryTest::fail));

        assertThat(pool.submit(() -> Thread.currentThread().getName()).get()).isEqualTo("p0-1");
        assertOutcomes(pool, Map.of(FAILED, 100, SUCCEEDED, 1));
        assertThat(StringUtils.countOccurrencesOf(
                        output.getAll(),
                        "Pool 'p0': task RecoveryTest.failuresThatNoFutureCarriesAreLoggedAFewAtATime failed"))
                .isBetween(5, 15);
    }

    @Test
    void aFactorysExceptionHandlerHearsOfFailures() {
        List<Throwable> heard = new CopyOnWriteArrayList<>();
        rig.factory = runnable -> {
            Thread thread = new Thread(runnable);
            thread.setUncaughtExceptionHandler((_, failure) -> {
                heard.add(failure);
                fail();
            });
            return thread;
        };
        StandardPool pool = rig.pool("core-size=1");

        pool.execute(RecoveryTest::fail);
        pool.execute(RecoveryTest::fail);

        eventually().untilAsserted(() -> assertThat(heard).hasSize(2));
    }

    @ParameterizedTest
    @ValueSource(strings = {"core-size=2", "core-size=0 max-size=2", "type=cached", "type=scheduled core-size=2"})
    void withNoThreadToBeHadTheSubmitterIsTold(String kind) throws Exception {
        Queue<ThreadFactory> faults = new ConcurrentLinkedQueue<>();
        rig.factory = runnable -> Objects.requireNonNullElse(faults.peek(), Executors.defaultThreadFactory())
                .newThread(runnable);
        faults.add(_ -> null);
        faults.add(_ -> {
            throw new IllegalStateException("expected");
        });
        // A thread that cannot be started, as when the system has none left.
        faults.add(_ -> Thread.currentThread());
        Pool pool = rig.any(kind);

        do {
            assertThatThrownBy(() -> pool.execute(() -> {}))
                    .isInstanceOf(TaskRejectedException.class)
                    .hasMessageContaining("could not start a thread");
            faults.remove();
        } while (!faults.isEmpty());

        assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
        assertOutcomes(pool, Map.of(REJECTED, 3, SUCCEEDED, 1));
    }

    @Test
    void aPoolThatCannotGrowQueuesForTheThreadsItHas() throws Exception {
        StandardPool pool = rig.pool("core-size=2");
        rig.occupy(pool, 1);
        pool.setThreadFactory(_ -> null);

        Future<String> queued = pool.submit(() -> "ran");
        rig.release();

        assertThat(queued.get()).isEqualTo("ran");
    }

    @Test
    void aTaskQueuedBehindAThreadThatNeverStartedStillRuns() throws Exception {
        AtomicBoolean first = new AtomicBoolean(true);
        rig.factory = runnable -> {
            if (first.getAndSet(false)) {
                rig.hold();
                fail();
            }
            return new Thread(runnable);
        };
        StandardPool pool = rig.pool("core-size=1");
        Rig.blocked(() -> pool.submit(() -> {}));

        Future<String> behind = pool.submit(() -> "ran");
        rig.release();

        assertThat(behind.get()).isEqualTo("ran");
    }

    @ParameterizedTest
    @ValueSource(strings = {"core-size=1", "core-size=0"})
    void aTaskQueuedBehindAThreadThatAShutdownCalledOffStillRuns(String change) throws Exception {
        rig.factory = runnable -> {
            rig.hold();
            return new Thread(runnable);
        };
        StandardPool pool = rig.pool("core-size=1");
        Future<?> overtaken = Rig.blocked(() -> pool.submit(() -> {}));
        Future<String> behind = pool.submit(() -> "ran");
        rig.change(pool, change);

        pool.shutdown();
        rig.release();

        assertThat(failureOf(overtaken)).hasMessageContaining("shut down");
        assertThat(behind.get()).isEqualTo("ran");
    }

    @Test
    void theThreadFactoryCanBeWrappedAndBorrowed() throws Exception {
        StandardPool pool = rig.pool("core-size=1");
        ThreadFactory original = pool.getThreadFactory();
        pool.setThreadFactory(runnable -> original.newThread(runnable));
        FutureTask<Integer> borrowed =
                new FutureTask<>(() -> rig.engineOf(pool).workers().size());

        pool.getThreadFactory().newThread(borrowed).start();

        assertThat(borrowed.get()).isZero();
        assertThat(pool.submit(() -> rig.engineOf(pool).workers().size()).get()).isEqualTo(1);
    }

    @Test
    void aBrokenDecoratorLeavesNoFuturePending() throws Exception {
        Queue<TaskDecorator> faults = new ArrayDeque<>(List.of(
                _ -> {
                    throw new IllegalStateException("expected");
                },
                _ -> RecoveryTest::fail,
                _ -> () -> {},
                task -> task));
        rig.decorator = task -> faults.remove().decorate(task);
        StandardPool pool = rig.pool("core-size=1");

        assertThatThrownBy(() -> pool.submit(() -> 1))
                .isInstanceOf(TaskRejectedException.class)
                .hasRootCauseMessage("expected");
        assertThat(failureOf(pool.submit(() -> 1))).hasMessage("expected");
        assertThat(failureOf(pool.submitCompletable(() -> 1))).hasMessageContaining("TaskDecorator");
        assertThat(pool.submit(() -> 1).get()).isEqualTo(1);
        assertOutcomes(pool, Map.of(REJECTED, 1, FAILED, 2, SUCCEEDED, 1));
    }

    @Test
    void aBrokenHandlerReachesTheSubmitterOnly() {
        rig.handler = (_, _) -> fail();
        StandardPool pool = rig.pool("core-size=1 queue-capacity=0");
        rig.occupy(pool, 1);

        assertThatThrownBy(() -> pool.execute(() -> {})).hasMessage("expected");

        rig.release();
        assertOutcomes(pool, Map.of(REJECTED, 1, SUCCEEDED, 1));
    }

    @Test
    void anInterruptThatATaskLeavesBehindDoesNotReachTheNext() throws Exception {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        pool.execute(() -> Thread.currentThread().interrupt());
        Future<Boolean> next = pool.submit(Thread::interrupted);

        rig.release();

        assertThat(next.get()).isFalse();
    }

    @Test
    void aRunTimeoutNeverInterruptsTheNextTask() {
        StandardPool pool = rig.pool("core-size=1 run-timeout=1ms queue-capacity=2000");
        SplittableRandom random = new SplittableRandom(7);
        List<Future<?>> borderline = new ArrayList<>();
        List<Future<Boolean>> next = new ArrayList<>();

        for (int i = 0; i < 500; i++) {
            long nanos = random.nextLong(900_000, 2_300_000);
            borderline.add(pool.submit(() -> LockSupport.parkNanos(nanos)));
            next.add(pool.submit(Thread::interrupted));
        }

        eventually().until(() -> pool.stats().tasks().ended() == 1000);
        assertThat(borderline).anyMatch(future -> !Rig.succeeded(future));
        // A task that the scheduler held up may time out on its own account, and then has no result.
        assertThat(next)
                .filteredOn(Rig::succeeded)
                .isNotEmpty()
                .allSatisfy(future -> assertThat(future.get()).isFalse());
    }

    @Test
    void aRunTimeoutSetLaterFailsTheFutureOfATaskThatIgnoresInterrupts() {
        StandardPool pool = rig.pool("core-size=1");
        Semaphore never = new Semaphore(0);
        Future<?> deaf = pool.submit(() -> never.acquireUninterruptibly());

        rig.change(pool, "run-timeout=10ms");

        assertThat(failureOf(deaf)).isInstanceOf(TimeoutException.class);
        assertThat(pool.getActiveCount()).isEqualTo(1);
        never.release();
        assertOutcomes(pool, Map.of(FAILED, 1));
    }

    @Test
    void aCallbackThatBlocksDoesNotStopTheQueueTimeout() {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        CompletableFuture<Integer> retried = pool.submitCompletable(() -> 1)
                .exceptionally(_ -> pool.submitCompletable(() -> 2).join());

        rig.change(pool, "queue-timeout=10ms");

        assertThat(failureOf(retried)).isInstanceOf(TimeoutException.class);
    }

    @Test
    void aFailureInsideAnotherLibrarysFutureIsCounted() {
        StandardPool pool = rig.pool("core-size=1");

        Future<?> future = MoreExecutors.listeningDecorator(pool).submit(RecoveryTest::fail);

        assertThat(failureOf(future)).hasMessage("expected");

        assertOutcomes(pool, Map.of(FAILED, 1));
    }

    @Test
    void anotherExecutorOnThePoolsFactoryAddsNoWorkers() throws Exception {
        StandardPool pool = rig.pool("core-size=1");
        ExecutorService other = Executors.newSingleThreadExecutor(pool.getThreadFactory());

        assertThat(other.submit(() -> rig.engineOf(pool).workers()).get()).isEmpty();
        other.shutdown();
    }
}
