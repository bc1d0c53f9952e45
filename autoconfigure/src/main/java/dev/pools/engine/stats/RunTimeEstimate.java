package dev.pools.engine.stats;

/**
 * How long the tasks of one name have lately taken. A name that is too slow for its deadline is refused, and so would
 * never be measured again; a few of its tasks are therefore let through as probes, and one quick probe ends the refusals.
 */
public final class RunTimeEstimate {

    private static final int SMOOTHING = 8;

    /** Threads update it without a lock: a lost update only delays a change. */
    private volatile long nanos;

    private int probes;
    private long probedAt;
    private boolean probed;

    /** Returns zero until a task has been measured. */
    public long nanos() {
        return nanos;
    }

    public void record(long runNanos, long deadlineNanos) {
        long known = nanos;
        // One task that hangs must not have all the others refused, and neither must a slow first one.
        long sample = Math.max(1, Math.min(runNanos / 2, known == 0 ? deadlineNanos / 4 : deadlineNanos) * 2);
        boolean quickAgain = known > deadlineNanos && runNanos < deadlineNanos;
        nanos = known == 0 || quickAgain ? sample : known + (sample - known) / SMOOTHING;
    }

    /** Returns whether one more probe may start. If so, the caller must {@linkplain #endProbe end it}. */
    public synchronized boolean tryProbe(long now, long intervalNanos, int mostAtOnce) {
        if (probes >= mostAtOnce || (probed && now - probedAt < intervalNanos)) {
            return false;
        }
        probes++;
        probed = true;
        probedAt = now;
        return true;
    }

    public synchronized void endProbe() {
        probes--;
    }
}
