package dev.pools.engine.queue;

import static dev.pools.engine.queue.WorkByRank.NO_RANK;

/**
 * Tells a standing queue from a burst, as CoDel does. A burst is worth queueing, because the queue is gone soon after. A
 * queue that stays adds its wait to every task and serves no more of them, so it should be kept short.
 *
 * <p>A rank is <em>excessive</em> in an interval if it and those above it offered more work than the threads can do, or
 * if a task of it was refused as too late. It is overloaded after two such intervals in a row, in the second of which the
 * queue was never empty. The short queue that follows is empty now and then, so the overload ends only when the work on
 * offer falls, or nothing is refused for an interval. Not thread-safe.
 */
final class OverloadDetector {

    /** An overload goes on until the work offered falls below this share of what the threads can do. */
    private static final double RECOVERED = 0.9;

    // The present interval.
    private final WorkByRank offered = new WorkByRank();
    private boolean wasEmpty;
    private long highestLate = NO_RANK;

    // The highest rank of each kind, as of the last interval.
    private long highestOffered = NO_RANK;
    private long excessive = NO_RANK;
    private long overloaded = NO_RANK;

    /** When the queue was last seen empty outside an overload. */
    private long emptyAt;

    /** When a task was last refused, or else when the overload began. */
    private long refusedAt;

    /** Ends an interval in which the threads had this much time in all. */
    void endInterval(double capacityNanos, long now) {
        long before = excessive;
        long beyondCapacity = offered.firstBeyond(capacityNanos);
        excessive = wasEmpty ? beyondCapacity : Math.max(beyondCapacity, highestLate);
        long still = Math.min(overloaded, offered.firstBeyond(RECOVERED * capacityNanos));
        overloaded = wasEmpty ? still : Math.max(still, Math.min(before, excessive));
        refusedAt = still == NO_RANK ? now : refusedAt;

        highestOffered = offered.firstBeyond(0);
        offered.clear();
        wasEmpty = false;
        highestLate = NO_RANK;
    }

    void offered(int rank, long nanos, boolean queueIsEmpty, long now) {
        offered.of(rank).nanos += nanos;
        highestOffered = Math.max(highestOffered, rank);
        if (queueIsEmpty) {
            wasEmpty = true;
            emptyAt = isOverloaded() ? emptyAt : now;
        }
    }

    void refused(int rank, boolean late, long now) {
        refusedAt = now;
        highestLate = late ? Math.max(highestLate, rank) : highestLate;
    }

    /** Ends the overload if nothing has been refused for this long. */
    void recoverAfter(long intervalNanos, long now) {
        if (now - refusedAt > intervalNanos) {
            overloaded = NO_RANK;
        }
    }

    boolean isOverloaded() {
        return overloaded != NO_RANK;
    }

    /** To a task with a long deadline, what others see as an overload may still be a burst. */
    boolean isOverloadedFor(int rank, long deadlineNanos, long now) {
        return rank <= overloaded && now - emptyAt >= deadlineNanos;
    }

    /** Returns whether tasks of a higher rank have come lately. */
    boolean isOutranked(int rank) {
        return rank < highestOffered;
    }
}
