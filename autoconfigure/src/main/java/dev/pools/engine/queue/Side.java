package dev.pools.engine.queue;

import java.util.concurrent.atomic.AtomicLongFieldUpdater;

/** The inbox or the outbox of a {@link FifoQueue}. Its counts are written under its lock, and read without it. */
final class Side<N extends Node> extends LockedList<N> {

    private static final AtomicLongFieldUpdater<Side<?>> PLACES = AtomicLongFieldUpdater.newUpdater(type(), "places");
    private static final AtomicLongFieldUpdater<Side<?>> NODES = AtomicLongFieldUpdater.newUpdater(type(), "nodes");

    volatile long places;
    volatile long nodes;

    /** A past count of the other side's places, which saves reading its cache line. */
    long otherPlaces;

    // Keeps the other side off this one's cache lines.
    long after0,
            after1,
            after2,
            after3,
            after4,
            after5,
            after6,
            after7,
            after8,
            after9,
            after10,
            after11,
            after12,
            after13,
            after14,
            after15;

    @SuppressWarnings("unchecked") // A class literal cannot have a type argument.
    private static Class<Side<?>> type() {
        return (Class<Side<?>>) (Class<?>) Side.class;
    }

    void countPlace() {
        PLACES.lazySet(this, places + 1);
    }

    void countNode() {
        NODES.lazySet(this, nodes + 1);
    }
}
