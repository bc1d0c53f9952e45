package dev.pools;

import java.time.Duration;
import java.util.List;
import java.util.Map;

/**
 * What became of a pool's tasks since it started, and how long they took.
 *
 * @param outcomes a count for every outcome
 * @param waitTime from submission, or from the time a scheduled task fell due, to the start on a worker
 * @param runTime from start to end on a worker
 * @param readyCount queued tasks that wait only for a worker, not for their time or for a task with the same key
 * @param oldestWaiting how long the oldest of those has waited; zero if there is none
 * @param oldestRunning how long the oldest running task has run; zero if there is none
 * @param queuePeak the most tasks queued at once in the last one to two minutes
 * @param activePeak the most tasks running at once in the same time
 * @param byName the same tasks by name, in no particular order
 * @param byTenant those of them that have a tenant, by tenant
 * @param recentFailures one entry for each of the latest pairs of name and exception type, the newest first
 */
public record TaskStats(
        Map<Outcome, Long> outcomes,
        Timing waitTime,
        Timing runTime,
        int readyCount,
        Duration oldestWaiting,
        Duration oldestRunning,
        int queuePeak,
        int activePeak,
        List<TaskGroupStats> byName,
        List<TaskGroupStats> byTenant,
        List<TaskFailure> recentFailures) {

    /** Returns how many submissions ended this way. */
    public long count(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }

    /** Returns how many submissions have ended, in any way. */
    public long ended() {
        return outcomes.values().stream().mapToLong(Long::longValue).sum();
    }
}
