package dev.pools.metrics;

import static io.micrometer.core.instrument.binder.BaseUnits.TASKS;
import static io.micrometer.core.instrument.binder.BaseUnits.THREADS;
import static java.util.Objects.requireNonNull;

import dev.pools.Finding;
import dev.pools.Outcome;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.Setting;
import dev.pools.TaskStats;
import dev.pools.Timing;
import dev.pools.diagnosis.Findings;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import io.micrometer.core.instrument.TimeGauge;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.TimeUnit;
import java.util.function.Function;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** One pool's meters in one registry. A value that cannot be known of the pool gets no meter. */
final class MeterSet {

    private static final List<Double> PERCENTILES = List.of(0.5, 0.95, 0.99);

    private final MeterRegistry registry;
    private final MeterRegistries registries;
    private final PoolReading reading;
    private final PoolSnapshot first;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();
    private final List<Runnable> timerRemovals = new ArrayList<>();
    private final Map<String, WorkMeters> byTaskName = new HashMap<>();
    private @Nullable Meter adaptiveSize;

    MeterSet(
            MeterRegistry registry,
            MeterRegistries registries,
            PoolReading reading,
            PoolSnapshot first,
            Findings findings) {
        this.registries = registries;
        this.registry = registry;
        this.reading = reading;
        this.first = first;
        this.tags = Tags.of("name", first.name());
        // Boot binds these for its own kinds of executor bean before any MeterBinder is called.
        if (first.origin() != PoolSnapshot.Origin.ADOPTED
                || registry.find("executor.pool.size").tags(tags).meter() == null) {
            addStandardMeters();
        }
        gauge(
                "pools.queue.capacity",
                null,
                "How many tasks the queue may hold",
                pool -> pool.settings().find(Setting.QUEUE_CAPACITY).orElse(null));
        gauge(
                "pools.overrides",
                null,
                "Settings that were changed on this instance alone",
                pool -> pool.overrides().size());
        addFindings(findings);
        if (first.stats().tasks() != null) {
            addTaskMeters();
        }
    }

    /** Adds or removes the meter that only an adaptive pool has. */
    void followSettings(PoolSnapshot pool) {
        boolean adaptive = pool.settings().find(Setting.ADAPTIVE).orElse(false);
        if (adaptive && adaptiveSize == null) {
            adaptiveSize = gauge(
                    "pools.adaptive.size",
                    THREADS,
                    "The size that an adaptive pool has chosen",
                    stat(PoolStats::corePoolSize));
        } else if (!adaptive && adaptiveSize != null) {
            registry.remove(adaptiveSize);
            meters.remove(adaptiveSize);
            adaptiveSize = null;
        }
    }

    /** Gives these task names meters, and removes those of any other. */
    void followNames(List<MainNames.Chosen> chosen) {
        Map<String, WorkMeters> dropped = new HashMap<>(byTaskName);
        chosen.forEach(work -> dropped.remove(work.name()));
        dropped.values().forEach(WorkMeters::remove);
        byTaskName.keySet().removeAll(dropped.keySet());
        for (MainNames.Chosen work : chosen) {
            byTaskName.computeIfAbsent(work.name(), _ -> new WorkMeters(registry, reading, tags, work));
        }
    }

    void remove() {
        meters.forEach(registry::remove);
        timerRemovals.forEach(Runnable::run);
        followNames(List.of());
    }

    /** Names, units and tag keys are those of Micrometer's {@code ExecutorServiceMetrics}. */
    private void addStandardMeters() {
        gauge("executor.pool.size", THREADS, "Threads in the pool", stat(PoolStats::poolSize));
        gauge("executor.pool.core", THREADS, "The core size in force", stat(PoolStats::corePoolSize));
        gauge("executor.pool.max", THREADS, "The maximum size in force", stat(PoolStats::maximumPoolSize));
        gauge("executor.active", THREADS, "Threads that are running a task", stat(PoolStats::activeCount));
        gauge("executor.queued", TASKS, "Tasks in the queue", stat(PoolStats::queueSize));
        gauge("executor.queue.remaining", TASKS, "Free places in the queue", stat(PoolStats::queueRemaining));
        if (first.stats().completedTaskCount() != null) {
            meters.add(
                    FunctionCounter.builder("executor.completed", reading, value(stat(PoolStats::completedTaskCount)))
                            .description("Tasks that workers have finished")
                            .baseUnit(TASKS)
                            .tags(tags)
                            .register(registry));
        }
    }

    private void addFindings(Findings findings) {
        String pool = first.name();
        for (Finding.Kind kind : Finding.Kind.values()) {
            if (Findings.canRaise(kind, first)) {
                meters.add(Gauge.builder("pools.findings", () -> countOf(findings.of(pool), kind))
                        .description("1 while a finding of this kind is open")
                        .tags(tags.and("kind", kind.toString()))
                        .register(registry));
            }
        }
    }

    private static int countOf(List<Finding> findings, Finding.Kind kind) {
        int count = 0;
        for (Finding finding : findings) {
            count += finding.kind() == kind ? 1 : 0;
        }
        return count;
    }

    private void addTaskMeters() {
        for (Outcome outcome : Outcome.values()) {
            meters.add(FunctionCounter.builder("pools.tasks", reading, value(task(tasks -> tasks.count(outcome))))
                    .description("Submissions by how they ended")
                    .tags(tags.and("outcome", outcome.toString()))
                    .register(registry));
        }
        gauge("pools.queue.peak", null, "The most tasks queued at once lately", task(TaskStats::queuePeak));
        gauge("pools.active.peak", null, "The most tasks running at once lately", task(TaskStats::activePeak));
        age("pools.queue.oldest", "Age of the oldest task that waits for a thread", TaskStats::oldestWaiting);
        age("pools.task.oldest", "Age of the oldest running task", TaskStats::oldestRunning);
        for (TaskTimer timer : TaskTimer.values()) {
            addTimer(timer);
        }
    }

    private void addTimer(TaskTimer timer) {
        Supplier<PoolSnapshot> counts = reading.newReader();
        FunctionTimer.Builder<PoolReading> builder = FunctionTimer.builder(
                        timer.meterName,
                        reading,
                        _ -> timer.of(counts.get()).count(),
                        value(pool -> timer.of(pool).totalSeconds()),
                        TimeUnit.SECONDS)
                .description(timer.description)
                .tags(tags);
        Meter.Id id = new Meter.Id(timer.meterName, tags, null, timer.description, Meter.Type.TIMER);
        timerRemovals.add(registries.addTimer(registry, id, () -> builder.register(registry), () -> {
            Supplier<PoolSnapshot> reader = reading.newReader();
            return () -> timer.of(reader.get());
        }));
        for (double phi : PERCENTILES) {
            timeGauge(
                    timer.meterName + ".percentile",
                    timer.description + " lately, on this instance",
                    tags.and("phi", Double.toString(phi)),
                    tasks -> percentile(timer, tasks, phi));
        }
    }

    private double percentile(TaskTimer timer, TaskStats tasks, double phi) {
        Timing recent = reading.recent(timer, tasks);
        return recent.count() == 0 ? Double.NaN : recent.quantileSeconds(phi);
    }

    private void age(String name, String description, Function<TaskStats, Duration> age) {
        timeGauge(name, description, tags, tasks -> age.apply(tasks).toNanos() / 1e9);
    }

    private void timeGauge(String name, String description, Tags allTags, Function<TaskStats, Number> seconds) {
        meters.add(TimeGauge.builder(name, reading, TimeUnit.SECONDS, value(task(seconds)))
                .description(description)
                .tags(allTags)
                .register(registry));
    }

    private @Nullable Meter gauge(
            String name, @Nullable String unit, String description, Function<PoolSnapshot, @Nullable Number> figure) {
        if (figure.apply(first) == null) {
            return null;
        }
        Meter gauge = Gauge.builder(name, reading, value(figure))
                .description(description)
                .baseUnit(unit)
                .tags(tags)
                .register(registry);
        meters.add(gauge);
        return gauge;
    }

    private ToDoubleFunction<PoolReading> value(Function<PoolSnapshot, @Nullable Number> figure) {
        Supplier<PoolSnapshot> reader = reading.newReader();
        return _ -> {
            try {
                Number value = figure.apply(reader.get());
                return value == null ? Double.NaN : value.doubleValue();
            } catch (Throwable unreadable) {
                // An adopted pool's getter threw, which the pool registry logs. A counter that throws fails the scrape.
                return Double.NaN;
            }
        };
    }

    private static Function<PoolSnapshot, @Nullable Number> stat(Function<PoolStats, @Nullable Number> figure) {
        return pool -> figure.apply(pool.stats());
    }

    private static Function<PoolSnapshot, @Nullable Number> task(Function<TaskStats, Number> figure) {
        return pool -> figure.apply(requireNonNull(pool.stats().tasks()));
    }
}
