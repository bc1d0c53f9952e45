package dev.pools.engine.queue;

import org.jspecify.annotations.Nullable;

/** What a {@link SortedQueue} knows of a task while it waits or runs. Its {@code queuedAt} is a serial number. */
final class Entry extends Node {

    final Node task;
    final Group group;

    /** Its expected run time while it waits, and what its group was charged once it runs. */
    long nanos;

    // Both are null once it runs.
    Group.@Nullable Line line;
    WorkByRank.@Nullable Sum sum;

    /** The interval of {@link RunningTasks} in which it started. */
    int startedIn;

    Entry(Node task, Group group, long nanos) {
        this.task = task;
        this.group = group;
        this.nanos = nanos;
    }

    boolean isWaiting() {
        return line != null;
    }
}
