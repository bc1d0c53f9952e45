package dev.pools.engine.queue;

import org.jspecify.annotations.Nullable;

/**
 * Something that waits in a queue. It carries its own links, so that queueing it allocates nothing and cannot fail, and
 * removing it takes constant time.
 */
public class Node {

    /** When it began to wait, or when it is due, on the scale of {@link System#nanoTime()}. */
    public long queuedAt;

    /** Whether it keeps its place in the queue when it is polled. Whoever polls it must release the place. */
    public boolean keepsPlace;

    /** Whether the poll that returned it had to wait, so that a time read before that poll is out of date. */
    public boolean polledSlowly;

    @Nullable
    Node previous;

    @Nullable
    Node next;

    /** The queue that it is in, or that queue's record of it. Written under that queue's lock. */
    @Nullable
    Object holder;

    /** The line of its key, from when it has that key's turn until it passes the turn on. */
    @Nullable
    Object turn;

    /** Returns whether a queue needs to hear when this ends: it has a key's turn, or counts towards a group's share. */
    public final boolean isTracked() {
        return holder != null || turn != null;
    }
}
