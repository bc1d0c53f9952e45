package dev.pools.control;

import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.QueuedTasks;
import dev.pools.Setting;
import dev.pools.WorkerSnapshot;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** What the registry needs of a pool, whether it is ours or adopted. */
public interface ManagedPool {

    /** Returns the settings in force, read back from the pool. */
    PoolSettings settings();

    PoolStats stats();

    List<WorkerSnapshot> workers();

    default QueuedTasks queuedTasks() {
        return new QueuedTasks(Map.of(), Map.of());
    }

    /** Returns why this pool cannot change a live setting, or null if it can. */
    @Nullable
    String whyFixed(Setting<?> setting);

    /** Moves to a whole, valid set of settings. Calls never overlap. */
    void apply(PoolSettings target);

    /** Returns what the author of a change that was just applied should know about this kind of pool. */
    default List<String> caveats() {
        return List.of();
    }
}
