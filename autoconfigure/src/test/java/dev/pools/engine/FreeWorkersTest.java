package dev.pools.engine;

import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pools.Prioritized;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.TaskRejectedException;

/** No task is refused, or left waiting, while a worker is free or a thread may start. */
@Timeout(120)
class FreeWorkersTest {

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(strings = {"core-size=4 queue-capacity=0", "type=cached max-size=4", "core-size=2 queue-capacity=2"})
    void fourCallersThatWaitForTheirResultsNeverFillFourPlaces(String kind) throws Exception {
        StandardPool pool = rig.pool(kind);
        Callable<Integer> caller = () -> {
            int sum = 0;
            for (int i = 0; i < 2_000; i++) {
                sum += pool.submit(() -> 1).get();
            }
            return sum;
        };

        for (Future<Integer> sum : rig.pool("core-size=4").invokeAll(Collections.nCopies(4, caller))) {
            assertThat(sum.get()).isEqualTo(2_000);
        }
    }

    @Test
    void aCallerWhoseResultIsThereWaitsALittleForTheCallbacksThatHoldTheWorker() throws Exception {
        StandardPool pool = rig.pool("core-size=1 queue-capacity=0");
        CompletableFuture<Void> first = CompletableFuture.runAsync(rig::hold, pool);
        AtomicInteger phase = new AtomicInteger();
        first.thenRun(() -> {
            for (phase.set(1); phase.get() == 1; ) {
                Thread.onSpinWait();
            }
        });
        rig.release();
        eventually().until(() -> phase.get() == 1);

        // A callback that goes on and on makes the pool full after all.
        assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(TaskRejectedException.class);
        phase.set(2);
    }

    @Test
    void aBurstOfWorkersPlusCapacityFitsAnIdlePool() {
        StandardPool pool = rig.pool("core-size=8 prestart-core-threads=true queue-capacity=8");
        for (int round = 1; round <= 200; round++) {
            CountDownLatch submitted = new CountDownLatch(1);
            IntStream.range(0, 16).forEach(_ -> pool.execute(() -> Rig.waitFor(submitted)));
            submitted.countDown();
            assertOutcomes(pool, Map.of(SUCCEEDED, 16 * round));
        }
    }

    @Test
    void threadsFirstLeavesNoTaskQueuedWhileWorkersRetire() throws Exception {
        StandardPool pool = rig.pool("growth=threads-first core-size=0 max-size=3 keep-alive=0");
        for (int round = 0; round < 500; round++) {
            CyclicBarrier all = new CyclicBarrier(3);
            List<Future<Integer>> meetings =
                    pool.invokeAll(Collections.<Callable<Integer>>nCopies(3, () -> all.await(30, SECONDS)));
            assertThat(meetings).allMatch(Rig::succeeded);
        }
    }

    @Test
    void aHighRankThatResubmitsItselfHidesNoLowRankFromTheIdleWorkers() throws Exception {
        StandardPool pool = rig.pool("core-size=8 prestart-core-threads=true queue-type=priority");
        class Endless implements Runnable {
            @Override
            public void run() {
                if (!pool.isShutdown()) {
                    var _ = catchThrowable(() -> pool.execute(Prioritized.runnable(9, this)));
                }
            }
        }
        pool.execute(new Endless());

        for (int i = 0; i < 200; i++) {
            assertThat(pool.submit(() -> "ran").get(30, SECONDS)).isEqualTo("ran");
        }
    }

    @Test
    void aSubmissionDoesNotOvertakeADelayedTaskThatIsDue() throws Exception {
        for (ScheduledExecutorService pool :
                List.of(Executors.newScheduledThreadPool(1), (ScheduledPool) rig.any("type=scheduled core-size=1"))) {
            for (int round = 0; round < 500; round++) {
                ScheduledFuture<?> delayed = pool.schedule(() -> {}, 100, MICROSECONDS);
                while (delayed.getDelay(NANOSECONDS) > 0) {
                    Thread.onSpinWait();
                }
                assertThat(pool.submit(delayed::isDone).get()).isTrue();
            }
            pool.shutdown();
        }
    }

    @Test
    void aSinglePoolKeepsItsOrderThoughItsThreadKeepsRetiring() {
        StandardPool pool = rig.pool("type=single allow-core-thread-timeout=true keep-alive=1ns queue-capacity=20000");
        List<Integer> ran = new ArrayList<>();

        for (int i = 0; i < 20_000; i++) {
            int number = i;
            pool.execute(() -> ran.add(number));
            if (i % 4 == 0) {
                LockSupport.parkNanos(1);
            }
        }

        assertOutcomes(pool, Map.of(SUCCEEDED, 20_000));
        assertThat(ran).isSorted();
    }
}
