package dev.pools.history;

import dev.pools.PoolStats;
import dev.pools.TaskStats;
import dev.pools.Timing;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pool's past: the last incidents, and a sample a second for two minutes, one every 10 s for ten, and one a minute for
 * an hour. Samples hold running totals, so what happened in any span is the difference between two of them. A spell in
 * which nothing happens takes two samples, however long it is.
 *
 * <p>Times are seconds on the scale of {@link System#nanoTime()}. Only the tick adds; any thread may read.
 */
public final class Series {

    private static final double FINE_SECONDS = 120;
    private static final double MEDIUM_STEP_SECONDS = 10;
    private static final double MEDIUM_SECONDS = 600;
    private static final double COARSE_STEP_SECONDS = 60;
    private static final double KEPT_SECONDS = 3600;
    private static final double TIMING_STEP_SECONDS = 60;
    private static final int KEPT_INCIDENTS = 10;

    /** The more names and tenants a pool has, the fewer ticks of their totals are kept. */
    private static final int KEPT_GROUP_TOTALS = 200;

    /**
     * The stretch of time between two samples.
     *
     * @param counts what was added in it
     * @param levels the highest that any of its ticks saw
     */
    public record Step(Instant end, Counts counts, Levels levels) {}

    /** Holds the parts of its {@link Levels}, which saves an object for each of some 200 samples. */
    private record Sample(
            Counts totals, int busy, int threads, int max, int queued, float oldestWaiting, float oldestRunning) {

        static Sample of(Counts totals, Levels at) {
            return new Sample(
                    totals, at.busy(), at.threads(), at.max(), at.queued(), at.oldestWaiting(), at.oldestRunning());
        }

        Levels levels() {
            return new Levels(busy, threads, max, queued, oldestWaiting, oldestRunning);
        }

        double time() {
            return totals.seconds();
        }
    }

    private record Timings(Timing waitTime, Timing runTime) {}

    private final double workSeconds;
    private final List<Sample> samples = new ArrayList<>();
    private final Deque<Work> work = new ArrayDeque<>(2);
    private final List<Incident> incidents = new ArrayList<>();
    private int firstMedium = 1;
    private int firstFine = 1;

    private Instant latestTime;
    private @Nullable Timings olderTimings;
    private @Nullable Timings newerTimings;
    private double timingsDue;

    /**
     * Starts from nothing a second ago, so that what happened before the first tick counts too.
     *
     * @param workSeconds for how long totals by name and tenant are kept
     */
    Series(double now, Instant time, double workSeconds) {
        this.workSeconds = workSeconds;
        this.latestTime = time;
        this.timingsDue = now + TIMING_STEP_SECONDS;
        samples.add(Sample.of(Counts.none(now - 1), Levels.NONE));
        work.add(Work.none(now - 1));
    }

    synchronized void add(double now, Instant time, PoolStats stats) {
        latestTime = time;
        Sample sample = Sample.of(Counts.of(now, stats), Levels.of(stats));
        int last = samples.size() - 1;
        boolean quiet = isUnchanged(samples.get(last), sample);
        if (quiet && last >= firstFine && isUnchanged(samples.get(last - 1), sample)) {
            samples.set(last, sample);
        } else {
            samples.add(sample);
        }
        thinOut(now);
        TaskStats tasks = stats.tasks();
        if (tasks != null) {
            addWork(now, tasks, quiet && stats.activeCount() == 0);
            if (now >= timingsDue) {
                olderTimings = newerTimings;
                newerTimings = new Timings(tasks.waitTime(), tasks.runTime());
                timingsDue = now + TIMING_STEP_SECONDS;
            }
        }
    }

    private static boolean isUnchanged(Sample earlier, Sample later) {
        return later.levels().equals(earlier.levels())
                && later.totals.since(earlier.totals).isEmpty();
    }

    private void thinOut(double now) {
        firstFine = merge(firstFine, now - FINE_SECONDS, MEDIUM_STEP_SECONDS);
        int size = samples.size();
        firstMedium = merge(firstMedium, now - MEDIUM_SECONDS, COARSE_STEP_SECONDS);
        while (firstMedium > 1 && samples.get(1).time() <= now - KEPT_SECONDS) {
            samples.remove(0);
            firstMedium--;
        }
        firstFine -= size - samples.size();
    }

    /** Merges the samples from an index up to a time into longer steps, and returns the index of the first one left. */
    private int merge(int from, double until, double stepSeconds) {
        int index = from;
        while (samples.get(index).time() < until) {
            Sample sample = samples.get(index);
            if (index >= 2 && sample.time() - samples.get(index - 2).time() < stepSeconds + 0.5) {
                Sample merged = samples.remove(index - 1);
                samples.set(index - 1, Sample.of(sample.totals, sample.levels().peak(merged.levels())));
            } else {
                index++;
            }
        }
        return index;
    }

    private void addWork(double now, TaskStats tasks, boolean idle) {
        Work last = work.getLast();
        double spacing = workSeconds * Math.min(0.5, (double) last.size() / KEPT_GROUP_TOTALS);
        if (now - last.seconds() >= spacing) {
            Work latest = Work.of(now, tasks);
            boolean same = idle && latest.byName().equals(last.byName());
            work.add(same ? new Work(now, last.byName(), last.byTenant()) : latest);
        }
        while (work.size() > 2
                && (now - work.getFirst().seconds() > workSeconds + 0.5
                        || (work.size() - 1) * work.getLast().size() > KEPT_GROUP_TOTALS)) {
            work.removeFirst();
        }
    }

    /** Returns the totals at the latest tick. */
    public synchronized Counts latest() {
        return samples.getLast().totals;
    }

    /** Returns what happened after the newest sample that is no newer than this time, or else after the oldest. */
    public synchronized Counts since(double time) {
        return latest().since(totalsAt(time));
    }

    /** Returns the totals at the newest sample that is no newer than this time, or else at the oldest. */
    public synchronized Counts totalsAt(double time) {
        int index = indexAt(time);
        Sample sample = samples.get(index);
        boolean inQuietSpell =
                time > sample.time() && index + 1 < samples.size() && isUnchanged(sample, samples.get(index + 1));
        return inQuietSpell ? sample.totals.at(time) : sample.totals;
    }

    /** Returns the highest levels after this time, or the latest if there is no tick after it. */
    public synchronized Levels peakSince(double time) {
        return peakOf(Math.min(indexAt(time) + 1, samples.size() - 1), samples.size());
    }

    /** Returns the highest levels after one time and up to another. */
    public synchronized Levels peakBetween(double from, double to) {
        return peakOf(indexAt(from) + 1, indexAt(to) + 1);
    }

    private Levels peakOf(int from, int to) {
        return samples.subList(from, to).stream().map(Sample::levels).reduce(Levels.NONE, Levels::peak);
    }

    private int indexAt(double time) {
        int index = samples.size() - 1;
        // The allowance is for rounding in sums of times.
        while (index > 0 && samples.get(index).time() > time + 1e-3) {
            index--;
        }
        return index;
    }

    /** Returns the totals by name and tenant that were kept last. */
    public synchronized Work latestWork() {
        return work.getLast();
    }

    /** Returns what each name and tenant did between about this time and these figures, over one tick at least. */
    public synchronized Work workSince(double time, TaskStats tasks) {
        double now = latest().seconds();
        Work start = work.getFirst();
        for (Work totals : work) {
            if (start.seconds() < time - 0.5 && totals.seconds() < now) {
                start = totals;
            }
        }
        return Work.of(now, tasks).since(start);
    }

    /** Returns what each name and tenant did in the last seconds, up to these figures. */
    public Work recentWork(TaskStats tasks) {
        return workSince(Double.NEGATIVE_INFINITY, tasks);
    }

    /** Returns the waits of the last one to two minutes, up to these figures. */
    public synchronized Timing recentWaitTime(TaskStats tasks) {
        return olderTimings == null ? tasks.waitTime() : tasks.waitTime().since(olderTimings.waitTime);
    }

    /** Returns the run times of the last one to two minutes, up to these figures. */
    public synchronized Timing recentRunTime(TaskStats tasks) {
        return olderTimings == null ? tasks.runTime() : tasks.runTime().since(olderTimings.runTime);
    }

    /** Returns what the clock on the wall showed at this time. */
    public synchronized Instant instantAt(double time) {
        return latestTime.minusMillis(Math.round(1000 * (latest().seconds() - time)));
    }

    /** Returns the last hour, the oldest first. */
    public synchronized List<Step> steps() {
        List<Step> steps = new ArrayList<>();
        Counts earlier = totalsAt(latest().seconds() - KEPT_SECONDS);
        for (Sample sample : samples) {
            if (sample.time() > earlier.seconds()) {
                steps.add(new Step(instantAt(sample.time()), sample.totals.since(earlier), sample.levels()));
                earlier = sample.totals;
            }
        }
        return steps;
    }

    /** Adds an incident, or replaces the one that is still going on. */
    public synchronized void record(Incident incident) {
        if (!incidents.isEmpty() && incidents.getFirst().end() == null) {
            incidents.remove(0);
        } else if (incidents.size() == KEPT_INCIDENTS) {
            incidents.remove(KEPT_INCIDENTS - 1);
        }
        incidents.add(0, incident);
    }

    /** Returns the last incidents, the newest first. */
    public synchronized List<Incident> incidents() {
        return List.copyOf(incidents);
    }
}
