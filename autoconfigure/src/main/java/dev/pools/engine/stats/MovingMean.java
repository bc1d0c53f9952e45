package dev.pools.engine.stats;

import java.util.concurrent.atomic.AtomicLong;

/**
 * A mean of run times that follows a clear change at once and noise slowly. It has to be slow, because the last tasks of
 * a burst to end are its longest, and the next burst is judged by what they leave behind. Threads update it without a
 * lock: a lost update only delays a change.
 */
final class MovingMean {

    // A sample's weight falls from the first of these to the second as samples come in.
    private static final int LEAST_SMOOTHING = 8;
    private static final int MOST_SMOOTHING = 128;

    /** A change is clear when {@link #STREAK} samples in a row are off by this factor, all the same way. */
    private static final int FAR = 3;

    private static final int STREAK = 8;

    private final AtomicLong nanos = new AtomicLong();
    private int smoothing = LEAST_SMOOTHING;

    /** Positive for samples that are far above, and negative for those far below. */
    private int streak;

    /** Returns zero until there is a sample. */
    long get() {
        return nanos.get();
    }

    void restartFrom(long value) {
        nanos.lazySet(value);
        smoothing = LEAST_SMOOTHING;
        streak = 0;
    }

    void record(long runNanos, long deadlineNanos) {
        long known = nanos.get();
        // One task that hangs must not have all the others refused, and neither must a slow first one.
        long halfOfMost = known == 0 ? deadlineNanos / 4 : Math.max(deadlineNanos, known);
        long sample = Math.max(1, Math.min(runNanos / 2, halfOfMost) * 2);
        boolean above = sample / FAR > known || (runNanos > deadlineNanos && known <= deadlineNanos);
        streak = above ? Math.max(streak, 0) + 1 : sample < known / FAR ? Math.min(streak, 0) - 1 : 0;
        boolean quickAgain = known > deadlineNanos && runNanos < deadlineNanos;
        if (known == 0 || quickAgain || Math.abs(streak) >= STREAK) {
            restartFrom(sample);
            return;
        }
        int weight = smoothing;
        nanos.lazySet(known + (sample - known) / weight);
        if (weight < MOST_SMOOTHING) {
            smoothing = weight + 1;
        }
    }
}
