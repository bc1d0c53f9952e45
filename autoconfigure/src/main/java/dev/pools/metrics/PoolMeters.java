package dev.pools.metrics;

import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.TaskStats;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.history.History;
import dev.pools.history.TickListener;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;
import org.springframework.context.event.EventListener;

/** Gives every pool its meters. They only read what the pools count, so nothing here runs on a task's path. */
public final class PoolMeters implements MeterBinder, TickListener, AutoCloseable {

    /** The name under which the reload meters are claimed; no pool can have it. */
    private static final String RELOADS = "";

    private final PoolRegistry pools;
    private final Findings findings;
    private final History history;
    private final ReloadStatus reloads;
    private final MeterRegistries registries;
    private final LongSupplier nanoTime;
    private final Map<String, PoolReading> readings = new HashMap<>();
    private final Map<String, MainNames> mainNames = new HashMap<>();
    private final Map<MeterRegistry, Map<String, MeterSet>> sets = new HashMap<>();
    private final List<Runnable> reloadRemovals = new ArrayList<>();
    /** Adopted pools that could not be read when they were to get their meters. */
    private final Set<String> unbound = new HashSet<>();

    public PoolMeters(
            PoolRegistry pools,
            Findings findings,
            History history,
            ReloadStatus reloads,
            MeterRegistries registries,
            LongSupplier nanoTime) {
        this.pools = pools;
        this.findings = findings;
        this.history = history;
        this.reloads = reloads;
        this.registries = registries;
        this.nanoTime = nanoTime;
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        if (sets.putIfAbsent(registry, new HashMap<>()) == null && registries.claim(registry, RELOADS, this)) {
            countReloads(registry, "succeeded", ReloadStatus::successes);
            countReloads(registry, "failed", ReloadStatus::failures);
            Meter failing = Gauge.builder("pools.reload.failing", reloads, status -> status.failure() == null ? 0 : 1)
                    .description("1 while the latest reload of the configuration was refused")
                    .register(registry);
            reloadRemovals.add(() -> registry.remove(failing));
        }
        pools.names().forEach(this::bind);
    }

    private void countReloads(MeterRegistry registry, String outcome, ToDoubleFunction<ReloadStatus> count) {
        Meter counter = FunctionCounter.builder("pools.reloads", reloads, count)
                .description("Reloads of the configuration by how they ended")
                .tag("outcome", outcome)
                .register(registry);
        reloadRemovals.add(() -> registry.remove(counter));
    }

    private void bind(String pool) {
        PoolReading reading = readings.computeIfAbsent(
                pool, name -> new PoolReading(() -> pools.snapshot(name), () -> history.of(name), nanoTime));
        PoolSnapshot snapshot;
        try {
            snapshot = reading.refresh();
        } catch (Throwable unreadable) {
            // An adopted pool's getter threw, which the pool registry logs.
            unbound.add(pool);
            return;
        }
        MainNames names = mainNames.computeIfAbsent(pool, _ -> new MainNames());
        sets.forEach((registry, byPool) -> {
            if (registries.claim(registry, pool, this)) {
                MeterSet set = byPool.computeIfAbsent(
                        pool, _ -> new MeterSet(registry, registries, reading, snapshot, findings));
                set.followSettings(snapshot);
                set.followNames(names.chosen());
            }
        });
    }

    /** Follows pools that join or change. */
    @EventListener({PoolEvent.Added.class, PoolEvent.Changed.class})
    public synchronized void on(PoolEvent event) {
        // A child context's events come here too.
        if (readings.containsKey(event.pool()) || pools.names().contains(event.pool())) {
            bind(event.pool());
        }
    }

    @Override
    public synchronized void onTick(long nanos, List<PoolSnapshot> snapshots) {
        for (PoolSnapshot pool : snapshots) {
            TaskStats tasks = pool.stats().tasks();
            MainNames names = mainNames.get(pool.name());
            boolean namesChanged = names != null && tasks != null && names.update(tasks.byName());
            if (unbound.remove(pool.name()) || namesChanged) {
                bind(pool.name());
            }
        }
    }

    @Override
    public synchronized void close() {
        reloadRemovals.forEach(Runnable::run);
        reloadRemovals.clear();
        sets.values().forEach(byPool -> byPool.values().forEach(MeterSet::remove));
        sets.clear();
        registries.release(this);
    }
}
