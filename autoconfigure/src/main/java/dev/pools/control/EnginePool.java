package dev.pools.control;

import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.QUEUE_TYPE;

import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.QueueType;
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
    public @Nullable String whyFixed(Setting<?> setting) {
        QueueType type = settings().get(QUEUE_TYPE);
        if (setting != QUEUE_CAPACITY || (type != QueueType.ARRAY && type != QueueType.SYNCHRONOUS)) {
            return null;
        }
        return (type == QueueType.ARRAY ? "an array queue is allocated once" : "a synchronous queue holds no tasks")
                + "; use queue-type resizable to change the capacity live";
    }

    @Override
    public void apply(PoolSettings target) {
        engine.apply(target);
    }
}
