package dev.pools.control;

import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.QUEUE_TYPE;

import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.QueueType;
import dev.pools.QueuedTasks;
import dev.pools.Setting;
import dev.pools.WorkerSnapshot;
import dev.pools.engine.PoolEngine;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** One of our own pools, as the registry manages it. */
record EnginePool(PoolEngine engine) implements ManagedPool {

    @Override
    public PoolSettings settings() {
        return engine.settings();
    }

    @Override
    public PoolStats stats() {
        return engine.stats();
    }

    @Override
    public List<WorkerSnapshot> workers() {
        return engine.workers();
    }

    @Override
    public QueuedTasks queuedTasks() {
        return engine.queuedTasks();
    }

    @Override
    public @Nullable String whyFixed(Setting<?> setting) {
        return setting == QUEUE_CAPACITY && settings().get(QUEUE_TYPE) == QueueType.SYNCHRONOUS
                ? "a synchronous queue holds no tasks; use queue-type resizable to change the capacity live"
                : null;
    }

    @Override
    public void apply(PoolSettings target) {
        engine.apply(target);
    }
}
