package dev.pools.history;

import dev.pools.Outcome;
import dev.pools.PoolStats;
import dev.pools.TaskStats;

/**
 * The work that a pool has been offered.
 *
 * @param arrived tasks that wanted a thread, whether or not they got one
 * @param ran those that have ended on a worker
 * @param turnedAway those that the pool had no room or no time for
 * @param runSeconds the run time of those that have ended
 */
public record TaskCounts(long arrived, long ran, long turnedAway, double runSeconds) {

    public static TaskCounts of(PoolStats stats, TaskStats tasks) {
        long ran = tasks.runTime().count();
        long turnedAway = tasks.count(Outcome.REJECTED)
                + tasks.count(Outcome.DISCARDED)
                + tasks.count(Outcome.EXPIRED)
                + tasks.count(Outcome.CALLER_RAN);
        long arrived = ran + turnedAway + stats.activeCount() + tasks.readyCount();
        return new TaskCounts(arrived, ran, turnedAway, tasks.runTime().totalSeconds());
    }
}
