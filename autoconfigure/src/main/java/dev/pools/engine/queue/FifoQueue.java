package dev.pools.engine.queue;

import org.jspecify.annotations.Nullable;

/**
 * The queue in which tasks wait by default: first in, first out, exactly bounded, and with one atomic instruction for an
 * offer or a poll. It also counts the places of the tasks that wait elsewhere, so that one bound covers them all.
 *
 * <h2>Layout</h2>
 *
 * There are two lists, each with a lock and on cache lines of its own. Offers add to the <em>inbox</em> and polls take
 * from the <em>outbox</em>. A poll that finds the outbox empty moves the whole inbox over in one step, so under a backlog
 * submitters and workers rarely touch the same memory. Whoever needs both locks takes the outbox's first.
 *
 * <h2>Counting</h2>
 *
 * Each side has two counts that only grow. The inbox counts the places that were ever taken and the nodes that were ever
 * added; the outbox counts those that were given up and removed. The differences are the size and the number of nodes.
 * A <em>reserved</em> place is one that is taken with no node in it. An offer checks the bound against a remembered
 * count of the outbox, which can only overstate the size, and reads the real one before it refuses.
 *
 * <h2>Memory ordering</h2>
 *
 * Taking a lock is a full fence, but releasing it is not. So a thread that offers and then looks for idle workers might
 * look before its node is visible. What is visible by then is that it holds the lock, and {@link #hasNodes} waits for
 * the holder before it answers no. Hence, if a worker announces that it is idle and then calls {@code hasNodes}, while
 * a submitter offers and then looks for idle workers, at least one of them sees the other.
 */
public final class FifoQueue<N extends Node> {

    private final Side<N> inbox = new Side<>();
    private final Side<N> outbox = new Side<>();
    private final Peak peak = new Peak();

    /** Adds a node if fewer than {@code limit} places are taken. */
    public boolean offer(N node, int limit) {
        inbox.lock();
        try {
            if (!takePlace(limit)) {
                return false;
            }
            link(node);
            return true;
        } finally {
            inbox.unlock();
        }
    }

    /** Reserves a place if fewer than {@code limit} are taken. */
    public boolean reserve(int limit) {
        inbox.lock();
        try {
            return takePlace(limit);
        } finally {
            inbox.unlock();
        }
    }

    /**
     * Reserves a place for a key or a group that has some already. In the last quarter of the queue, each may have only
     * as many as it leaves free, so that a few which are stuck or flooded never take all the room.
     */
    public boolean reserveShared(int limit, int held) {
        return reserve(limit - Math.min(held, (limit + 3) / 4));
    }

    private boolean takePlace(int limit) {
        long size = inbox.places - inbox.otherPlaces;
        if (size >= Math.min(limit, peak.current())) {
            inbox.otherPlaces = outbox.places;
            size = inbox.places - inbox.otherPlaces;
            if (size >= limit) {
                return false;
            }
            peak.observe((int) size + 1);
        }
        inbox.countPlace();
        return true;
    }

    /** Adds a node in a place that was reserved for it. */
    public void addReserved(N node) {
        inbox.lock();
        try {
            link(node);
        } finally {
            inbox.unlock();
        }
    }

    private void link(N node) {
        node.holder = this;
        inbox.addLast(node);
        inbox.countNode();
    }

    /** Gives up a reserved place. */
    public void release() {
        outbox.lock();
        try {
            outbox.countPlace();
        } finally {
            outbox.unlock();
        }
    }

    public @Nullable N poll() {
        return poll(false);
    }

    /** Takes the next node and leaves its place reserved. The caller may hold another lock. */
    @Nullable
    N pollReserving() {
        return poll(true);
    }

    private @Nullable N poll(boolean reserving) {
        if (outbox.isEmpty() && outbox.nodes == inbox.nodes) {
            return null;
        }
        boolean waited = reserving ? outbox.lock() : outbox.lockWithBackOff();
        try {
            if (outbox.isEmpty()) {
                waited |= collect();
            }
            N node = outbox.first();
            if (node != null) {
                unlink(node, reserving || node.keepsPlace);
                node.polledSlowly = waited;
            }
            return node;
        } finally {
            outbox.unlock();
        }
    }

    /** Moves the inbox to the end of the outbox, whose lock the caller holds. Returns whether it had to wait. */
    private boolean collect() {
        boolean waited = inbox.lock();
        try {
            outbox.takeAll(inbox);
            return waited;
        } finally {
            inbox.unlock();
        }
    }

    private void unlink(N node, boolean keepPlace) {
        outbox.remove(node);
        if (!keepPlace) {
            outbox.countPlace();
        }
        outbox.countNode();
        // Last, because a removal that sees this does not wait for the lock.
        node.holder = null;
    }

    public @Nullable N peek() {
        outbox.lock();
        try {
            if (outbox.isEmpty()) {
                collect();
            }
            return outbox.first();
        } finally {
            outbox.unlock();
        }
    }

    /** Removes a node and frees its place, if it is still here. */
    public boolean remove(N node) {
        if (node.holder != this) {
            return false;
        }
        outbox.lockWithBackOff();
        try {
            // Looked at before collecting: a node that is added after that would still be in the inbox.
            boolean here = node.holder == this;
            if (here) {
                collect();
                unlink(node, false);
            }
            return here;
        } finally {
            outbox.unlock();
        }
    }

    /** Shows the nodes to a picker, the oldest first, and moves those that it takes to a list. Offers go on meanwhile. */
    public void scan(Picker<N> picker, NodeList<N> taken) {
        outbox.lock();
        try {
            collect();
            for (N node = outbox.first(); node != null && !picker.stopsAt(node); ) {
                N next = outbox.after(node);
                if (picker.takes(node)) {
                    unlink(node, false);
                    taken.addLast(node);
                }
                node = next;
            }
        } finally {
            outbox.unlock();
        }
    }

    /** Returns the number of places that are taken, reserved ones included. */
    public int size() {
        inbox.lock();
        try {
            return (int) (inbox.places - outbox.places);
        } finally {
            inbox.unlock();
        }
    }

    /** Returns the number of nodes. It may be too low while nodes come and go. */
    public int nodeCount() {
        return (int) Math.max(0, inbox.nodes - outbox.nodes);
    }

    /** Returns false only if there was no node, and no offer under way, at some moment during the call. */
    public boolean hasNodes() {
        long removed = outbox.nodes;
        if (inbox.nodes != removed) {
            return true;
        }
        inbox.awaitUnlocked();
        return inbox.nodes != removed;
    }

    /** The counterpart of {@link #hasNodes} for a submitter that waits for room: it lets a poll under way be seen. */
    public void awaitPolls() {
        outbox.awaitUnlocked();
    }

    /** Returns how many nodes have ever left the queue. */
    public long removedCount() {
        return outbox.nodes;
    }

    /** Returns the largest size of the last one to two minutes. */
    public int recentPeak(long now) {
        return peak.recent(now, this::size);
    }
}
