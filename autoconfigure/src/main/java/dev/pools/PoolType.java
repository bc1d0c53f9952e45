package dev.pools;

/** The kind of pool. */
public enum PoolType {
    /** Between {@code core-size} and {@code max-size} threads. */
    STANDARD,
    /** One size. */
    FIXED,
    /** One thread, in strict order. */
    SINGLE,
    /** No queue; threads start on demand and retire when idle. */
    CACHED,
    /** Runs tasks after a delay or periodically. */
    SCHEDULED,
    /** Virtual threads, at most {@code max-size} at once. */
    VIRTUAL;

    @Override
    public String toString() {
        return Spelling.dashed(this);
    }
}
