package dev.pools.control;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.FAIR;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SHARE;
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
import dev.pools.sizing.Sample;
import dev.pools.sizing.SizingDriver;
import java.time.Duration;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** Gives each adaptive pool a {@link SizingDriver}, and runs it on the background thread at the times that it asks for. */
final class AdaptiveSizing implements TickListener {

    private static final Log LOG = LogFactory.getLog(AdaptiveSizing.class);

    /** Under {@code fair}, a flood leaves up to 13% of the threads idle, beside those that the others use by turns. */
    private static final double USABLE_UNDER_FAIR = 0.8;

    private final DefaultPoolRegistry registry;
    private final ScheduledExecutorService ticker;
    private final Set<String> driven = new HashSet<>();
    private final Set<String> failing = new HashSet<>();

    AdaptiveSizing(DefaultPoolRegistry registry, ScheduledExecutorService ticker) {
        this.registry = registry;
        this.ticker = ticker;
    }

    @Override
    public void onTick(long nanos, List<PoolSnapshot> pools) {
        for (PoolSnapshot pool : pools) {
            if (isAdaptive(pool) && driven.add(pool.name())) {
                new DrivenPool(pool.name()).run();
            }
        }
    }

    /** Samples one pool until it is no longer adaptive. After a failure the next tick starts another. */
    private final class DrivenPool implements SizingDriver.Target, Runnable {

        private final String name;
        private final SizingDriver driver = new SizingDriver(this);

        DrivenPool(String name) {
            this.name = name;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored") // This method throws nothing.
        public void run() {
            try {
                PoolSnapshot pool = registry.find(name).snapshot();
                if (isAdaptive(pool)) {
                    ticker.schedule(this, driver.sample(state(pool)), TimeUnit.MILLISECONDS);
                    return;
                }
            } catch (Throwable failure) {
                if (failing.add(name)) {
                    LOG.error("Sizing pool '" + name + "' failed. It is tried again every second, silently", failure);
                }
            }
            driven.remove(name);
        }

        // The pool's own workers, not the machine's load: a pool that only waits still gains from threads when another
        // keeps the processors full.
        @Override
        public boolean isCpuLimited(int active) {
            int processors = Runtime.getRuntime().availableProcessors();
            return active >= processors
                    && WorkerCensus.of(registry.workers(name)).computing() >= processors;
        }

        @Override
        public void resize(int size, @Nullable String reason) {
            registry.adapt(name, size, reason);
        }
    }

    private static boolean isAdaptive(PoolSnapshot pool) {
        return pool.settings().find(ADAPTIVE).orElse(false);
    }

    private static SizingDriver.State state(PoolSnapshot pool) {
        return new SizingDriver.State(
                System.nanoTime(),
                System.currentTimeMillis(),
                pool.stats().corePoolSize(),
                bounds(pool.settings()),
                totals(pool.stats()),
                occupancy(pool));
    }

    private static Sample.Bounds bounds(PoolSettings settings) {
        return new Sample.Bounds(
                Math.max(1, settings.get(CORE_SIZE)),
                settings.get(MAX_SIZE),
                seconds(settings.get(KEEP_ALIVE)),
                Math.min(settings.get(MAX_SHARE), settings.get(FAIR) ? USABLE_UNDER_FAIR : 1));
    }

    private static Sample.Flow totals(PoolStats stats) {
        TaskStats tasks = tasks(stats);
        TaskCounts counts = TaskCounts.of(stats, tasks);
        return new Sample.Flow(
                counts.arrived(),
                tasks.count(Outcome.SUCCEEDED),
                tasks.count(Outcome.FAILED),
                counts.turnedAway(),
                tasks.runTime());
    }

    private static Sample.Occupancy occupancy(PoolSnapshot pool) {
        TaskStats tasks = tasks(pool.stats());
        int capacity = pool.settings().get(QUEUE_CAPACITY);
        return new Sample.Occupancy(
                pool.stats().activeCount(),
                tasks.readyCount(),
                seconds(tasks.oldestWaiting()),
                Math.max(0, capacity - pool.stats().queueSize()),
                tasks.activePeak(),
                Math.max(0, capacity - tasks.queuePeak()));
    }

    private static TaskStats tasks(PoolStats stats) {
        return requireNonNull(stats.tasks(), "Only a configured pool can be adaptive");
    }

    private static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }
}
