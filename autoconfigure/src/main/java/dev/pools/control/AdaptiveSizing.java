package dev.pools.control;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static java.util.Objects.requireNonNull;

import dev.pools.Outcome;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.TaskStats;
import dev.pools.history.TaskCounts;
import dev.pools.history.TickListener;
import dev.pools.history.WorkerCensus;
import dev.pools.sizing.Decision;
import dev.pools.sizing.Sample;
import dev.pools.sizing.SizeController;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;

/**
 * Turns snapshots of the adaptive pools into samples for their controllers, and applies the decisions. A pool whose
 * threads are in full use also gets three glances between two ticks.
 */
final class AdaptiveSizing implements TickListener {

    private static final long GLANCE_MILLIS = 250;

    /** After a pause, the glances that were due in it all come at once. */
    private static final double SHORTEST_SAMPLE_SECONDS = 0.1;

    private final DefaultPoolRegistry registry;
    private final ScheduledExecutorService ticker;
    private final Map<String, Reading> readings = new HashMap<>();

    private record Reading(long nanos, PoolStats stats, boolean cpuLimited, SizeController controller) {}

    AdaptiveSizing(DefaultPoolRegistry registry, ScheduledExecutorService ticker) {
        this.registry = registry;
        this.ticker = ticker;
    }

    @Override
    @SuppressWarnings("FutureReturnValueIgnored") // What fails in a glance fails in a tick too, which logs it.
    public void onTick(long nanos, List<PoolSnapshot> pools) {
        pools.forEach(pool -> look(pool, nanos, true));
        if (!busyPools().isEmpty()) {
            for (long delay = GLANCE_MILLIS; delay < 1000; delay += GLANCE_MILLIS) {
                ticker.schedule(this::glance, delay, TimeUnit.MILLISECONDS);
            }
        }
    }

    private void glance() {
        for (String name : busyPools()) {
            look(registry.snapshot(name), System.nanoTime(), false);
        }
    }

    private List<String> busyPools() {
        return readings.entrySet().stream()
                .filter(pool -> pool.getValue().controller.isBusy())
                .map(Map.Entry::getKey)
                .toList();
    }

    private void look(PoolSnapshot pool, long nanos, boolean thoroughly) {
        Reading last = readings.remove(pool.name());
        if (pool.settings().find(ADAPTIVE).orElse(false)) {
            readings.put(
                    pool.name(),
                    last == null
                            ? new Reading(nanos, pool.stats(), false, SizeController.initial())
                            : adapt(pool, nanos, last, thoroughly));
        }
    }

    private Reading adapt(PoolSnapshot pool, long nanos, Reading last, boolean thoroughly) {
        double seconds = (nanos - last.nanos) / 1e9;
        if (seconds < SHORTEST_SAMPLE_SECONDS) {
            return last;
        }
        int size = pool.stats().corePoolSize();
        // A census reads every worker, so a glance takes one only if the answer may well have changed.
        boolean census = thoroughly || last.cpuLimited || size != last.stats.corePoolSize();
        boolean cpuLimited = census && isCpuLimited(pool);
        Decision decision = last.controller.decide(new Sample(
                seconds, size, bounds(pool.settings()), flow(last.stats, pool.stats()), occupancy(pool), cpuLimited));
        if (decision.reason() != null) {
            registry.adapt(pool.name(), decision.size(), decision.reason());
        }
        return new Reading(nanos, pool.stats(), cpuLimited, decision.next());
    }

    private static Sample.Bounds bounds(PoolSettings settings) {
        return new Sample.Bounds(
                Math.max(1, settings.get(CORE_SIZE)), settings.get(MAX_SIZE), seconds(settings.get(KEEP_ALIVE)));
    }

    private static Sample.Flow flow(PoolStats before, PoolStats now) {
        TaskStats earlier = tasks(before);
        TaskStats later = tasks(now);
        TaskCounts added = TaskCounts.of(now, later).since(TaskCounts.of(before, earlier));
        return new Sample.Flow(
                added.arrived(),
                later.count(Outcome.SUCCEEDED) - earlier.count(Outcome.SUCCEEDED),
                later.count(Outcome.FAILED) - earlier.count(Outcome.FAILED),
                added.turnedAway(),
                added.runSeconds());
    }

    private static Sample.Occupancy occupancy(PoolSnapshot pool) {
        TaskStats tasks = tasks(pool.stats());
        int capacity = pool.settings().get(QUEUE_CAPACITY);
        return new Sample.Occupancy(
                pool.stats().activeCount(),
                tasks.readyCount(),
                seconds(tasks.oldestWaiting()),
                pool.stats().queueSize() >= capacity,
                tasks.activePeak(),
                Math.max(0, capacity - tasks.queuePeak()));
    }

    // The pool's own workers, not the machine's load: a pool that only waits still gains from threads when another
    // keeps the processors full.
    private boolean isCpuLimited(PoolSnapshot pool) {
        int processors = Runtime.getRuntime().availableProcessors();
        return pool.stats().activeCount() >= processors
                && WorkerCensus.of(registry.workers(pool.name())).computing() >= processors;
    }

    private static TaskStats tasks(PoolStats stats) {
        return requireNonNull(stats.tasks(), "Only a configured pool can be adaptive");
    }

    private static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }
}
