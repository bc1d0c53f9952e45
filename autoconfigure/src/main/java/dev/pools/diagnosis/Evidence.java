package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.count;
import static dev.pools.diagnosis.Figures.figure;
import static dev.pools.diagnosis.Figures.seconds;
import static dev.pools.diagnosis.Figures.time;
import static java.util.Comparator.comparingDouble;
import static java.util.Objects.requireNonNull;

import dev.pools.PoolSnapshot;
import dev.pools.PoolType;
import dev.pools.Setting;
import dev.pools.SizeAdvice;
import dev.pools.TaskGroupStats;
import dev.pools.TaskStats;
import dev.pools.history.Counts;
import dev.pools.history.Series;
import dev.pools.history.Work;
import java.time.Duration;
import java.util.Map;
import java.util.Optional;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/**
 * All that the rules may know of one pool at one tick. What is costly is worked out when it is first asked for, which
 * for a healthy pool is never.
 */
final class Evidence {

    final PoolSnapshot pool;
    final Series series;
    final Trend trend;
    final Baseline baseline;
    final ResizeEffect resize;
    final DeadlockDetector deadlocks;
    final Thresholds thresholds;
    final WorkerReadings readings;

    private final StackSampler stacks;
    private @Nullable Work work;
    private double busySeconds = Double.NaN;
    private @Nullable Slowdown slowdown;
    private @Nullable SizeAdvice sizeAdvice;

    Evidence(PoolSnapshot pool, Observations observations, StackSampler stacks) {
        this.pool = pool;
        this.series = observations.series();
        this.trend = observations.trend();
        this.baseline = observations.baseline();
        this.resize = observations.resize();
        this.deadlocks = observations.deadlocks();
        this.thresholds = observations.thresholds();
        this.readings = observations.readings();
        this.stacks = stacks;
    }

    boolean isAdopted() {
        return pool.stats().tasks() == null;
    }

    /** Returns the figures of a pool that is not adopted. */
    TaskStats tasks() {
        return requireNonNull(pool.stats().tasks());
    }

    int backlog() {
        return Trend.backlog(pool);
    }

    /** Returns the pool's deadline; zero if it has none. */
    Duration deadline() {
        return pool.settings().find(Setting.DEADLINE).orElse(Duration.ZERO);
    }

    /** Returns what happened within the window since the pool fell behind or began to lose tasks. */
    Counts load() {
        return series.since(trend.overloadStart());
    }

    /** Returns the same by name and tenant. */
    Work work() {
        if (work == null) {
            work = series.workSince(trend.overloadStart(), tasks());
        }
        return work;
    }

    /** Returns the name or tenant that has the most of something, if any has some. */
    static Optional<String> top(Map<String, Work.Group> groups, ToDoubleFunction<Work.Group> measure) {
        return groups.entrySet().stream()
                .filter(group -> !group.getKey().equals(TaskGroupStats.OTHERS))
                .filter(group -> measure.applyAsDouble(group.getValue()) > 0)
                .max(Map.Entry.comparingByValue(comparingDouble(measure)))
                .map(Map.Entry::getKey);
    }

    /** Returns the name that took at least half of the workers' time, if one did. */
    @Nullable
    String dominantName() {
        return top(work().byName(), Work.Group::busySeconds)
                .filter(name -> shareOf(named(name)) >= 0.5)
                .orElse(null);
    }

    Work.Group named(String name) {
        return work().named(name);
    }

    double shareOf(Work.Group group) {
        if (Double.isNaN(busySeconds)) {
            busySeconds = work().total().busySeconds();
        }
        return busySeconds == 0 ? 0 : Math.min(1, group.busySeconds() / busySeconds);
    }

    /** Returns whether {@code fair} and {@code max-share} would treat this name as a group, which a tenant overrides. */
    boolean isGroupedByName(String name) {
        double ofTenants = work().byTenant().values().stream()
                .mapToDouble(Work.Group::busySeconds)
                .sum();
        return ofTenants < named(name).busySeconds() / 2;
    }

    /** Returns whether a group's tasks hold a thread for longer than others should wait for one. */
    boolean runsLong(Work.Group group) {
        return group.busySeconds() >= Math.max(1, group.finished()) * seconds(thresholds.maxWait());
    }

    /** Returns words such as "holds 15 of 16 workers". */
    String holds(Work.Group group) {
        int threads = Math.max(1, pool.stats().poolSize());
        long held = Math.max(1, Math.round(shareOf(group) * pool.stats().activeCount()));
        return "holds " + Math.min(held, threads) + " of " + count(threads, "worker");
    }

    Slowdown slowdown() {
        if (slowdown == null) {
            slowdown = Slowdown.of(this);
        }
        return slowdown;
    }

    Waits waits() {
        return isAdopted() ? Waits.NONE : stacks.waits(pool.name(), trend.changedAt());
    }

    /** Returns where the workers wait or, failing that, how to find out. A space comes before it. */
    String whereWorkersWait(@Nullable String taskName) {
        if (isAdopted()) {
            return " Take a thread dump to see what the workers wait for.";
        }
        return waits().describe(taskName) + " Their stacks are at /actuator/pools/" + pool.name() + "/threads.";
    }

    SizeAdvice sizeAdvice() {
        if (sizeAdvice == null) {
            sizeAdvice = SizeAdvisor.advise(pool, trend, readings);
        }
        return sizeAdvice;
    }

    /** Returns a sentence on how fast tasks come and go, with a space before it. */
    String pace() {
        Counts load = load();
        Double usual = baseline.runTime();
        return " Tasks arrive at " + figure(load.arrivalsPerSecond()) + " a second and finish at "
                + figure(load.finishedPerSecond()) + "; one takes " + time(load.meanRunSeconds())
                + (usual == null ? "." : " (usually " + time(usual) + ").");
    }

    /** Returns what is left to do where no size helps, with a space before it. */
    String shedding() {
        return deadline().isZero() && !Cures.is(pool, PoolType.SCHEDULED)
                ? " Until then, a deadline keeps the tasks that do run in time."
                : "";
    }
}
