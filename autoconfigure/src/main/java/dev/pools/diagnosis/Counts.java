package dev.pools.diagnosis;

import static java.util.Objects.requireNonNullElse;

import dev.pools.Outcome;
import dev.pools.PoolStats;
import dev.pools.TaskStats;
import dev.pools.history.TaskCounts;

/**
 * A pool's running totals at one tick, or the difference between two ticks.
 *
 * @param seconds the time of the tick, or the time between the two
 * @param arrived tasks that wanted a thread; not known of an adopted pool
 * @param finished tasks that ran on a worker, however they ended
 */
record Counts(
        double seconds,
        long arrived,
        long finished,
        double runSeconds,
        long succeeded,
        long failed,
        long rejected,
        long discarded,
        long expired,
        long callerRan) {
    /** Where tasks are fewer, one more or less would swing a verdict. */
    static final int ENOUGH_TASKS = 10;

    /** A shorter load cannot be told from a burst. */
    static final double ENOUGH_SECONDS = 2.5;

    /** The share of the finished tasks below which arrivals are clearly fewer. */
    private static final double CATCHING_UP = 0.9;

    static Counts of(double seconds, PoolStats stats) {
        TaskStats tasks = stats.tasks();
        if (tasks == null) {
            return new Counts(seconds, 0, requireNonNullElse(stats.completedTaskCount(), 0L), 0, 0, 0, 0, 0, 0, 0);
        }
        return new Counts(
                seconds,
                TaskCounts.of(stats, tasks).arrived(),
                tasks.runTime().count(),
                tasks.runTime().totalSeconds(),
                tasks.count(Outcome.SUCCEEDED),
                tasks.count(Outcome.FAILED),
                tasks.count(Outcome.REJECTED),
                tasks.count(Outcome.DISCARDED),
                tasks.count(Outcome.EXPIRED),
                tasks.count(Outcome.CALLER_RAN));
    }

    static Counts none(double seconds) {
        return new Counts(seconds, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    Counts since(Counts earlier) {
        return new Counts(
                seconds - earlier.seconds,
                Math.max(0, arrived - earlier.arrived),
                finished - earlier.finished,
                runSeconds - earlier.runSeconds,
                succeeded - earlier.succeeded,
                failed - earlier.failed,
                rejected - earlier.rejected,
                discarded - earlier.discarded,
                expired - earlier.expired,
                callerRan - earlier.callerRan);
    }

    /** Returns how many tasks never ran for want of a thread. */
    long lost() {
        return rejected + discarded + expired;
    }

    double arrivalsPerSecond() {
        return seconds == 0 ? 0 : arrived / seconds;
    }

    double meanRunSeconds() {
        return runSeconds / Math.max(1, finished);
    }

    boolean isEnoughToSizeBy() {
        return finished >= ENOUGH_TASKS && seconds >= ENOUGH_SECONDS;
    }

    boolean isCatchingUp() {
        return finished >= ENOUGH_TASKS && arrived < CATCHING_UP * finished;
    }
}
