package dev.pools.engine.task;

import static java.util.Objects.requireNonNullElse;

import dev.pools.Outcome;
import dev.pools.engine.queue.Node;
import dev.pools.engine.stats.NameCounters;
import org.jspecify.annotations.Nullable;

/** One submission, from the call that made it to its outcome. */
public final class Job extends Node implements Runnable {

    /** What the submitter handed in, and sees in the queue. */
    public final Runnable task;

    public final NameCounters name;
    public final TaskOptions options;
    public final @Nullable TaskFuture future;

    /** The task inside its decorators. */
    private final Runnable body;

    /** What a Java agent put around this job, or else the job itself; null until {@link AgentHook} has seen it. */
    @Nullable
    Runnable entry;

    /** The thread that may be waiting for the future. */
    public @Nullable Thread submitter;

    /** Null until it has been counted. */
    public @Nullable Outcome outcome;

    /** Whether it was let in only to measure a name that seems too slow for its deadline. */
    public boolean probe;

    public Job(Runnable task, Runnable body, NameCounters name, TaskOptions options, @Nullable TaskFuture future) {
        this.task = task;
        this.body = body;
        this.name = name;
        this.options = options;
        this.future = future;
    }

    /** Runs the task inside all that agents, context propagation and decorators have put around it. */
    public void start() {
        Runnable outermost = entry;
        if (outermost == null || outermost == this) {
            run();
        } else {
            outermost.run();
        }
    }

    /** Agents instrument this method, or call it from their wrapper. The pool calls {@link #start}. */
    @Override
    public void run() {
        if (future == null && options.context() == null) {
            body.run();
        } else if (options.context() == null) {
            runBody();
        } else {
            options.context().execute(this::runBody);
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private void runBody() {
        try {
            body.run();
        } catch (Throwable failure) {
            if (future != null) {
                future.finish(failure);
            }
            throw failure;
        }
        if (body != task && future instanceof PoolFuture<?> own && !own.isDone() && !isPeriodic()) {
            own.finish(new IllegalStateException("A TaskDecorator returned without running the task"));
        }
    }

    /** Fails the future, or cancels it if there is no cause. Its callbacks run in the submitter's context. */
    public void finish(@Nullable Throwable cause) {
        TaskFuture pending = future;
        if (pending != null && options.context() != null && pending.hasCallbacks()) {
            options.context().execute(() -> pending.finish(cause));
        } else if (pending != null) {
            pending.finish(cause);
        }
    }

    /** Returns whether dropping it would leave no future pending, and end no series of runs. */
    public boolean canDrop() {
        return future == null || (future.canFinish() && !isRecurring());
    }

    /** Returns whether the application's code may go on running on the worker once the future has ended. */
    @SuppressWarnings("ReferenceEquality")
    public boolean mayOutlastFuture() {
        return body != task || (future != null && future.hasCallbacks());
    }

    /** Returns its schedule, if it was given a delay. */
    public @Nullable ScheduledTask<?> schedule() {
        return future instanceof ScheduledTask<?> scheduled ? scheduled : null;
    }

    /** Returns whether it is periodic, or one run of one of Spring's triggers. */
    public boolean isRecurring() {
        return future instanceof ScheduledTask<?> scheduled && scheduled.isRecurring();
    }

    public boolean isPeriodic() {
        return future instanceof ScheduledTask<?> scheduled && scheduled.isPeriodic();
    }

    /** Returns whether running it anywhere but from its place would break its order or its delay. */
    public boolean isBoundToQueue() {
        return options.key() != null || future instanceof ScheduledTask;
    }

    /** Returns how long such tasks have lately taken; zero if that is not known. */
    public long expectedNanos() {
        return name.estimate().nanos(options.tenant());
    }

    public int rank() {
        Integer rank = options.rank();
        return rank == null ? 0 : rank;
    }

    /** Returns its tenant or, if it has none, its name. */
    public String group() {
        return requireNonNullElse(options.tenant(), name.name());
    }
}
