package dev.pools.engine.queue;

/**
 * The longest wait that an overloaded pool accepts: the shortest that still keeps its threads busy. That is a task or two
 * when arrivals are even, and much more when they come in batches, so it is found by feedback. Not thread-safe.
 */
final class WaitLimit {

    /** The share of the threads' time that may go unused for the sake of a short queue. */
    private static final double IDLE_TARGET = 0.007;

    /** With no idle time at all, the limit falls by this share in each interval. */
    private static final double GAIN = 0.07;

    private static final double MOST_GROWTH = 2;

    /** The first limit, in places of the queue. */
    private static final int FIRST_PLACES = 4;

    /** A shorter wait cannot be told from the delays of the system's scheduler. */
    private static final long SHORTEST_NANOS = 500_000;

    private long nanos;
    private double idleNanos;
    private long observedAt;

    /** Starts afresh, given the mean time between two tasks' ends. */
    void reset(long placeNanos, long now) {
        nanos = Math.max(SHORTEST_NANOS, FIRST_PLACES * placeNanos);
        idleNanos = 0;
        observedAt = now;
    }

    /** Notes that this many threads have had no work since the last call. */
    void observe(int idleThreads, long now) {
        if (now - observedAt > 0) {
            idleNanos += (double) idleThreads * (now - observedAt);
            observedAt = now;
        }
    }

    /** Ends an interval in which the threads had this much time in all. */
    void adjust(double capacityNanos, long placeNanos, long deadlineNanos) {
        double factor = Math.min(MOST_GROWTH, 1 + GAIN * (idleNanos / capacityNanos / IDLE_TARGET - 1));
        nanos = Math.max(Math.max(SHORTEST_NANOS, placeNanos), Math.min(deadlineNanos, (long) (nanos * factor)));
        idleNanos = 0;
    }

    long nanos() {
        return nanos;
    }
}
