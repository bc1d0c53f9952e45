package dev.pools.history;

import dev.pools.PoolStats;
import dev.pools.TaskStats;

/**
 * How full a pool is at one tick, or the most that it was at any of several.
 *
 * @param max the most threads that it may have, which an adaptive pool moves
 * @param oldestWaiting in seconds, like {@code oldestRunning}; zero for an adopted pool
 */
public record Levels(int busy, int threads, int max, int queued, float oldestWaiting, float oldestRunning) {

    static final Levels NONE = new Levels(0, 0, 0, 0, 0, 0);

    static Levels of(PoolStats stats) {
        TaskStats tasks = stats.tasks();
        return new Levels(
                stats.activeCount(),
                stats.poolSize(),
                stats.maximumPoolSize(),
                stats.queueSize(),
                tasks == null ? 0 : tasks.oldestWaiting().toMillis() / 1000f,
                tasks == null ? 0 : tasks.oldestRunning().toMillis() / 1000f);
    }

    /** Returns the higher of each. */
    public Levels peak(Levels other) {
        return new Levels(
                Math.max(busy, other.busy),
                Math.max(threads, other.threads),
                Math.max(max, other.max),
                Math.max(queued, other.queued),
                Math.max(oldestWaiting, other.oldestWaiting),
                Math.max(oldestRunning, other.oldestRunning));
    }
}
