package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.seconds;

import dev.pools.PoolSnapshot;
import dev.pools.TaskStats;
import dev.pools.history.Counts;
import dev.pools.history.Series;
import org.jspecify.annotations.Nullable;

/** Compares a saturated pool's throughput before and after it grew, and remembers when the new threads only waited. */
final class ResizeEffect {

    private static final int ENOUGH_TASKS = 30;
    private static final double LONGEST_SECONDS = 30;
    private static final double MEMORY_SECONDS = 1800;

    /** Thread counts within this factor of each other count as one size. */
    private static final double SAME_SIZE = 1.1;

    /** What a pool of one size got done while all of its threads were busy. */
    record Throughput(int threads, Counts counts) {

        double perSecond() {
            return counts.finishedPerSecond();
        }
    }

    /** A resize after which each task ran longer. */
    record Ceiling(Throughput before, Throughput after, double time) {

        double gain() {
            return after.perSecond() / before.perSecond();
        }

        boolean boughtNothing() {
            return gain() < 1.1;
        }

        /** Returns the threads that give all the throughput that there is to get. */
        int usefulThreads() {
            return boughtNothing()
                    ? before.threads
                    : Math.min(after.threads, (int) Math.ceil(SAME_SIZE * before.threads * gain()));
        }

        double bestPerSecond() {
            return Math.max(before.perSecond(), after.perSecond());
        }
    }

    private final Series series;
    private int threads;
    private double saturatedSince = Double.NaN;
    private @Nullable Throughput current;
    private @Nullable Throughput before;
    private @Nullable Ceiling ceiling;

    ResizeEffect(Series series) {
        this.series = series;
    }

    void advance(PoolSnapshot pool, Trend trend) {
        TaskStats tasks = pool.stats().tasks();
        if (tasks == null || Cures.isAdaptive(pool)) {
            before = null;
            ceiling = null;
            return;
        }
        noteSize(pool.stats().poolSize());
        boolean saturated = (tasks.readyCount() > 0 || trend.isOverloaded())
                && pool.stats().activeCount() * SAME_SIZE + 1 >= threads;
        if (!saturated) {
            saturatedSince = Double.NaN;
        } else if (Double.isNaN(saturatedSince)) {
            saturatedSince = trend.now();
        }
        current = saturated ? measure(trend.now(), tasks) : null;
        compare(trend, saturated);
        if (ceiling != null
                && (trend.now() - ceiling.time > MEMORY_SECONDS
                        || trend.recent().finishedPerSecond() > 1.25 * ceiling.bestPerSecond())) {
            ceiling = null;
        }
    }

    private void noteSize(int size) {
        if (size * SAME_SIZE < threads) {
            before = null;
        } else if (size <= threads * SAME_SIZE) {
            return;
        } else if (ceiling != null) {
            before = ceiling.before.threads < size ? ceiling.before : null;
        } else if (current != null) {
            before = current;
        }
        threads = size;
        saturatedSince = Double.NaN;
    }

    private @Nullable Throughput measure(double now, TaskStats tasks) {
        Counts counts = series.since(Math.max(saturatedSince, now - LONGEST_SECONDS));
        // A few long tasks among many short ones swing the rate until several rounds of them have ended.
        double shortest = Math.max(Trend.ENOUGH_SECONDS, 2 * seconds(tasks.oldestRunning()));
        return counts.finished() >= ENOUGH_TASKS && counts.seconds() >= shortest
                ? new Throughput(threads, counts)
                : null;
    }

    private void compare(Trend trend, boolean saturated) {
        Throughput earlier = before;
        if (earlier == null) {
            return;
        }
        if (current != null) {
            double rise = current.counts.meanRunSeconds() / earlier.counts.meanRunSeconds();
            double chance = 3 * Math.sqrt(1.0 / current.counts.finished() + 1.0 / earlier.counts.finished());
            ceiling = rise > 1.15 + chance ? new Ceiling(earlier, current, trend.now()) : null;
        }
        boolean cured = !saturated && trend.step().meanRunSeconds() < 1.25 * earlier.counts.meanRunSeconds();
        if (cured || trend.now() - saturatedSince > LONGEST_SECONDS || trend.sinceOverloaded() > LONGEST_SECONDS) {
            // What slows the tasks from here on is not the resize.
            before = null;
        }
    }

    /** Returns whether the pool has grown too lately for the effect to be known. */
    boolean isPending(double now) {
        return before != null && current == null && now - saturatedSince < 2 * Trend.ENOUGH_SECONDS;
    }

    @Nullable
    Ceiling ceiling() {
        return ceiling;
    }
}
