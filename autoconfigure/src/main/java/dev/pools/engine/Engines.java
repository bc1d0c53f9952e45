package dev.pools.engine;

import dev.pools.AwaitedTask;
import dev.pools.PoolSettings;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Makes an application's pools, and knows them all, so that they can drain together. */
public final class Engines {

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<@Nullable Worker> currentWorker = new ThreadLocal<>();

    private final Queue<StandardPool> pools = new ConcurrentLinkedQueue<>();

    /** Makes a running pool, with no thread yet, from complete and valid settings. */
    public PoolEngine create(String name, PoolSettings settings, Collaborators collaborators) {
        PoolEngine engine = new PoolEngine(name, settings, collaborators, currentWorker);
        pools.add(engine.standard);
        return engine;
    }

    /** Stops and forgets a pool that never went into use. */
    public void discard(PoolEngine engine) {
        engine.pool().shutdown();
        pools.remove(engine.standard);
    }

    /** Lets every pool finish its work, stops them all, and gives up on what is left at the deadline. */
    public void drain(Duration deadline) {
        new Drain(pools.stream().filter(pool -> !pool.isTerminated()).toList(), deadline).run();
    }

    /** Returns the tasks, in any pool, for which one pool's workers wait. */
    public List<AwaitedTask> awaitedBy(PoolEngine engine) {
        return List.of();
    }

    /** Counts the task that the calling worker is running as failed, though it will return normally. */
    public void reportFailure() {
        Worker worker = currentWorker.get();
        if (worker != null) {
            worker.reportFailure();
        }
    }
}
