package dev.pools.engine.queue;

import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** Tasks that are not yet due, each in a reserved place. They leave in due order, and then in the order of arrival. */
public final class DelayedTasks<N extends Node> {

    private final class Entry extends Heap.Item {
        final N node;
        final long arrival = arrivals++;

        Entry(N node) {
            this.node = node;
        }
    }

    private final FifoQueue<N> places;
    private final Consumer<N> ready;
    private final Heap<Entry> heap = new Heap<>((a, b) -> {
        long earlier = a.node.queuedAt - b.node.queuedAt;
        return Long.signum(earlier != 0 ? earlier : a.arrival - b.arrival);
    });
    private long arrivals;
    private volatile @Nullable N first;

    /** A task that falls due is passed, with its place, to {@code ready}, which must not fail. */
    public DelayedTasks(FifoQueue<N> places, Consumer<N> ready) {
        this.places = places;
        this.ready = ready;
    }

    /** Adds a task whose place is reserved, to wait until its {@code queuedAt}. If this throws, nothing has changed. */
    public synchronized void add(N node) {
        Entry entry = new Entry(node);
        heap.makeRoomFor(heap.size() + 1);
        heap.put(entry);
        node.holder = entry;
        noteFirst();
    }

    /** Returns the task that is due next. */
    public @Nullable N first() {
        return first;
    }

    /** Passes on the tasks that are due, and returns whether there were any. */
    public boolean releaseDue(long now) {
        N next = first;
        if (next == null || next.queuedAt - now > 0) {
            return false;
        }
        synchronized (this) {
            for (Entry entry; (entry = heap.first()) != null && entry.node.queuedAt - now <= 0; ) {
                heap.remove(entry);
                entry.node.holder = null;
                ready.accept(entry.node);
            }
            // Only now, so that a submitter who finds nothing due cannot overtake one that is on its way.
            noteFirst();
        }
        return true;
    }

    public boolean remove(N node) {
        if (first == null) {
            return false;
        }
        synchronized (this) {
            if (!(node.holder instanceof DelayedTasks<?>.Entry entry)) {
                return false;
            }
            heap.remove(heap.get(entry.index));
            node.holder = null;
            places.release();
            noteFirst();
            return true;
        }
    }

    /** Shows the tasks to a picker, in no particular order, and moves those that it takes to a list. */
    public synchronized void scan(Picker<N> picker, NodeList<N> taken) {
        NodeList<N> picked = new NodeList<>();
        try {
            for (int index = 0; index < heap.size(); index++) {
                N node = heap.get(index).node;
                if (picker.takes(node)) {
                    picked.addLast(node);
                }
            }
        } finally {
            for (N node; (node = picked.poll()) != null; ) {
                remove(node);
                taken.addLast(node);
            }
        }
    }

    private void noteFirst() {
        Entry entry = heap.first();
        first = entry == null ? null : entry.node;
    }
}
