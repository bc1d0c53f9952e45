package dev.pools.metrics;

import static java.util.Objects.requireNonNull;

import dev.pools.Outcome;
import dev.pools.PoolSnapshot;
import dev.pools.TaskGroupStats;
import dev.pools.settings.SettingValues;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.atomic.DoubleAccumulator;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** The meters of one task name, in one pool and one registry. */
final class WorkMeters {

    private final MeterRegistry registry;
    private final PoolReading reading;
    private final MainNames.Chosen work;
    private final Tags tags;
    private final List<Meter> meters = new ArrayList<>();

    WorkMeters(MeterRegistry registry, PoolReading reading, Tags poolTags, MainNames.Chosen work) {
        this.registry = registry;
        this.reading = reading;
        this.work = work;
        // A name is the application's text, and a line break in it would start a new StatsD metric.
        this.tags = poolTags.and("task", SettingValues.printable(work.name()));
        meters.add(Gauge.builder("pools.work.running", reading, value(TaskGroupStats::running))
                .description("Tasks of this name that are on a worker")
                .tags(tags)
                .register(registry));
        counter("busy", "seconds", "Time that tasks of this name have held a worker", MainNames::busySeconds);
        counter(
                "waited",
                "seconds",
                "Time that tasks of this name waited for a worker",
                tasks -> tasks.waitTime().totalSeconds());
        counter(
                "finished",
                null,
                "Tasks of this name that a worker has finished",
                tasks -> tasks.runTime().count());
        counter("failed", null, "Tasks of this name that failed", tasks -> tasks.count(Outcome.FAILED));
        counter(
                "lost",
                null,
                "Tasks of this name that were rejected, discarded or expired",
                tasks -> tasks.count(Outcome.REJECTED) + tasks.count(Outcome.DISCARDED) + tasks.count(Outcome.EXPIRED));
    }

    void remove() {
        meters.forEach(registry::remove);
    }

    /** The counter starts at zero, or a registry that sends increments would send the name's whole past as one. */
    private void counter(
            String suffix, @Nullable String unit, String description, ToDoubleFunction<TaskGroupStats> figure) {
        double start = work.before() == null ? 0 : figure.applyAsDouble(work.before());
        ToDoubleFunction<PoolReading> total = value(figure);
        // A snapshot may miss a task just as it ends, and Prometheus would read any decrease as a restart.
        DoubleAccumulator highest = new DoubleAccumulator(Math::max, 0);
        meters.add(FunctionCounter.builder("pools.work." + suffix, reading, source -> {
                    highest.accumulate(total.applyAsDouble(source) - start);
                    return highest.get();
                })
                .description(description)
                .baseUnit(unit)
                .tags(tags)
                .register(registry));
    }

    private ToDoubleFunction<PoolReading> value(ToDoubleFunction<TaskGroupStats> figure) {
        Supplier<PoolSnapshot> reader = reading.newReader();
        return _ -> {
            for (TaskGroupStats tasks :
                    requireNonNull(reader.get().stats().tasks()).byName()) {
                if (tasks.name().equals(work.name())) {
                    return figure.applyAsDouble(tasks);
                }
            }
            return 0;
        };
    }
}
