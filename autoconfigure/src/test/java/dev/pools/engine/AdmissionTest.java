package dev.pools.engine;

import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Prioritized;
import dev.pools.TaskStats;
import dev.pools.Timing;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import java.util.concurrent.Semaphore;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.TaskRejectedException;

@Timeout(60)
class AdmissionTest {

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aShrunkQueueRunsAllItHoldsAndAdmitsNothingUntilItIsBelowTheNewBound() {
        StandardPool pool = rig.pool("core-size=1 queue-capacity=10");
        Semaphore steps = new Semaphore(0);
        IntStream.range(0, 11).forEach(_ -> pool.execute(steps::acquireUninterruptibly));

        rig.change(pool, "queue-capacity=3");

        for (int waiting = 10; waiting >= 3; waiting--) {
            int expected = waiting;
            eventually().until(() -> pool.getQueue().size() == expected);
            assertThat(pool.getQueue().remainingCapacity()).isZero();
            assertThatThrownBy(() -> pool.execute(() -> {})).isInstanceOf(TaskRejectedException.class);
            steps.release();
        }
        eventually().until(() -> pool.getQueue().size() == 2);
        pool.execute(() -> {});
        steps.release(3);
        assertOutcomes(pool, Map.of(SUCCEEDED, 12, REJECTED, 8));
    }

    @ParameterizedTest
    @ValueSource(strings = {"queue-capacity=4", "max-size=4"})
    void moreRoomWakesEveryBlockedSubmitter(String change) throws Exception {
        StandardPool pool = rig.pool("core-size=1 queue-capacity=1 rejection-policy=block block-timeout=1m");
        rig.occupy(pool, 1);
        pool.execute(rig::hold);
        List<Future<Object>> submitters = IntStream.range(0, 3)
                .mapToObj(_ -> Rig.<Object>blocked(() -> pool.submit(rig::hold)))
                .toList();
        assertThat(submitters).noneMatch(Future::isDone);

        rig.change(pool, change);

        for (Future<Object> submitter : submitters) {
            assertThat(submitter.get(30, SECONDS)).isNotNull();
        }
    }

    @Test
    void noTaskWaitsBesideAnIdleWorkerThoughEveryRunningTaskBlocks() throws Exception {
        int workers = 16;
        StandardPool pool = rig.pool("core-size=" + workers + " prestart-core-threads=true");
        for (int round = 0; round < 200; round++) {
            // Tiny tasks first, so that the barrier's tasks meet a pool that is spinning and holding back wake-ups.
            IntStream.range(0, 200).forEach(_ -> pool.execute(() -> {}));
            CyclicBarrier all = new CyclicBarrier(workers);
            for (Future<Integer> meeting :
                    pool.invokeAll(Collections.<Callable<Integer>>nCopies(workers, () -> all.await(30, SECONDS)))) {
                assertThat(meeting.get()).isBetween(0, workers - 1);
            }
        }
    }

    @Test
    void aBurstThatFitsTheIdleWorkersAndTheQueueIsNotRefused() {
        StandardPool pool = rig.pool("core-size=32 prestart-core-threads=true queue-capacity=2");
        for (int round = 0; round < 50; round++) {
            eventually().until(() -> rig.idleWorkers(pool) == 32);
            CountDownLatch submitted = new CountDownLatch(1);
            IntStream.range(0, 34).forEach(_ -> pool.execute(() -> Rig.waitFor(submitted)));
            submitted.countDown();
        }
        assertOutcomes(pool, Map.of(SUCCEEDED, 1_700));
    }

    @Test
    void threadsFirstUsesAnIdleWorkerThenANewThreadThenTheQueue() throws Exception {
        StandardPool pool = rig.pool("growth=threads-first core-size=2 max-size=3");
        pool.submit(() -> {}).get();
        eventually().until(() -> rig.idleWorkers(pool) == 1);

        rig.occupy(pool, 1);
        assertThat(pool.getPoolSize()).isEqualTo(1);
        rig.occupy(pool, 2);
        assertThat(pool.getPoolSize()).isEqualTo(3);
        pool.execute(rig::hold);
        pool.execute(rig::hold);
        assertThat(pool.getQueue()).hasSize(2);

        rig.change(pool, "max-size=10");
        eventually().until(() -> pool.getQueue().isEmpty());
        assertThat(pool.getPoolSize()).isEqualTo(5);
    }

    @Test
    void aSmallerMaximumTakesEffectUnderABacklog() {
        StandardPool pool = rig.pool("core-size=4");
        class Endless implements Runnable {
            @Override
            public void run() {
                pool.getQueue().offer(this);
            }
        }
        IntStream.range(0, 100).forEach(_ -> pool.execute(new Endless()));

        rig.change(pool, "core-size=1 max-size=1");

        eventually().untilAsserted(() -> assertThat(pool.getPoolSize()).isEqualTo(1));
    }

    @Test
    void surplusThreadsRetireUnderATrickle() {
        StandardPool pool = rig.pool(
                "core-size=1 max-size=8 queue-capacity=0 keep-alive=200ms rejection-policy=block block-timeout=1m");
        rig.occupy(pool, 8);
        rig.release();
        eventually().until(() -> rig.idleWorkers(pool) == pool.getPoolSize());

        eventually().untilAsserted(() -> {
            pool.submit(() -> {}).get();
            assertThat(pool.getPoolSize()).isLessThanOrEqualTo(2);
        });
    }

    @Test
    void aPoolWithNoThreadsLeftStillRunsEveryTask() throws Exception {
        StandardPool pool = rig.pool("core-size=0 max-size=1 keep-alive=0");
        for (int i = 0; i < 500; i++) {
            assertThat(pool.submit(() -> "ran").get(30, SECONDS)).isEqualTo("ran");
        }
    }

    @Test
    void aPriorityQueueGoesByRankThenByArrival() {
        StandardPool pool = rig.pool("core-size=1 queue-type=priority");
        rig.occupy(pool, 1);
        List<String> ran = new CopyOnWriteArrayList<>();

        pool.execute(Prioritized.runnable(-1, () -> ran.add("low")));
        pool.execute(() -> ran.add("plain"));
        pool.submit(Prioritized.callable(5, () -> ran.add("high 1")));
        pool.execute(Prioritized.runnable(5, () -> ran.add("high 2")));
        pool.submitCompletable(Prioritized.runnable(5, () -> ran.add("high 3")));
        pool.submit(Prioritized.runnable(9, () -> ran.add("top")), "result");
        rig.release();

        assertOutcomes(pool, Map.of(SUCCEEDED, 7));
        assertThat(ran).containsExactly("top", "high 1", "high 2", "high 3", "plain", "low");
    }

    @Test
    void anAdaptivePoolStaysBetweenItsSizes() {
        StandardPool pool = rig.pool("core-size=2 max-size=6 adaptive=true");
        assertThat(pool.getMaximumPoolSize()).isEqualTo(2);

        rig.engineOf(pool).adaptTo(99);
        assertThat(pool.getCorePoolSize()).isEqualTo(6);
        rig.engineOf(pool).adaptTo(4);
        rig.change(pool, "queue-capacity=7");
        assertThat(pool.getMaximumPoolSize()).isEqualTo(4);

        rig.change(pool, "adaptive=false");
        assertThat(List.of(pool.getCorePoolSize(), pool.getMaximumPoolSize())).containsExactly(2, 6);
    }

    @Test
    void waitAndRunAreTimedApartAndSeenWhileTheyLast() {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        pool.execute(() -> {});
        Duration age = Duration.ofMillis(50);

        eventually().until(() -> pool.stats().tasks().oldestWaiting().compareTo(age) > 0);
        assertThat(pool.stats().tasks().oldestRunning()).isGreaterThan(age);
        rig.release();

        assertOutcomes(pool, Map.of(SUCCEEDED, 2));
        TaskStats tasks = pool.stats().tasks();
        assertThat(tasks.waitTime().totalSeconds()).isGreaterThan(0.05);
        assertThat(tasks.runTime().totalSeconds()).isGreaterThan(0.05);
        assertThat(tasks.runTime().countUpTo(Timing.BOUNDS.indexOf(age))).isLessThan(2);
        assertThat(List.of(tasks.oldestWaiting(), tasks.oldestRunning())).containsOnly(Duration.ZERO);
    }

    @Test
    void aWorkerInheritsNothingFromTheSubmitterThatStartedIt() throws Exception {
        StandardPool pool = rig.pool("core-size=1 thread-name-prefix=mine- daemon=true thread-priority=3");
        @SuppressWarnings("ThreadLocalUsage")
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        user.set("first submitter");

        assertThat(pool.submit(user::get).get()).isNull();
        Thread worker = pool.submit(Thread::currentThread).get();
        assertThat(List.of(worker.getName(), worker.isDaemon(), worker.getPriority()))
                .isEqualTo(List.of("mine-1", true, 3));
    }
}
