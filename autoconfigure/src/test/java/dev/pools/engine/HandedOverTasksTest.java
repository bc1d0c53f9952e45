package dev.pools.engine;

import static dev.pools.Outcome.CANCELLED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.core.task.TaskRejectedException;

/** Whoever takes a task owns its future, as in the JDK, and a future never fails for a task that the pool then runs. */
@Timeout(60)
class HandedOverTasksTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private StandardPool busy(String properties) {
        return rig.busyPool("block-timeout=1ms " + properties);
    }

    @Test
    void aTaskThatAHandlerKeepsHasItsResultHoweverLateItRuns() throws Exception {
        List<Runnable> kept = new ArrayList<>();
        rig.handler = (task, _) -> kept.add(task);
        StandardPool pool = busy("queue-capacity=0");
        CompletionService<Integer> completions = new ExecutorCompletionService<>(pool);

        List<Future<Integer>> futures = List.of(
                pool.submit(() -> 1),
                pool.submitCompletable(() -> 1),
                CompletableFuture.supplyAsync(() -> 1, pool),
                completions.submit(() -> 1));

        assertThat(completions.poll(50, MILLISECONDS)).isNull();
        assertThat(futures).noneMatch(Future::isDone);
        kept.forEach(Runnable::run);
        assertThat(futures).allSatisfy(future -> assertThat(future.get()).isEqualTo(1));
        assertThat(completions.poll()).isSameAs(futures.get(3));
        assertThat(completions.poll()).isNull();
        assertOutcomes(pool, Map.of(REJECTED, 4));
    }

    @Test
    void aTaskThatAHandlerPutsBackCountsOnceAndKeepsItsName() throws Exception {
        rig.handler = (task, executor) -> {
            try {
                while (!executor.getQueue().offer(task, 1, MILLISECONDS)) {
                    rig.release();
                }
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        };
        AtomicInteger decorations = new AtomicInteger();
        rig.decorator = task -> {
            decorations.incrementAndGet();
            return task;
        };
        StandardPool pool = busy("queue-capacity=1");
        CompletionService<Integer> completions = new ExecutorCompletionService<>(pool);

        for (int i = 0; i < 50; i++) {
            completions.submit(() -> 1);
            pool.named("plain").execute(() -> {});
        }

        for (int i = 0; i < 50; i++) {
            assertThat(completions.take().get()).isEqualTo(1);
        }
        assertOutcomes(pool, Map.of(SUCCEEDED, 101));
        assertThat(decorations).hasValue(101);
        assertThat(Rig.byName(pool).get("plain").count(SUCCEEDED)).isEqualTo(50);
    }

    @Test
    void aHandlerThatSubmitsAgainCountsTheTaskOnce() throws Exception {
        rig.handler = new ThreadPoolExecutor.DiscardOldestPolicy() {};
        StandardPool pool = busy("queue-capacity=1");
        pool.execute(() -> {});

        Future<String> newest = pool.submit(() -> "ran");
        rig.release();

        assertThat(newest.get()).isEqualTo("ran");
        assertOutcomes(pool, Map.of(SUCCEEDED, 2, CANCELLED, 1));
    }

    @Test
    void aTaskThatShutdownNowReturnedDoesNotThrowAtWhoeverRunsIt() {
        StandardPool pool = busy("queue-capacity=3");
        AtomicInteger runs = new AtomicInteger();
        Runnable failing = () -> {
            throw new IllegalStateException("run " + runs.incrementAndGet());
        };
        pool.submit(failing);
        pool.submitCompletable(failing);
        CompletableFuture.runAsync(failing, pool);

        pool.shutdownNow().forEach(Runnable::run);

        assertThat(runs).hasValue(3);
    }

    @Test
    void shutdownNowIsNotHeldUpByACallbackThatWaitsForALaterFuture() {
        StandardPool pool = busy("queue-capacity=2");
        CompletableFuture<Integer> first = CompletableFuture.supplyAsync(() -> 1, pool);
        CompletableFuture<Integer> second = CompletableFuture.supplyAsync(() -> 2, pool);
        CompletableFuture<Integer> recovered = first.exceptionally(_ -> second.join());

        assertThat(pool.shutdownNow()).hasSize(2);

        assertThat(failureOf(recovered)).isInstanceOf(TaskRejectedException.class);
    }

    @Test
    void aStageThatTimedOutDoesNotRunWhileItsFallbackDoes() throws Exception {
        StandardPool pool = busy("queue-capacity=2");
        AtomicInteger runs = new AtomicInteger();
        CompletableFuture<Integer> stage = pool.submitCompletable(runs::incrementAndGet);
        Future<?> behind = pool.submit(() -> {});
        CompletableFuture<Boolean> fallback = stage.handle((_, _) -> {
            rig.release();
            return Rig.succeeded(behind);
        });

        stage.completeExceptionally(new TimeoutException());

        assertThat(fallback.get()).isTrue();
        assertThat(runs).hasValue(0);
    }

    @Test
    void aCancelThatRacesShutdownNowLeavesEachFutureInItsCompletionServiceOnce() throws Exception {
        for (int round = 0; round < 100; round++) {
            StandardPool pool = busy("queue-capacity=50");
            CompletionService<Integer> completions = new ExecutorCompletionService<>(pool);
            List<Future<Integer>> futures = IntStream.range(0, 50)
                    .mapToObj(i -> completions.submit(() -> i))
                    .toList();
            Thread canceller = new Thread(() -> futures.forEach(future -> future.cancel(false)));

            canceller.start();
            pool.shutdownNow();
            canceller.join();

            List<Future<Integer>> taken = new ArrayList<>();
            while (taken.size() < 50) {
                taken.add(completions.take());
            }
            assertThat(taken).containsExactlyInAnyOrderElementsOf(futures);
            assertThat(completions.poll()).isNull();
        }
    }
}
