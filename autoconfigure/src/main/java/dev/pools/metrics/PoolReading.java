package dev.pools.metrics;

import dev.pools.PoolSnapshot;
import dev.pools.TaskStats;
import dev.pools.Timing;
import dev.pools.history.Series;
import java.time.Duration;
import java.util.BitSet;
import java.util.function.LongSupplier;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * One pool's snapshot, shared by its meters. Micrometer does not say when a scrape begins, so a new snapshot is taken
 * whenever a reader asks for one that it has already seen.
 */
final class PoolReading {

    /** Keeps an old snapshot from a caller that reads one meter now and another much later. */
    private static final long MAX_AGE = Duration.ofMillis(100).toNanos();

    private final Supplier<PoolSnapshot> source;
    private final Supplier<@Nullable Series> series;
    private final LongSupplier nanoTime;
    private final BitSet served = new BitSet();
    private int readers;
    private @Nullable PoolSnapshot snapshot;
    private long takenAt;

    PoolReading(Supplier<PoolSnapshot> source, Supplier<@Nullable Series> series, LongSupplier nanoTime) {
        this.source = source;
        this.series = series;
        this.nanoTime = nanoTime;
    }

    /** Returns a source of snapshots for one value that a scrape reads. */
    synchronized Supplier<PoolSnapshot> newReader() {
        int reader = readers++;
        return () -> read(reader);
    }

    /** Takes a new snapshot, which the meters then share. */
    synchronized PoolSnapshot refresh() {
        PoolSnapshot fresh = source.get();
        snapshot = fresh;
        takenAt = nanoTime.getAsLong();
        served.clear();
        return fresh;
    }

    private synchronized PoolSnapshot read(int reader) {
        PoolSnapshot current = snapshot;
        if (current == null || served.get(reader) || nanoTime.getAsLong() - takenAt > MAX_AGE) {
            current = refresh();
        }
        served.set(reader);
        return current;
    }

    /** Returns the times of the last one to two minutes; all of them before the pool's first tick. */
    Timing recent(TaskTimer timer, TaskStats tasks) {
        Series past = series.get();
        if (past == null) {
            return timer.of(tasks);
        }
        return timer == TaskTimer.WAIT ? past.recentWaitTime(tasks) : past.recentRunTime(tasks);
    }
}
