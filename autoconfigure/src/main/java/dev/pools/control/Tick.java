package dev.pools.control;

import dev.pools.PoolSnapshot;
import dev.pools.history.TickListener;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** One round of the background work: expires overrides, then shows every listener the same snapshots. */
final class Tick implements Runnable {

    private static final Log LOG = LogFactory.getLog(Tick.class);

    private final DefaultPoolRegistry registry;
    private final List<TickListener> listeners;
    private final Set<Object> failing = new HashSet<>();

    Tick(DefaultPoolRegistry registry, List<TickListener> listeners) {
        this.registry = registry;
        this.listeners = listeners;
    }

    @Override
    public void run() {
        contain("Reading the pools", () -> {
            registry.names().forEach(name -> contain("Expiry in pool '" + name + "'", () -> registry.expire(name)));
            List<PoolSnapshot> pools = registry.snapshots();
            long nanos = System.nanoTime();
            listeners.forEach(listener -> contain(listener, () -> listener.onTick(nanos, pools)));
        });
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
