package dev.pools.engine;

import static dev.pools.Outcome.ABANDONED;
import static dev.pools.Outcome.CANCELLED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Pool;
import dev.pools.PoolView;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.task.TaskRejectedException;

@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
class DrainTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private Future<?> draining(Duration deadline) {
        return Rig.blocked(Executors.callable(() -> rig.engines.drain(deadline)));
    }

    @Test
    void aChainThatHopsBetweenPoolsFinishes(CapturedOutput output) throws Exception {
        List<Pool> pools =
                List.of(rig.any("core-size=1"), rig.any("type=cached"), rig.any("type=scheduled core-size=1"));
        CompletableFuture<Integer> chain =
                CompletableFuture.runAsync(rig::hold, pools.get(2)).thenApply(_ -> 0);
        for (int hop = 0; hop < 3_000; hop++) {
            chain = chain.thenApplyAsync(hops -> hops + 1, pools.get(2 - hop % 3));
        }
        Future<?> drain = draining(Duration.ofMinutes(5));

        rig.release();
        drain.get();

        assertThat(chain).isCompletedWithValue(3_000);
        assertThat(pools).allMatch(Pool::isShutdown);
        assertThat(output).doesNotContain("abandoned");
    }

    @Test
    void otherThreadsAreRefusedHalfwayButDrainingTasksAreNot() throws Exception {
        StandardPool pool = rig.pool("core-size=2");
        Future<Future<String>> parent = pool.submit(() -> {
            rig.hold();
            return pool.submit(() -> "child");
        });
        Future<?> drain = draining(Duration.ofSeconds(6));
        assertThat(pool.submit(() -> "early").get()).isEqualTo("early");

        eventually()
                .untilAsserted(
                        () -> assertThatThrownBy(() -> pool.execute(() -> {})).hasMessageContaining("shut down"));
        rig.release();
        drain.get();

        assertThat(parent.get().get()).isEqualTo("child");
    }

    @Test
    void stuckPoolsAreInterruptedAndEachReportsItsCount(CapturedOutput output) {
        List<StandardPool> pools =
                Stream.generate(() -> rig.pool("core-size=1")).limit(5).toList();
        pools.forEach(pool -> rig.occupy(pool, 1));
        pools.get(0).execute(() -> {});
        pools.get(0).execute(new FutureTask<Void>(() -> null) {});

        rig.engines.drain(Duration.ofMillis(50));

        assertThat(output)
                .contains(
                        "Pool 'p0' abandoned 3 tasks at shutdown: 1 running and 2 queued",
                        "1 have a future that the pool cannot reach",
                        "Pool 'p4' abandoned 1 ");
        eventually().until(() -> pools.stream().allMatch(Pool::isTerminated));
        assertOutcomes(pools.get(0), Map.of(ABANDONED, 3));
    }

    @Test
    void delayedTasksAreAwaitedOnlyIfTheyFallDueInTime(CapturedOutput output) {
        ScheduledPool pool = (ScheduledPool) rig.any("type=scheduled core-size=1");
        Future<?> periodic = pool.scheduleAtFixedRate(() -> {}, 1, 1, MINUTES);
        Future<?> late = pool.schedule(() -> {}, 1, HOURS);
        pool.schedule(() -> {}, 50, MILLISECONDS);

        rig.engines.drain(Duration.ofMinutes(5));

        assertThat(periodic).isCancelled();
        assertThat(late).isCancelled();
        assertOutcomes(pool, Map.of(SUCCEEDED, 1, CANCELLED, 2));
        assertThat(output).doesNotContain("abandoned");
    }

    @Test
    void aTaskThatClosesTheApplicationDoesNotWaitForItself() throws Exception {
        StandardPool pool = rig.pool("core-size=2 prestart-core-threads=true");

        Future<Boolean> interrupted = pool.submit(() -> {
            rig.engines.drain(Duration.ofMinutes(5));
            return Thread.interrupted();
        });

        assertThat(interrupted.get()).isFalse();
    }

    @Test
    void shutdownNowFailsTheFuturesButReturnsTasksThatStillRun() {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        AtomicInteger runs = new AtomicInteger();
        Runnable plain = runs::incrementAndGet;
        pool.execute(plain);
        Future<?> future = pool.submit(plain);

        List<Runnable> tasks = pool.shutdownNow();

        assertThat(tasks).isEqualTo(List.of(plain, future));
        assertThat(failureOf(future)).isInstanceOf(TaskRejectedException.class);
        tasks.forEach(Runnable::run);
        assertThat(runs).hasValue(2);
        assertOutcomes(pool, Map.of(SUCCEEDED, 1, ABANDONED, 2));
    }

    @Test
    void aCallbackThatWaitsForAnotherAbandonedFutureDoesNotHoldUpTheDrain() {
        StandardPool pool = rig.pool("core-size=1");
        CompletableFuture<Void> first = pool.submitCompletable(rig::hold);
        CompletableFuture<Void> second = pool.submitCompletable(() -> {});
        CompletableFuture<Void> third = pool.submitCompletable(() -> {});
        CompletableFuture<Void> recovered = second.exceptionally(_ -> third.join());

        rig.engines.drain(Duration.ofMillis(20));

        eventually().until(() -> first.isDone() && recovered.isDone());
    }

    @ParameterizedTest
    @ValueSource(strings = {"type=single", "core-size=1", "core-size=2 max-share=0.5"})
    void theTasksBehindOneThatClosesTheApplicationStillRun(String kind) throws Exception {
        StandardPool pool = rig.pool(kind);
        PoolView sameKeyAndName = pool.named("work").ordered("key");
        List<Integer> ran = new CopyOnWriteArrayList<>();
        Future<List<Integer>> closing = sameKeyAndName.submit(() -> {
            rig.hold();
            rig.engines.drain(Duration.ofMinutes(5));
            return List.copyOf(ran);
        });
        IntStream.range(0, 3).forEach(i -> sameKeyAndName.execute(() -> ran.add(i)));

        rig.release();

        assertThat(closing.get()).containsExactly(0, 1, 2);
        assertOutcomes(pool, Map.of(SUCCEEDED, 4));
    }

    @Test
    void aTaskThatCallsSystemExitIsNotWaitedFor() throws Exception {
        assertThat(ChildJvm.run(DrainTest.class)).contains("the next task ran").doesNotContain("abandoned");
    }

    public static void main(String[] arguments) {
        Rig rig = new Rig();
        Pool pool = rig.any("type=single");
        Runtime.getRuntime().addShutdownHook(new Thread(() -> rig.engines.drain(Duration.ofSeconds(40))));
        rig.occupy(pool, 1);
        pool.execute(() -> System.exit(0));
        pool.execute(() -> System.out.println("the next task ran"));
        rig.release();
    }

    @Test
    void workersThatRetireDoNotMakeABusyPoolLookIdle() throws Exception {
        for (int round = 0; round < 50; round++) {
            StandardPool pool = rig.pool("core-size=0 max-size=8 growth=threads-first keep-alive=0");
            CompletableFuture<Integer> chain = CompletableFuture.completedFuture(0);
            for (int hop = 0; hop < 30; hop++) {
                chain = chain.thenApplyAsync(hops -> hops + 1, pool);
            }

            rig.engines.drain(Duration.ofMinutes(5));

            assertThat(chain.get()).isEqualTo(30);
        }
    }
}
