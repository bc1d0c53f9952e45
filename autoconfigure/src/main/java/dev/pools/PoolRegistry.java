package dev.pools;

import java.util.List;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.SortedSet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * Lists, reads and changes the application's pools. A method that takes a name throws {@link NoSuchElementException},
 * listing the names that exist, when no pool has it.
 */
public interface PoolRegistry {

    /** Returns the names of all pools, adopted ones included. */
    SortedSet<String> names();

    /** Returns a pool that was configured under {@code pools.*}, or {@linkplain #create created}. */
    Pool pool(String name);

    /**
     * Makes a pool as if these settings stood under {@code pools.<name>}: it inherits {@code pools.defaults}, has meters
     * and findings, and drains with the others. It is no bean, and lasts as long as the application.
     *
     * @throws IllegalArgumentException if the name is taken or invalid, or the settings are invalid
     * @throws IllegalStateException if the application is shutting down
     */
    Pool create(String name, PoolSettings settings);

    /** Returns one pool's settings and counts. */
    PoolSnapshot snapshot(String name);

    /** Returns every pool's settings and counts, sorted by name. An adopted pool whose getters throw is left out. */
    List<PoolSnapshot> snapshots();

    /** Returns a pool's open findings as of the last second, the most urgent first. */
    List<Finding> findings(String name);

    /** Returns the size that a pool's recent load calls for; empty for an adopted pool, whose tasks are not timed. */
    Optional<SizeAdvice> sizeAdvice(String name);

    /** Returns a pool's workers; none for an adopted pool, whose threads cannot be told from others. */
    List<WorkerSnapshot> workers(String name);

    /** Counts a pool's queued tasks by name and by tenant. Unlike a snapshot, it takes a pass over the queue. */
    QueuedTasks queuedTasks(String name);

    /** Returns the tasks, in any pool, for which this pool's workers wait. It may take a pass over every queue. */
    List<AwaitedTask> awaitedTasks(String name);

    /**
     * Overrides settings of a running pool, all or nothing. Settings that the request leaves out stay as they are.
     *
     * @throws IllegalArgumentException if a value, or the combination it would lead to, is invalid
     * @throws IllegalStateException if this pool cannot make the change while it runs
     */
    PoolChange change(String name, ChangeRequest request);

    /** Overrides settings until the next reset or restart. */
    default PoolChange change(String name, PoolSettings settings) {
        return change(name, ChangeRequest.of(settings));
    }

    /** Drops a pool's overrides, so that it runs as configured. */
    PoolChange reset(String name, PoolChange.Source source, @Nullable String principal);

    /** Drops a pool's overrides, so that it runs as configured. */
    default PoolChange reset(String name) {
        return reset(name, PoolChange.Source.CODE, null);
    }

    /** Returns a pool's recent changes, newest first. */
    List<PoolChange> history(String name);

    /**
     * Observes an executor that the application made itself. It is never replaced or stopped.
     *
     * @throws IllegalArgumentException if the name is taken or the executor is of a kind that cannot be observed
     */
    void adopt(String name, Executor executor);
}
