package dev.pools.engine;

import static dev.pools.Outcome.REJECTED;
import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Pool;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskRejectedException;

/**
 * Uses every kind of pool in every way while memory may run out. Once memory is back, it checks that each task has an
 * outcome and that everything still works. A call that throws is the submitter's to handle, but its task must never run.
 */
public final class OutageScenario implements Consumer<Runnable> {

    private static final int MOST_TASKS = 200;

    private final Rig rig = new Rig();
    private final CountDownLatch gate = new CountDownLatch(1);
    private final AtomicIntegerArray runs = new AtomicIntegerArray(MOST_TASKS);
    private final boolean[] accepted = new boolean[MOST_TASKS];
    private final @Nullable Future<?>[] futures = new Future<?>[MOST_TASKS];
    private final AtomicInteger ticks = new AtomicInteger();
    private int submitted;

    private final List<Pool> pools = new ArrayList<>();
    private final Pool timed;
    private final ScheduledPool timer;
    private final Future<?> periodic;

    public OutageScenario() {
        rig.context = () -> Runnable::run;
        String common = "log-failures=none rejection-policy=discard-oldest ";
        pools.add(rig.any(common + "core-size=2 queue-capacity=6"));
        rig.context = null;
        pools.add(rig.any(common + "type=cached max-size=3"));
        pools.add(rig.any(common + "core-size=2 queue-capacity=9 fair=true max-share=0.5 deadline=1m"));
        pools.add(rig.any(common + "type=virtual max-size=2 queue-capacity=6"));
        timed = rig.any(common + "core-size=2 queue-timeout=2ms run-timeout=8ms");
        timer = (ScheduledPool) rig.any(common + "type=scheduled core-size=2");
        periodic = timer.scheduleWithFixedDelay(ticks::incrementAndGet, 0, 1, MILLISECONDS);
    }

    /** Uses the pools, has memory come back, and checks them. */
    @Override
    public void accept(Runnable endOutage) {
        try {
            use();
            endOutage.run();
            check();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }

    void use() {
        for (int index = 0; index < pools.size(); index++) {
            use(pools.get(index));
        }
        submit(task -> timed.submit(then(task, rig::hold)));
        submit(task -> CompletableFuture.runAsync(then(task, rig::hold), timed));
        submit(timed::submit);
        submit(timed::submitCompletable);
        submit(task -> timer.schedule(task, 1, MILLISECONDS));
        submit(task -> timer.schedule(task, 1, HOURS));
        cancelLast();
        gate.countDown();
        long end = System.nanoTime() + MILLISECONDS.toNanos(200);
        while (System.nanoTime() < end && !allFuturesAreDone()) {
            LockSupport.parkNanos(500_000);
        }
    }

    private void use(Pool pool) {
        submit(task -> pool.ordered("key").submit(then(task, () -> Rig.waitFor(gate))));
        submit(task -> CompletableFuture.runAsync(then(task, () -> Rig.waitFor(gate)), pool.forTenant("a")));
        submit(pool::submitCompletable);
        submit(task -> CompletableFuture.runAsync(task, pool));
        submit(task -> pool.ordered("key").submit(task));
        cancelLast();
        submit(task -> pool.ordered("key").forTenant("b").submitCompletable(task));
        submit(task -> pool.named("failing").submit(then(task, OutageScenario::fail)));
        submit(task -> CompletableFuture.runAsync(then(task, OutageScenario::fail), pool));
        submit(task -> new ExecutorCompletionService<Integer>(pool).submit(task, 1));
        submit(task -> {
            pool.ordered("key").execute(task);
            return null;
        });
        submit(task -> pool.ordered("other").submitCompletable(task));
    }

    private static Runnable then(Runnable first, Runnable second) {
        return () -> {
            first.run();
            second.run();
        };
    }

    private static void fail() {
        throw new IllegalStateException("expected");
    }

    private void submit(Function<Runnable, @Nullable Future<?>> submission) {
        int number = submitted++;
        try {
            futures[number] = submission.apply(() -> runs.incrementAndGet(number));
            accepted[number] = true;
        } catch (OutOfMemoryError | TaskRejectedException told) {
            accepted[number] = false;
        }
    }

    private void cancelLast() {
        try {
            if (futures[submitted - 1] != null) {
                futures[submitted - 1].cancel(false);
            }
        } catch (OutOfMemoryError told) {
            // The future has been cancelled before anything is allocated.
        }
    }

    private boolean allFuturesAreDone() {
        return Stream.of(futures).allMatch(future -> future == null || future.isDone());
    }

    void check() throws Exception {
        eventually().atMost(10, SECONDS).alias("every future has ended").until(this::allFuturesAreDone);
        int before = ticks.get();
        eventually().atMost(10, SECONDS).alias("the periodic task goes on").until(() -> ticks.get() > before + 1);
        periodic.cancel(false);
        assertThat(timer.schedule(() -> "ran", 1, MILLISECONDS).get(10, SECONDS))
                .isEqualTo("ran");
        assertThat(failureOf(timed.submit(rig::hold))).isInstanceOf(TimeoutException.class);
        for (Pool pool : pools) {
            eventually()
                    .atMost(10, SECONDS)
                    .alias(pool + " is idle")
                    .until(() -> pool.stats().queueSize() + pool.stats().activeCount() == 0);
            assertThat(pool.ordered("key").forTenant("a").submit(() -> "ran").get(10, SECONDS))
                    .isEqualTo("ran");
        }
        rig.close();

        long counted = Stream.concat(pools.stream(), Stream.of(timed, timer))
                .map(pool -> pool.stats().tasks())
                .mapToLong(tasks -> tasks.ended() - tasks.count(REJECTED))
                .sum();
        long expected =
                IntStream.range(0, submitted).filter(number -> accepted[number]).count() + pools.size() + 2;
        // The periodic task's last run, or its wait for the next, is the one that was cancelled.
        assertThat(counted - ticks.get()).as("outcomes").isBetween(expected, expected + 1);
        for (int number = 0; number < submitted; number++) {
            boolean succeeded = futures[number] != null && Rig.succeeded(futures[number]);
            assertThat(runs.get(number))
                    .as("runs of task %d", number)
                    .isBetween(succeeded ? 1 : 0, accepted[number] ? 1 : 0);
        }
    }
}
