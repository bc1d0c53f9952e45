package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.seconds;

import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.PoolType;
import dev.pools.TaskStats;
import dev.pools.history.Counts;
import dev.pools.history.Series;

/** Whether one pool is behind, losing tasks, failing or making no progress, and since when. Times are in seconds. */
final class Trend {

    /** Where tasks are fewer, one more or less would swing a verdict. */
    static final int ENOUGH_TASKS = 10;

    /** A shorter load cannot be told from a burst. */
    static final double ENOUGH_SECONDS = 2.5;

    private static final double SIZING_SECONDS = 90;
    private static final double BEFORE_ONSET_SECONDS = 30;

    private final Series series;
    private final Thresholds thresholds;
    private final double window;
    private Counts previous;
    private Counts step;
    private PoolSettings settings;
    private int threads;
    private boolean behind;
    private boolean waiting;
    private double behindSince;
    private double blockedSince;
    private double threadCountSince;
    private double changedAt = Double.NEGATIVE_INFINITY;
    private double lastOverloaded = Double.NEGATIVE_INFINITY;
    private double onset;
    private double rateBeforeOnset;
    private double sizingStart;
    private double failingSince;
    private double lastFailure = Double.NEGATIVE_INFINITY;
    private long failedAtLastSuccess;

    Trend(Series series, PoolSnapshot pool, Thresholds thresholds) {
        this.series = series;
        this.thresholds = thresholds;
        this.window = seconds(thresholds.window());
        this.previous = series.totalsAt(now() - 0.5);
        this.step = series.latest().since(previous);
        this.settings = pool.settings();
        this.onset = this.threadCountSince = this.sizingStart = now();
    }

    /** Takes the snapshot that the series has just been given. */
    void advance(PoolSnapshot pool) {
        double now = now();
        step = series.latest().since(previous);
        previous = series.latest();
        if (pool.stats().poolSize() != threads) {
            threads = pool.stats().poolSize();
            threadCountSince = now;
        }
        if (!pool.settings().equals(settings)) {
            settings = pool.settings();
            changedAt = now;
        }
        if (!waiting || step.finished() > 0) {
            blockedSince = now;
        }
        waiting = backlog(pool) > 0;
        if (!behind) {
            behindSince = now;
        }
        behind = step.callerRan() > 0 || (waiting && (waitsTooLong(pool) || queueIsNearlyFull(pool)));
        if (isOverloaded()) {
            if (now - lastOverloaded > Math.max(ENOUGH_SECONDS, window / 2)) {
                onset = now;
                // The sizing load leaves out a quiet spell before the first task, which would thin out this rate too.
                Counts before = series.totalsAt(now - window)
                        .since(series.totalsAt(Math.max(sizingStart, now - window - BEFORE_ONSET_SECONDS)));
                rateBeforeOnset = isEnoughToSizeBy(before) ? before.finishedPerSecond() : 0;
            }
            lastOverloaded = now;
        }
        if (step.succeeded() > 0) {
            failedAtLastSuccess = previous.failed();
        }
        if (step.failed() > 0) {
            failingSince = now - lastFailure > window ? now - step.seconds() : failingSince;
            lastFailure = now;
        }
        moveSizingStart(pool);
    }

    private void moveSizingStart(PoolSnapshot pool) {
        if (isOverloaded()) {
            // The calm before an overload would water it down, but a batch says nothing of the rate to come.
            Counts overload = series.since(overloadStart());
            if (isEnoughToSizeBy(overload) && !isDraining(overload)) {
                sizingStart = overloadStart();
            }
        } else if (step.isEmpty()
                && pool.stats().activeCount() == 0
                && sizingLoad(false).isEmpty()) {
            // A quiet spell before the first task would thin out the rate.
            sizingStart = now();
        }
    }

    static boolean isEnoughToSizeBy(Counts load) {
        return load.finished() >= ENOUGH_TASKS && load.seconds() >= ENOUGH_SECONDS;
    }

    /** Returns whether clearly fewer tasks arrived than finished. */
    static boolean isDraining(Counts load) {
        long drop = load.finished() - load.arrived();
        return drop > 0.1 * load.finished() && drop >= 2 * Math.sqrt((double) load.finished() + load.arrived());
    }

    /** Returns how many tasks wait for nothing but a thread. */
    static int backlog(PoolSnapshot pool) {
        TaskStats tasks = pool.stats().tasks();
        if (tasks != null) {
            return tasks.readyCount();
        }
        // An adopted scheduler's queue also holds tasks that are not due, and they cannot be told apart.
        return Cures.is(pool, PoolType.SCHEDULED) ? 0 : pool.stats().queueSize();
    }

    double now() {
        return series.latest().seconds();
    }

    /** Returns what happened since the tick before. */
    Counts step() {
        return step;
    }

    /** Returns what happened within the window. */
    Counts recent() {
        return series.since(now() - window);
    }

    /** Returns the work to size the pool for: that of the last minute and a half, or longer if tasks are slow to end. */
    Counts sizingLoad(boolean running) {
        double span = SIZING_SECONDS;
        while (running
                && now() - span > sizingStart
                && series.since(now() - span).finished() < ENOUGH_TASKS) {
            span *= 2;
        }
        return series.since(Math.max(sizingStart, now() - span));
    }

    boolean isBehind() {
        return behind;
    }

    /** Returns whether every tick of the window found the pool behind. */
    boolean staysBehind() {
        return behind && now() - behindSince >= window;
    }

    boolean isOverloaded() {
        return behind || step.lost() > 0;
    }

    double sinceOverloaded() {
        return now() - lastOverloaded;
    }

    /** Returns for how long the latest overload has lasted, through short lulls. */
    double overloadedFor() {
        return lastOverloaded - onset;
    }

    boolean overloadJustBegan() {
        return overloadedFor() < Math.min(ENOUGH_SECONDS, window);
    }

    /** Returns where the overload starts within the window. That leaves out the burst that may have set it off. */
    double overloadStart() {
        return Math.max(now() - window, Math.min(onset, now() - 0.5));
    }

    /** Returns when the trouble began that shows now. */
    double troubleStart() {
        double overloadStart = sinceOverloaded() <= window ? onset : now();
        return Math.min(overloadStart, waiting ? blockedSince : now()) - step.seconds();
    }

    /** Returns where the failures start within the window. */
    double failuresStart() {
        return Math.max(now() - window, failingSince);
    }

    /** Returns how many tasks finished in a second, shortly before the latest overload; zero if that is not known. */
    double rateBeforeOnset() {
        return rateBeforeOnset;
    }

    /** Returns the time of the first tick after the settings last changed. */
    double changedAt() {
        return changedAt;
    }

    /** Returns for how long tasks have waited while none finished. */
    double blockedFor() {
        return waiting ? now() - blockedSince : 0;
    }

    double threadCountUnchangedFor() {
        return now() - threadCountSince;
    }

    long failuresInARow() {
        return previous.failed() - failedAtLastSuccess;
    }

    double sinceLastFailure() {
        return now() - lastFailure;
    }

    private boolean waitsTooLong(PoolSnapshot pool) {
        PoolStats stats = pool.stats();
        TaskStats tasks = stats.tasks();
        if (tasks != null) {
            return tasks.oldestWaiting().compareTo(thresholds.maxWait()) >= 0;
        }
        if (stats.completedTaskCount() == null) {
            return backlog(pool) >= stats.poolSize();
        }
        // Little's law: the wait is the backlog over the rate at which it is served.
        return backlog(pool) >= recent().finishedPerSecond() * seconds(thresholds.maxWait());
    }

    boolean queueIsNearlyFull(PoolSnapshot pool) {
        Integer free = pool.stats().queueRemaining();
        return free != null
                && backlog(pool)
                        >= thresholds.queueUsage() * ((double) pool.stats().queueSize() + free);
    }
}
