package dev.pools.history;

import dev.pools.PoolSnapshot;
import java.util.List;

/** A bean that is called about once a second on the one background thread. It must not block. */
@FunctionalInterface
public interface TickListener {

    /**
     * Looks at the pools.
     *
     * @param nanos when the snapshots were taken, on the scale of {@link System#nanoTime()}
     * @param pools every pool, sorted by name; all listeners get the same list
     */
    void onTick(long nanos, List<PoolSnapshot> pools);
}
