package dev.pools.history;

import static java.util.Objects.requireNonNullElse;

import dev.pools.Outcome;
import dev.pools.PoolStats;
import dev.pools.TaskStats;

/**
 * A pool's running totals at one tick, or the difference between two ticks. Of an adopted pool, only {@code finished}
 * is known.
 *
 * @param seconds the time of the tick, or the time between the two
 * @param arrived tasks that wanted a thread
 * @param started tasks that got one, after waiting {@code waitSeconds} in sum
 * @param finished tasks that ran on a worker, however they ended, for {@code runSeconds} in sum
 */
public record Counts(
        double seconds,
        long arrived,
        long started,
        double waitSeconds,
        long finished,
        double runSeconds,
        long succeeded,
        long failed,
        long rejected,
        long discarded,
        long expired,
        long callerRan) {

    static Counts of(double seconds, PoolStats stats) {
        TaskStats tasks = stats.tasks();
        if (tasks == null) {
            long finished = requireNonNullElse(stats.completedTaskCount(), 0L);
            return new Counts(seconds, 0, 0, 0, finished, 0, 0, 0, 0, 0, 0, 0);
        }
        return new Counts(
                seconds,
                TaskCounts.of(stats, tasks).arrived(),
                tasks.waitTime().count(),
                tasks.waitTime().totalSeconds(),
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
        return new Counts(seconds, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    /** Returns the same totals at another time. */
    Counts at(double time) {
        return since(none(seconds - time));
    }

    /** Returns what was added after an earlier reading. */
    public Counts since(Counts earlier) {
        return new Counts(
                seconds - earlier.seconds,
                // A task that is cancelled in the queue takes its arrival back.
                Math.max(0, arrived - earlier.arrived),
                started - earlier.started,
                waitSeconds - earlier.waitSeconds,
                // An adopted pool may start to count afresh.
                Math.max(0, finished - earlier.finished),
                runSeconds - earlier.runSeconds,
                succeeded - earlier.succeeded,
                failed - earlier.failed,
                rejected - earlier.rejected,
                discarded - earlier.discarded,
                expired - earlier.expired,
                callerRan - earlier.callerRan);
    }

    /** Returns how many tasks never ran for want of a thread. */
    public long lost() {
        return rejected + discarded + expired;
    }

    /** Returns whether no task came, started or ended. */
    public boolean isEmpty() {
        return arrived + started + finished + failed + lost() + callerRan == 0;
    }

    public double arrivalsPerSecond() {
        return seconds == 0 ? 0 : arrived / seconds;
    }

    public double finishedPerSecond() {
        return seconds == 0 ? 0 : finished / seconds;
    }

    public double meanRunSeconds() {
        return runSeconds / Math.max(1, finished);
    }
}
