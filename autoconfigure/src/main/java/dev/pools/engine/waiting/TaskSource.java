package dev.pools.engine.waiting;

import org.jspecify.annotations.Nullable;

/** The queue, as those who wait for it see it. */
public interface TaskSource<T> {

    @Nullable
    T poll();

    /** Returns whether a poll could succeed. It must see the task of an offer that has looked for idle workers. */
    boolean hasReady();

    /** Returns about how many tasks wait only for a worker. */
    int readyCount();

    /** Returns the one of those that has waited longest. */
    @Nullable
    T oldestReady();

    /** Returns a count that grows by one with each task that leaves the queue. */
    long departures();
}
