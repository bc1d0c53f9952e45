package dev.pools.control;

import dev.pools.PoolSnapshot;
import dev.pools.history.TickListener;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/**
 * One round of the background work: expires overrides, then shows every listener the same snapshots. Once all pools have
 * been idle for a while and nobody reads them, most rounds only check that this is still so.
 */
final class Tick implements Runnable {

    /** With the default thresholds, rates have fallen to zero and findings have closed by then. */
    static final int IDLE_ROUNDS_BEFORE_SKIPPING = 30;

    static final int MOST_SKIPPED_IN_A_ROW = 14;

    private static final Log LOG = LogFactory.getLog(Tick.class);

    private final DefaultPoolRegistry registry;
    private final List<TickListener> listeners;
    private final Set<Object> failing = new HashSet<>();

    private List<PoolSnapshot> shown = List.of();
    private int idleRounds;
    private int skipped;
    private long skippedAt;

    Tick(DefaultPoolRegistry registry, List<TickListener> listeners) {
        this.registry = registry;
        this.listeners = listeners;
    }

    @Override
    public void run() {
        contain("Reading the pools", this::readPools);
    }

    private void readPools() {
        for (ControlledPool pool : registry.all()) {
            if (pool.hasOverrides()) {
                contain("Expiry in pool '" + pool.name() + "'", pool::expire);
            }
        }
        long nanos = System.nanoTime();
        boolean watched = registry.wasRead();
        if (!watched && idleRounds >= IDLE_ROUNDS_BEFORE_SKIPPING && skipped < MOST_SKIPPED_IN_A_ROW && isStillIdle()) {
            skipped++;
            skippedAt = nanos;
            return;
        }
        List<PoolSnapshot> pools = registry.snapshotsForTick();
        boolean idle = Idleness.holds(shown, pools);
        if (skipped > 0 && !idle) {
            // Or the listeners would spread what has just happened over all the rounds that they missed.
            show(skippedAt, shown);
        }
        show(System.nanoTime(), pools);
        shown = pools;
        skipped = 0;
        idleRounds = idle ? Math.min(idleRounds + 1, IDLE_ROUNDS_BEFORE_SKIPPING) : 0;
    }

    private boolean isStillIdle() {
        int index = 0;
        for (ControlledPool pool : registry.all()) {
            if (index == shown.size() || !pool.isIdleSince(shown.get(index++))) {
                return false;
            }
        }
        return true;
    }

    private void show(long nanos, List<PoolSnapshot> pools) {
        for (TickListener listener : listeners) {
            contain(listener, () -> listener.onTick(nanos, pools));
        }
    }

    private void contain(Object part, Runnable work) {
        try {
            work.run();
            failing.remove(part);
        } catch (Throwable failure) {
            if (failing.add(part)) {
                LOG.error(part + " failed. It is tried again every second, silently", failure);
            }
        }
    }
}
