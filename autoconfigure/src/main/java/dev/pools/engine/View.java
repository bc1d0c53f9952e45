package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.PoolView;
import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.task.CompletableTask;
import dev.pools.engine.task.PoolFuture;
import dev.pools.engine.task.TaskNames;
import dev.pools.engine.task.TaskOptions;
import java.time.Duration;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;

/** Submits to a pool with some options. The pool's own submit methods go through the view that has none. */
record View(Intake intake, TaskOptions options) implements PoolView {

    /** About a year, so that no sum of times overflows. */
    private static final long LONGEST_DEADLINE_NANOS = 1L << 55;

    @Override
    public PoolView named(String name) {
        if (name.isBlank()) {
            throw new IllegalArgumentException("A task's name cannot be blank");
        }
        return new View(intake, options.withName(intake.named(name)));
    }

    @Override
    public PoolView forTenant(Object tenant) {
        String text = requireNonNull(tenant, "tenant").toString();
        return new View(intake, options.withTenant(text.isEmpty() ? null : TaskNames.printable(text)));
    }

    @Override
    public PoolView within(Duration deadline) {
        long nanos = Math.clamp(NANOSECONDS.convert(deadline), 0L, LONGEST_DEADLINE_NANOS);
        intake.sortForViews();
        return new View(intake, options.withDeadline(nanos));
    }

    @Override
    public PoolView withPriority(int priority) {
        if (intake.isStrictlyOrdered()) {
            throw new IllegalStateException(
                    "A priority would break the strict order of a single pool: use type standard");
        }
        intake.sortForViews();
        return new View(intake, options.withRank(priority));
    }

    @Override
    public PoolView ordered(Object key) {
        requireNonNull(key, "key");
        return intake.isStrictlyOrdered() ? this : new View(intake, options.withKey(new KeyedTasks.Key(key)));
    }

    @Override
    public void execute(Runnable task) {
        intake.execute(task, options);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return submit(Executors.callable(task), task);
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return submit(task, task);
    }

    /** The source is the submitter's own task, from which the callable was made. */
    <T> Future<T> submit(Callable<T> callable, Object source) {
        return started(new PoolFuture<>(callable, source, intake.resultSpin));
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return started(new CompletableTask<Void>(Executors.callable(task, null), task, intake.resultSpin))
                .stage();
    }

    @Override
    public <T> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return started(new CompletableTask<>(task, task, intake.resultSpin)).stage();
    }

    <F extends Runnable> F started(F future) {
        execute(future);
        return future;
    }

    @Override
    public String toString() {
        return "A view of " + intake.executor;
    }
}
