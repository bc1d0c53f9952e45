package dev.pools.metrics;

import dev.pools.Timing;
import io.micrometer.core.instrument.FunctionTimer;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;

/**
 * What must be known once for each meter registry, however many application contexts put their pools into it: which
 * names are taken, and what the registry's filters made of each timer. A child context uses its parent's instance.
 */
public final class MeterRegistries {

    private record Claim(MeterRegistry registry, String name) {}

    private final List<TimerSupplement> supplements = new ArrayList<>();
    private final Map<Claim, Object> owners = new ConcurrentHashMap<>();
    private final Set<MeterRegistry> listenedTo = ConcurrentHashMap.newKeySet();

    /** While a thread registers a timer: the meter that each registry has made of it. */
    @SuppressWarnings("ThreadLocalUsage") // It is set only for the length of one call.
    private final ThreadLocal<Map<MeterRegistry, Meter>> registering = new ThreadLocal<>();

    public MeterRegistries(List<? extends TimerSupplement> supplements) {
        this.supplements.addAll(supplements);
        this.supplements.add(new PushCounters());
    }

    /** Returns whether the name is this owner's to use. Two pools of one name would have the same meter ids. */
    boolean claim(MeterRegistry registry, String name, Object owner) {
        return owners.computeIfAbsent(new Claim(registry, name), _ -> owner).equals(owner);
    }

    void release(Object owner) {
        owners.values().removeIf(owner::equals);
    }

    /**
     * Registers a timer, supplements it in the registry or in each member of a composite, and returns what removes it
     * all. Micrometer shows a member's filtered id only to that member's listeners, so they collect it.
     */
    Runnable addTimer(
            MeterRegistry registry,
            Meter.Id requested,
            Supplier<FunctionTimer> register,
            Supplier<Supplier<Timing>> newReader) {
        listenTo(registry);
        Map<MeterRegistry, Meter> made = new HashMap<>();
        registering.set(made);
        FunctionTimer timer;
        try {
            timer = register.get();
        } finally {
            registering.remove();
        }
        List<Runnable> removals = new ArrayList<>(List.of(() -> registry.remove(timer)));
        for (TimerSupplement.Added added : inMembers(registry, requested, made, newReader)) {
            supplements.forEach(supplement -> removals.add(supplement.add(added)));
        }
        return () -> removals.forEach(Runnable::run);
    }

    private void listenTo(MeterRegistry registry) {
        if (listenedTo.add(registry)) {
            registry.config().onMeterAdded(meter -> {
                Map<MeterRegistry, Meter> made = registering.get();
                if (made != null && meter instanceof FunctionTimer) {
                    made.put(registry, meter);
                }
            });
        }
        if (registry instanceof CompositeMeterRegistry composite) {
            composite.getRegistries().forEach(this::listenTo);
        }
    }

    /** Leaves out a registry whose filters denied the timer. */
    private static List<TimerSupplement.Added> inMembers(
            MeterRegistry registry,
            Meter.Id requested,
            Map<MeterRegistry, Meter> made,
            Supplier<Supplier<Timing>> newReader) {
        Meter timer = made.remove(registry);
        if (registry instanceof CompositeMeterRegistry composite) {
            // A composite inside another is bypassed, and then has made no meter of its own.
            Meter.Id passedOn = timer == null ? requested : timer.getId();
            return composite.getRegistries().stream()
                    .flatMap(member -> inMembers(member, passedOn, made, newReader).stream())
                    .toList();
        }
        return timer == null ? List.of() : List.of(new TimerSupplement.Added(registry, requested, timer, newReader));
    }
}
