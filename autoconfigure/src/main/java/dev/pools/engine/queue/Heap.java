package dev.pools.engine.queue;

import static java.util.Objects.requireNonNull;

import java.util.Arrays;
import java.util.Comparator;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** A binary heap whose items know their index, so that any can be removed or moved in logarithmic time. Not thread-safe. */
@SuppressWarnings("unchecked") // Only a T is ever stored.
public final class Heap<T extends Heap.Item> {

    /** Something that is in one heap at most. */
    public static class Item {
        int index = -1;

        public final boolean isInHeap() {
            return index >= 0;
        }
    }

    private static final int SMALLEST = 8;

    private final Comparator<? super T> order;
    private @Nullable Item[] items = new Item[SMALLEST];
    private int size;

    public Heap(Comparator<? super T> order) {
        this.order = order;
    }

    /** Fits the heap to this many items. Nothing else here allocates, and so nothing else can fail halfway. */
    public void makeRoomFor(int count) {
        if (count > items.length || (items.length > SMALLEST && count < items.length / 4)) {
            items = Arrays.copyOf(items, Math.max(SMALLEST, 2 * Math.max(count, size)));
        }
    }

    /** Adds an item for which there is {@linkplain #makeRoomFor room}, or moves one whose key has changed. */
    public void put(T item) {
        sift(item, item.isInHeap() ? item.index : size++);
    }

    @SuppressWarnings("ReferenceEquality")
    public void remove(T item) {
        if (item.isInHeap()) {
            T last = get(--size);
            items[size] = null;
            if (last != item) {
                sift(last, item.index);
            }
            item.index = -1;
        }
    }

    public int size() {
        return size;
    }

    public @Nullable T first() {
        return (T) items[0];
    }

    /** Returns the first item that passes a test. It takes a step for each earlier one that fails. */
    public @Nullable T first(Predicate<? super T> test) {
        return firstFrom(0, test);
    }

    private @Nullable T firstFrom(int index, Predicate<? super T> test) {
        if (index >= size) {
            return null;
        }
        if (test.test(get(index))) {
            return get(index);
        }
        T left = firstFrom(2 * index + 1, test);
        T right = firstFrom(2 * index + 2, test);
        return left == null || (right != null && order.compare(right, left) < 0) ? right : left;
    }

    /** Returns an item by its index, for going over all of them in no particular order. */
    public T get(int index) {
        return (T) requireNonNull(items[index]);
    }

    @SuppressWarnings("ReferenceEquality")
    private void sift(T item, int from) {
        int index = from;
        while (index > 0 && order.compare(item, get((index - 1) / 2)) < 0) {
            index = moveTo(index, (index - 1) / 2);
        }
        for (int child; (child = 2 * index + 1) < size; index = moveTo(index, child)) {
            if (child + 1 < size && order.compare(get(child + 1), get(child)) < 0) {
                child++;
            }
            if (order.compare(get(child), item) >= 0) {
                break;
            }
        }
        // Storing a reference costs the collector's barrier, and an item that is put again often stays where it is.
        if (items[index] != item) {
            items[index] = item;
        }
        item.index = index;
    }

    private int moveTo(int target, int source) {
        T moved = get(source);
        items[target] = moved;
        moved.index = target;
        return source;
    }
}
