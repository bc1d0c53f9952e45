package dev.pools.metrics;

import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.history.TickListener;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.Gauge;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.binder.MeterBinder;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.LongSupplier;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;
import org.springframework.context.event.EventListener;

/** Gives every pool its meters. They only read what the pools count, so nothing here runs on a task's path. */
public final class PoolMeters implements MeterBinder, TickListener, AutoCloseable {

    private final PoolRegistry pools;
    private final Findings findings;
    private final ReloadStatus reloads;
    private final LongSupplier nanoTime;
    private final Map<String, PoolReading> readings = new ConcurrentHashMap<>();
    private final Map<MeterRegistry, Map<String, MeterSet>> sets = new HashMap<>();
    private final List<Meter> reloadMeters = new ArrayList<>();

    public PoolMeters(PoolRegistry pools, Findings findings, ReloadStatus reloads, LongSupplier nanoTime) {
        this.pools = pools;
        this.findings = findings;
        this.reloads = reloads;
        this.nanoTime = nanoTime;
    }

    @Override
    public synchronized void bindTo(MeterRegistry registry) {
        countReloads(registry, "succeeded", ReloadStatus::successes);
        countReloads(registry, "failed", ReloadStatus::failures);
        reloadMeters.add(Gauge.builder("pools.reload.failing", reloads, status -> status.failure() == null ? 0 : 1)
                .description("1 while the latest reload of the configuration was refused")
                .register(registry));
        Map<String, MeterSet> byPool = sets.computeIfAbsent(registry, key -> new HashMap<>());
        pools.names().forEach(pool -> bind(registry, byPool, pool));
    }

    private void countReloads(MeterRegistry registry, String outcome, ToDoubleFunction<ReloadStatus> count) {
        reloadMeters.add(FunctionCounter.builder("pools.reloads", reloads, count)
                .description("Reloads of the configuration by how they ended")
                .tag("outcome", outcome)
                .register(registry));
    }

    private void bind(MeterRegistry registry, Map<String, MeterSet> byPool, String pool) {
        PoolReading reading =
                readings.computeIfAbsent(pool, name -> new PoolReading(() -> pools.snapshot(name), nanoTime));
        byPool.computeIfAbsent(pool, name -> new MeterSet(registry, reading, findings))
                .follow();
    }

    /** Follows pools that join or change. */
    @EventListener({PoolEvent.Added.class, PoolEvent.Changed.class})
    public synchronized void on(PoolEvent event) {
        // A child context's events come here too.
        if (readings.containsKey(event.pool()) || pools.names().contains(event.pool())) {
            sets.forEach((registry, byPool) -> bind(registry, byPool, event.pool()));
        }
    }

    @Override
    public void onTick(long nanos, List<PoolSnapshot> snapshots) {
        for (PoolSnapshot pool : snapshots) {
            PoolReading reading = readings.get(pool.name());
            if (reading != null) {
                reading.onTick(nanos, pool.stats().tasks());
            }
        }
    }

    @Nullable
    PoolReading reading(String pool) {
        return readings.get(pool);
    }

    @Override
    public synchronized void close() {
        sets.forEach((registry, byPool) -> {
            reloadMeters.forEach(registry::remove);
            byPool.values().forEach(MeterSet::remove);
        });
        sets.clear();
    }
}
