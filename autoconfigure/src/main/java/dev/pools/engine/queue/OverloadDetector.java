package dev.pools.engine.queue;

/**
 * Tells a standing queue from a burst, as CoDel does. A burst is worth queueing, because the queue is gone soon after. A
 * queue that stays adds its wait to every task and serves no more of them, so it should be kept short.
 *
 * <p>A rank is overloaded once it and those above it have offered more work than the threads can do for two intervals in
 * a row, in the second of which the queue was never empty. It stays so until nothing has been refused for an interval,
 * since the short queue that follows is empty now and then. Not thread-safe.
 */
final class OverloadDetector {

    /** An interval is long enough for this many tasks, so that chance alone seldom overloads two in a row. */
    private static final int TASKS_PER_INTERVAL = 32;

    /** An overload goes on until the work offered falls below this share of what the threads can do. */
    private static final double RECOVERED = 0.9;

    private final WorkByRank offered = new WorkByRank();
    private boolean begun;
    private long intervalStart;
    private boolean wasEmpty;
    private long refusedAt;

    /** The highest rank that offered too much in the last interval. */
    private long excessive = WorkByRank.NO_RANK;

    private long overloaded = WorkByRank.NO_RANK;

    /** Ends the interval if its time is up. */
    void advance(long now, long deadlineNanos, long meanNanos, int threads) {
        long interval = Math.max(deadlineNanos, TASKS_PER_INTERVAL * meanNanos / threads);
        if (now - refusedAt > interval) {
            overloaded = WorkByRank.NO_RANK;
        }
        if (begun && now - intervalStart < interval) {
            return;
        }
        double capacity = (double) (now - intervalStart) * threads;
        long before = excessive;
        excessive = offered.firstBeyond(capacity);
        if (overloaded != WorkByRank.NO_RANK) {
            overloaded = offered.firstBeyond(RECOVERED * capacity);
        } else if (!wasEmpty) {
            overloaded = Math.min(before, excessive);
            refusedAt = now;
        }
        offered.clear();
        begun = true;
        intervalStart = now;
        wasEmpty = false;
    }

    void offered(int rank, long nanos, boolean queueIsEmpty) {
        offered.of(rank).nanos += nanos;
        wasEmpty |= queueIsEmpty;
    }

    boolean isOverloaded(int rank) {
        return rank <= overloaded;
    }

    void refused(long now) {
        refusedAt = now;
    }
}
