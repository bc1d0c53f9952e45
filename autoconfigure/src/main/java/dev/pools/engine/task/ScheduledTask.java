package dev.pools.engine.task;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.engine.waiting.Spin;
import java.util.concurrent.Callable;
import java.util.concurrent.Delayed;
import java.util.concurrent.RunnableScheduledFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.TimeUnit;
import java.util.function.LongUnaryOperator;
import org.jspecify.annotations.Nullable;

/** A task that runs after a delay, once or again and again. */
public final class ScheduledTask<T> extends PoolFuture<T> implements RunnableScheduledFuture<T> {

    /** About 73 years: differences between due times must not overflow. */
    private static final long MAX_DELAY_NANOS = Long.MAX_VALUE / 4;

    /** From the time a run was due to the time the next one is; null for a task that runs once. */
    private final @Nullable LongUnaryOperator repeat;

    /** A run of one of Spring's triggers is a task of its own, which schedules the next. */
    private final boolean trigger;

    private final Class<?> sourceType;
    private volatile boolean scheduledByItself;
    private volatile long dueAt;

    public ScheduledTask(
            Callable<T> callable, Object source, Spin spin, long delayNanos, @Nullable LongUnaryOperator repeat) {
        super(callable, source, spin);
        this.repeat = repeat;
        this.trigger = source instanceof ScheduledFuture;
        this.sourceType = source.getClass();
        this.dueAt = after(System.nanoTime(), delayNanos);
    }

    /** Adds a delay to a time, such that the sum can be compared with any other. */
    public static long after(long time, long delayNanos) {
        return time + Math.clamp(delayNanos, 0L, MAX_DELAY_NANOS);
    }

    public long dueAt() {
        return dueAt;
    }

    @Override
    public boolean isPeriodic() {
        return repeat != null;
    }

    boolean isRecurring() {
        return repeat != null || trigger;
    }

    /** Notes which task scheduled this one. */
    public void setParent(ScheduledTask<?> parent) {
        scheduledByItself = parent.sourceType == sourceType;
    }

    /** Returns whether each run leads to another, so that a shutdown would wait for it in vain. */
    public boolean repeats() {
        return isRecurring() || scheduledByItself;
    }

    @Override
    public void run() {
        if (repeat == null) {
            super.run();
        } else if (!runIfAbandoned()) {
            runAndReset();
        }
    }

    /** Moves a periodic task on from the run that was due at this time, and returns when the next is. */
    public long advanceFrom(long lastDueAt) {
        dueAt = requireNonNull(repeat).applyAsLong(lastDueAt);
        return dueAt;
    }

    @Override
    public long getDelay(TimeUnit unit) {
        return unit.convert(dueAt - System.nanoTime(), NANOSECONDS);
    }

    @Override
    public int compareTo(Delayed other) {
        return other instanceof ScheduledTask<?> task
                ? Long.signum(dueAt - task.dueAt)
                : Long.compare(getDelay(NANOSECONDS), other.getDelay(NANOSECONDS));
    }
}
