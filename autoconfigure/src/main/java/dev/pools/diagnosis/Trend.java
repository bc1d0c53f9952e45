package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.seconds;

import dev.pools.Growth;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.PoolType;
import dev.pools.Setting;
import dev.pools.TaskStats;
import dev.pools.settings.SettingsRules;
import java.util.ArrayDeque;
import java.util.Deque;
import org.jspecify.annotations.Nullable;

/** What the ticks so far say about one pool. Times are in seconds. */
final class Trend {

    /** The usual run time forgets at this pace, counting only the time in which the pool kept up. */
    private static final double MEMORY_SECONDS = 600;

    private final Thresholds thresholds;
    private final Deque<Counts> window = new ArrayDeque<>();
    private final RecentLoad load;
    private PoolSnapshot pool;
    private Counts lastSuccess;
    private @Nullable Counts onset;
    private double lastFailure;
    private double behindSince;
    private double blockedSince;
    private double threadCountSince;
    private boolean behind;
    private boolean waiting;
    private double usualTasks;
    private double usualRunSeconds;

    /** Starts from nothing, so that what happened before the first tick counts too. */
    Trend(double now, PoolSnapshot pool, Thresholds thresholds) {
        this.thresholds = thresholds;
        this.pool = pool;
        this.lastSuccess = Counts.none(now - 1);
        this.threadCountSince = now;
        this.load = new RecentLoad(Counts.of(now, pool.stats()));
        window.add(lastSuccess);
    }

    void advance(double now, PoolSnapshot latest) {
        Counts counts = Counts.of(now, latest.stats());
        Counts step = counts.since(window.getLast());
        if (latest.stats().poolSize() != pool.stats().poolSize()) {
            threadCountSince = now;
        }
        pool = latest;
        window.add(counts);
        Counts oldest = window.removeFirst();
        while (window.size() > 1 && now - window.getFirst().seconds() >= seconds(thresholds.window())) {
            oldest = window.removeFirst();
        }
        window.addFirst(oldest);

        if (!waiting || step.finished() > 0) {
            blockedSince = now;
        }
        waiting = backlog() > 0;
        if (!behind) {
            behindSince = now;
        }
        behind = step.callerRan() > 0 || (waiting && (waitsTooLong() || queueIsNearlyFull()));
        if (!behind && recent().lost() == 0) {
            onset = null;
        } else if (onset == null) {
            onset = counts;
        }
        if (step.succeeded() > 0) {
            lastSuccess = counts;
        }
        if (step.failed() > 0) {
            lastFailure = now;
        }
        load.advance(counts, latest.stats().activeCount() > 0);
        if (behind || step.lost() > 0) {
            load.focusOn(overloadStart());
        } else if (step.finished() > 0) {
            double kept = Math.exp(-step.seconds() / MEMORY_SECONDS);
            usualTasks = usualTasks * kept + step.finished();
            usualRunSeconds = usualRunSeconds * kept + step.runSeconds();
        }
    }

    PoolSnapshot pool() {
        return pool;
    }

    /** Returns what happened within the window. */
    Counts recent() {
        return window.getLast().since(window.getFirst());
    }

    /**
     * Returns what happened within the window since the pool fell behind or began to lose tasks. That leaves out the
     * calm before, and the burst that may have started it.
     */
    Counts overload() {
        return window.getLast().since(overloadStart());
    }

    private Counts overloadStart() {
        return onset != null && onset.seconds() > window.getFirst().seconds() ? onset : window.getFirst();
    }

    /** Returns the work to size the pool for. */
    Counts load() {
        return load.counts();
    }

    /** Returns how many threads a pool of this type may have. */
    int mostThreads() {
        return is(PoolType.VIRTUAL) ? SettingsRules.MAX_VIRTUAL_THREADS : SettingsRules.MAX_PLATFORM_THREADS;
    }

    /** Returns whether the pool starts threads beyond its core before its queue is full. */
    boolean growsEarly() {
        return pool.settings().find(Setting.ADAPTIVE).orElse(false)
                || pool.settings().find(Setting.GROWTH).orElse(Growth.QUEUE_FIRST) == Growth.THREADS_FIRST;
    }

    /** Returns how many tasks wait for nothing but a thread. */
    int backlog() {
        PoolStats stats = pool.stats();
        TaskStats tasks = stats.tasks();
        if (tasks != null) {
            return tasks.readyCount();
        }
        // An adopted scheduler's queue also holds tasks that are not due, and they cannot be told apart.
        return is(PoolType.SCHEDULED) ? 0 : stats.queueSize();
    }

    boolean is(PoolType type) {
        return pool.settings().find(Setting.TYPE).orElse(PoolType.STANDARD) == type;
    }

    /** Returns whether every tick of the window found the pool behind. */
    boolean staysBehind() {
        return behind && now() - behindSince >= seconds(thresholds.window());
    }

    boolean isBehind() {
        return behind;
    }

    /** Returns for how long tasks have waited while none finished; zero if completions are not known. */
    double blockedFor() {
        return waiting && countsCompletions() ? now() - blockedSince : 0;
    }

    double threadCountUnchangedFor() {
        return now() - threadCountSince;
    }

    long failuresInARow() {
        return window.getLast().failed() - lastSuccess.failed();
    }

    double sinceLastFailure() {
        return now() - lastFailure;
    }

    /** Returns the mean run time from when the pool kept up, or null if too few tasks were timed then. */
    @Nullable
    Double usualRunTime() {
        return pool.stats().tasks() == null || usualTasks < Counts.ENOUGH_TASKS ? null : usualRunSeconds / usualTasks;
    }

    /** Returns how long a task may be expected to run, even in a pool that has never kept up; zero if not known. */
    double expectedRunTime() {
        Double usual = usualRunTime();
        return usual != null ? usual : window.getLast().meanRunSeconds();
    }

    private boolean countsCompletions() {
        return pool.stats().completedTaskCount() != null;
    }

    private boolean waitsTooLong() {
        TaskStats tasks = pool.stats().tasks();
        if (tasks != null) {
            return tasks.oldestWaiting().compareTo(thresholds.maxWait()) >= 0;
        }
        if (!countsCompletions()) {
            return backlog() >= pool.stats().poolSize();
        }
        // Little's law: the wait is the backlog over the rate at which it is served.
        Counts recent = recent();
        return backlog() * recent.seconds() >= recent.finished() * seconds(thresholds.maxWait());
    }

    private boolean queueIsNearlyFull() {
        Integer free = pool.stats().queueRemaining();
        return free != null
                && backlog() >= thresholds.queueUsage() * ((double) pool.stats().queueSize() + free);
    }

    private double now() {
        return window.getLast().seconds();
    }
}
