package dev.pools.metrics;

import dev.pools.Timing;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import java.util.function.Supplier;

/**
 * Exports a task timer to one kind of registry in a form that suits it better. Micrometer can read a timer that it did
 * not record itself only as a count and a total.
 */
public interface TimerSupplement {

    /**
     * A timer that has just been added to a registry.
     *
     * @param requested its id before that registry's filters
     * @param timer the meter, whose id has been through the filters
     * @param newReader makes a source of the timer's histogram; each value that is exported needs its own
     */
    record Added(MeterRegistry registry, Meter.Id requested, Meter timer, Supplier<Supplier<Timing>> newReader) {}

    /** Supplements the timer if its registry is of the right kind, and returns what undoes that. */
    Runnable add(Added added);
}
