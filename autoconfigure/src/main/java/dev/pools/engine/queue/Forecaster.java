package dev.pools.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.pools.engine.queue.Group.Entry;
import org.jspecify.annotations.Nullable;

/** Predicts how long a new task would wait, and judges whether that is worth it. Not thread-safe. */
final class Forecaster {

    /** An interval is long enough for this many tasks, so that chance alone seldom overloads two in a row. */
    private static final int TASKS_PER_INTERVAL = 32;

    private static final int SMOOTHING = 16;

    private final Groups groups;
    private final WorkByRank work = new WorkByRank();
    private final RunningTasks running = new RunningTasks();
    private final OverloadDetector overload = new OverloadDetector();
    private final WaitLimit limit = new WaitLimit();

    private int queued;
    private long meanNanos;

    private boolean begun;
    private long intervalStart;
    private long lastIntervalNanos;

    Forecaster(Groups groups) {
        this.groups = groups;
    }

    /** Returns the mean run time of recent tasks, and at least 1. */
    long meanNanos() {
        return Math.max(1, meanNanos);
    }

    /** Returns the sum for a task that is about to be {@link #queued}. This is the step that may allocate. */
    WorkByRank.Sum sumFor(int rank) {
        return work.of(rank);
    }

    void queued(Entry entry, WorkByRank.Sum sum) {
        entry.sum = sum;
        sum.nanos += entry.nanos;
        queued++;
    }

    void dequeued(Entry entry) {
        requireNonNull(entry.sum).nanos -= entry.nanos;
        entry.sum = null;
        queued--;
    }

    void started(Entry entry) {
        running.started(entry);
    }

    void ended(Entry entry, long runNanos, long now) {
        observeIdleThreads(now);
        running.ended(entry);
        if (runNanos > 0) {
            // One task that hung says little about the next.
            meanNanos = meanNanos == 0
                    ? runNanos
                    : meanNanos + (Math.min(runNanos, 2 * SMOOTHING * meanNanos) - meanNanos) / SMOOTHING;
        }
    }

    private void observeIdleThreads(long now) {
        if (overload.isOverloaded()) {
            limit.observe(Math.max(0, groups.shares.threadsNotKeptFree() - running.count() - queued), now);
        }
    }

    /** Notes the work that a task offers, whatever becomes of it. */
    void offered(int rank, long nanos, long deadlineNanos, long now) {
        observeIdleThreads(now);
        long elapsed = now - intervalStart;
        if (overload.isOverloaded()) {
            overload.recoverAfter(interval(deadlineNanos), now);
        }
        if (!begun) {
            begun = true;
            intervalStart = now;
            overload.offered(rank, 0, true, now);
        } else if (elapsed >= deadlineNanos && elapsed >= interval(deadlineNanos)) {
            endInterval(elapsed, deadlineNanos, now);
        }
        overload.offered(rank, nanos, queued == 0, now);
    }

    private long interval(long deadlineNanos) {
        return Math.max(deadlineNanos, TASKS_PER_INTERVAL * meanNanos / groups.shares.threads());
    }

    private void endInterval(long elapsed, long deadlineNanos, long now) {
        intervalStart = now;
        lastIntervalNanos = elapsed;
        running.nextInterval();
        int threads = movingThreads(deadlineNanos);
        double capacity = (double) elapsed * threads;
        if (overload.isOverloaded()) {
            limit.adjust(capacity, meanNanos / threads, deadlineNanos);
        } else {
            limit.reset(meanNanos / threads, now);
        }
        overload.endInterval(capacity, now);
    }

    /** Leaves out the threads whose tasks have run for about as long as this deadline, or longer. */
    private int movingThreads(long deadlineNanos) {
        int stalled = deadlineNanos / 2 <= lastIntervalNanos ? running.stalled() : 0;
        return Math.max(1, groups.shares.threads() - stalled);
    }

    /**
     * Judges a task that would join the queue now.
     *
     * @param leftNanos what is left of its deadline
     * @param capacity that of the queue, whose last quarter is kept for the highest rank
     */
    Forecast judge(
            @Nullable Group group, int rank, long own, long deadlineNanos, long leftNanos, int capacity, long now) {
        long wait = predictWait(group, rank, own, movingThreads(deadlineNanos));
        if (wait == 0) {
            return Forecast.IN_TIME;
        }
        boolean late = wait + own > leftNanos;
        if (late
                || (queued >= capacity - capacity / 4 && capacity > 0 && overload.isOutranked(rank))
                || (overload.isOverloadedFor(rank, deadlineNanos, now)
                        && wait > limit.nanos()
                        && work.atOrAbove(rank) > 0
                        && !isBystander(group))) {
            overload.refused(rank, late, now);
            if (group != null) {
                group.refused = true;
            }
            return late ? Forecast.TOO_LATE : Forecast.STANDING_QUEUE;
        }
        return Forecast.IN_TIME;
    }

    /** A light group is not the cause of an overload if others hold more, and few groups are waiting. */
    private boolean isBystander(@Nullable Group group) {
        ThreadShares shares = groups.shares;
        if (!shares.apply()
                || (group != null && group.heavy)
                || groups.waitingCount() > Math.max(2, shares.threads() / 2)) {
            return false;
        }
        int held = group == null ? 0 : group.running + group.queued;
        return shares.hasHeavyGroup() || (held + 1.5) * groups.count() < running.count() + queued;
    }

    /** The work ahead, and the task that has to end for this one to start, are spread over the threads that move. */
    private long predictWait(@Nullable Group group, int rank, long own, int movingThreads) {
        int free = groups.shares.threads() - running.count();
        boolean mayStart = group == null || groups.mayStart(group);
        if (mayStart && queued < free) {
            return 0;
        }
        long ahead = work.atOrAbove(rank);
        long ownAhead = Math.min(ahead, group == null ? 0 : group.queuedNanos);
        if (groups.shares.apply()) {
            // Each other group of this rank gets as much done meanwhile as this one, or is held at its cap.
            double shared = (double) (ownAhead + own) * groups.waitingCount();
            ahead = (long) Math.min((double) ahead, work.atOrAbove(rank + 1L) + shared);
        }
        long wait = (ahead + (1 - free) * meanNanos()) / movingThreads;
        if (group != null && !mayStart) {
            wait = Math.max(wait, (ownAhead + own) / Math.max(1, group.running));
        }
        return Math.max(0, wait);
    }
}
