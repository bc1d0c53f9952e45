package dev.pools.metrics;

import dev.pools.Timing;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tags;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Supplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** Exports a task timer as counters to StatsD and OTLP. Their classes are matched by name, as they may be absent. */
final class PushCounters implements TimerSupplement {

    private static final String STATSD = "io.micrometer.statsd.StatsdMeterRegistry";
    private static final String OTLP = "io.micrometer.registry.otlp.OtlpMeterRegistry";

    /** Micrometer holds the source of a counter only weakly. */
    private record Counter(Meter meter, Supplier<Timing> source) {}

    @Override
    public Runnable add(Added added) {
        List<Counter> counters = new ArrayList<>();
        if (isOfType(added, STATSD)) {
            // StatsD would send a line for every task that the timer has counted. It sends counters as whole numbers.
            added.registry().remove(added.timer());
            counters.add(counter(added, ".count", Tags.empty(), null, Timing::count));
            counters.add(
                    counter(added, ".total", Tags.empty(), "milliseconds", timing -> timing.totalSeconds() * 1000));
        } else if (isOfType(added, OTLP)) {
            for (int i = 0; i <= Timing.BOUNDS.size(); i++) {
                int bucket = i;
                String bound = i < Timing.BOUNDS.size()
                        ? Double.toString(Timing.BOUNDS.get(i).toNanos() / 1e9)
                        : "+Inf";
                counters.add(counter(
                        added, ".duration.bucket", Tags.of("le", bound), null, timing -> timing.countUpTo(bucket)));
            }
        }
        return () -> counters.forEach(counter -> added.registry().remove(counter.meter()));
    }

    private static Counter counter(
            Added added, String suffix, Tags tags, @Nullable String unit, ToDoubleFunction<Timing> figure) {
        Supplier<Timing> source = added.newReader().get();
        Meter.Id id = added.requested();
        Meter meter = FunctionCounter.builder(
                        id.getName() + suffix, source, timing -> figure.applyAsDouble(timing.get()))
                .description(id.getDescription())
                .baseUnit(unit)
                .tags(tags.and(id.getTags()))
                .register(added.registry());
        return new Counter(meter, source);
    }

    private static boolean isOfType(Added added, String className) {
        for (Class<?> type = added.registry().getClass(); type != null; type = type.getSuperclass()) {
            if (type.getName().equals(className)) {
                return true;
            }
        }
        return false;
    }
}
