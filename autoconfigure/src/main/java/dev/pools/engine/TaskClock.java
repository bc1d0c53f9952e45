package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.engine.queue.Padding;
import java.util.function.LongConsumer;
import java.util.function.LongSupplier;

/**
 * Times a series of events, such as submissions or the ends of one worker's tasks. Reading the system's clock takes as
 * long as all else that a pool does for a task. So while events have long been less than a microsecond apart, only every
 * sixteenth reads it, and the others get an estimate. The next reading makes up for what the estimates left out, so sums
 * of times stay right, and no estimate is given once the last reading is about a millisecond old.
 *
 * <p>Submitters share one without locking: a lost update only moves a reading.
 */
final class TaskClock extends Padding {

    /** Makes readings out of date as time passes, so that a task which turns out to be slow is timed as such. */
    static final class Ticker {
        private final LongSupplier time;
        private final LongConsumer tickBy;
        private volatile long tickedAt;

        /** The consumer is to have {@link #tick} called at the time that it is given, or sooner. */
        Ticker(LongSupplier time, LongConsumer tickBy) {
            this.time = time;
            this.tickBy = tickBy;
            this.tickedAt = time.getAsLong();
        }

        void tick() {
            tickedAt = time.getAsLong();
        }
    }

    /** The series of an event that must be timed exactly. */
    static final int EXACT = -1;

    private static final long TICK_NANOS = MILLISECONDS.toNanos(1);
    private static final long FAST_NANOS = 1_000;
    private static final int ESTIMATES_PER_READING = 15;

    // Each event that a reading proves fast earns one credit.
    private static final int CREDIT_TO_ESTIMATE = 1_024;
    private static final int MOST_CREDIT = 2 * CREDIT_TO_ESTIMATE;
    private static final int COST_OF_SLOW = 256;
    /** So that at most one event in this many gets an estimate which no reading corrects. */
    private static final int COST_OF_UNCHECKED = 16;

    private final Ticker ticker;

    // All are long, so that the JVM keeps them in this order, between the two paddings.
    private long readAt;
    private long step;
    private long estimates;
    private long mostEstimates;
    private long credit;
    private long series;

    @SuppressWarnings("UnusedVariable")
    private long after0, after1, after2, after3, after4, after5, after6;

    TaskClock(Ticker ticker) {
        this.ticker = ticker;
    }

    /** Returns the time of an event that follows the last one. */
    long next() {
        long count = estimates + 1;
        long last = readAt;
        if (count <= mostEstimates && last - ticker.tickedAt > 0) {
            estimates = count;
            return last + count * step;
        }
        return read(count, last);
    }

    private long read(long events, long last) {
        long now = ticker.time.getAsLong();
        boolean fast = now - last < events * FAST_NANOS;
        credit = fast ? Math.min(MOST_CREDIT, credit + events) : Math.max(0, credit - COST_OF_SLOW);
        readAt = now;
        estimates = 0;
        mostEstimates = 0;
        if (fast && credit >= CREDIT_TO_ESTIMATE) {
            // On the low side, so that the next reading seldom lies before the last estimate.
            step = Math.max(0, (now - last) * 3 / (4 * events));
            mostEstimates = ESTIMATES_PER_READING;
            ticker.tickBy.accept(now + TICK_NANOS);
        }
        return now;
    }

    /** Returns the time of the last event, which is exact if the next is of another series: each keeps its own time. */
    long last(int nextSeries) {
        if (nextSeries != series || nextSeries == EXACT) {
            series = nextSeries;
            if (estimates > 0) {
                restart();
            } else {
                stopEstimating();
            }
        }
        return readAt + estimates * step;
    }

    /** Notes that time has passed which belongs to no event. */
    void restart() {
        stopEstimating();
        readAt = ticker.time.getAsLong();
    }

    private void stopEstimating() {
        credit = Math.max(0, credit - (estimates + 1) * COST_OF_UNCHECKED);
        estimates = 0;
        mostEstimates = 0;
    }
}
