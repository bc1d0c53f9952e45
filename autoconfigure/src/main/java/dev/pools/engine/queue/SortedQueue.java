package dev.pools.engine.queue;

import static java.util.Objects.requireNonNull;

import dev.pools.engine.queue.Group.Entry;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/**
 * The queue for a pool with priorities, deadlines or shares. Each task is in a place that is reserved in the FIFO queue,
 * and is followed until it ends. {@link Groups} decides the order and {@link Forecaster} what would be in time; this class
 * keeps the two in step, under one lock.
 */
public final class SortedQueue<N extends Node> {

    /** What the queue needs to know of a task. */
    public interface Traits<N> {
        /** Returns a key with cheap {@code equals} and {@code hashCode}. */
        Object groupOf(N node);

        int rankOf(N node);

        /** Returns the time for which it is expected to run; zero if that is not known. */
        long expectedNanos(N node);

        /** Returns how many tasks can run at once. */
        int threads();
    }

    /** What may keep a task from starting at once. */
    public enum Start {
        /** Its group's share, and older tasks of its group. */
        IN_ORDER,
        /** Its group's share alone. */
        WITHIN_SHARE,
        /** Nothing: it runs already. */
        ALWAYS
    }

    private final FifoQueue<N> places;
    private final Traits<N> traits;

    /** Every waiting task, the oldest first. Its lock guards this whole object. */
    private final LockedList<N> arrivals = new LockedList<>();

    private final Groups groups = new Groups();
    private final ThreadShares shares = groups.shares;
    private final Forecaster forecaster = new Forecaster(groups);

    private final AtomicInteger size = new AtomicInteger();
    private final AtomicLong started = new AtomicLong();
    private volatile boolean holdsBack;

    public SortedQueue(FifoQueue<N> places, Traits<N> traits) {
        this.places = places;
        this.traits = traits;
    }

    /** Takes up new settings, and sorts what waits here and in the FIFO queue by them. */
    public void configure(boolean fair, double maxShare, long now) {
        NodeList<N> all = new NodeList<>();
        arrivals.lock();
        try {
            for (N node; (node = arrivals.first()) != null; all.addLast(node)) {
                forget(node);
            }
            shares.configure(fair, maxShare, traits.threads(), now);
            for (int left = places.nodeCount(); left > 0; left--) {
                N node = places.pollReserving();
                if (node != null) {
                    all.addLast(node);
                }
            }
            for (N node; (node = all.poll()) != null; ) {
                addOrPassOn(node, null);
            }
        } finally {
            arrivals.unlock();
        }
    }

    /** Adds a task if there is room for it and, where groups count, for its group. */
    public boolean offer(N node, int limit) {
        arrivals.lockWithBackOff();
        try {
            Group group = arrive(node);
            if (!places.reserveShared(limit, groups.placesChargedTo(group))) {
                groups.dropIfUnused(group);
                return false;
            }
            addOrPassOn(node, group);
            return true;
        } finally {
            arrivals.unlock();
        }
    }

    /** Adds a task in a place that was reserved for it. */
    public void addReserved(N node) {
        arrivals.lock();
        try {
            addOrPassOn(node, null);
        } finally {
            arrivals.unlock();
        }
    }

    /** The FIFO queue needs no memory for a task, and it is better run out of order than lost. */
    private void addOrPassOn(N node, @Nullable Group known) {
        Group group = known;
        try {
            group = group == null ? arrive(node) : group;
            add(node, group);
        } catch (OutOfMemoryError _) {
            if (group != null) {
                groups.dropIfUnused(group);
            }
            places.addReserved(node);
        }
    }

    /** Makes all its allocations before it changes anything. */
    private void add(N node, Group group) {
        int rank = traits.rankOf(node);
        Entry entry = new Entry(node, group, expectedNanos(node));
        WorkByRank.Sum sum = forecaster.sumFor(rank);
        groups.add(entry, rank);

        forecaster.queued(entry, sum);
        node.holder = entry;
        arrivals.addLast(node);
        size.lazySet(size.get() + 1);
    }

    private Group arrive(N node) {
        Group group = groups.of(traits.groupOf(node));
        shares.update(traits.threads(), node.queuedAt);
        shares.arrived(group, node.queuedAt);
        return group;
    }

    private long expectedNanos(N node) {
        long nanos = traits.expectedNanos(node);
        return nanos > 0 ? nanos : forecaster.meanNanos();
    }

    @SuppressWarnings("unchecked") // Only this queue makes its entries, and only for an N.
    private N taskOf(Entry entry) {
        return (N) entry.task;
    }

    /** Takes the next task that may start. The caller must report when it has {@link #ended}. */
    public @Nullable N poll() {
        if (size.get() == 0) {
            return null;
        }
        boolean waited = arrivals.lockWithBackOff();
        try {
            Entry entry = next();
            if (entry == null) {
                return null;
            }
            N node = taskOf(entry);
            dequeue(node, entry);
            start(entry);
            if (!node.keepsPlace) {
                places.release();
            }
            node.polledSlowly = waited;
            return node;
        } finally {
            arrivals.unlock();
        }
    }

    private @Nullable Entry next() {
        Entry entry = groups.next();
        if (entry == null && !arrivals.isEmpty()) {
            holdsBack = true;
        }
        return entry;
    }

    private void dequeue(N node, Entry entry) {
        forecaster.dequeued(entry);
        arrivals.remove(node);
        size.lazySet(size.get() - 1);
        if (holdsBack && arrivals.isEmpty()) {
            holdsBack = false;
        }
    }

    private void start(Entry entry) {
        groups.start(entry);
        forecaster.started(entry);
        started.lazySet(started.get() + 1);
    }

    /** Counts a task that is to start without having waited here. The caller must report when it has {@link #ended}. */
    public boolean tryStart(N node, Start rule) {
        arrivals.lock();
        try {
            if (node.holder != null) {
                return true;
            }
            Group group = arrive(node);
            try {
                if ((rule != Start.ALWAYS && !groups.mayStart(group))
                        || (rule == Start.IN_ORDER && shares.apply() && group.queued > 0)) {
                    return false;
                }
                Entry entry = new Entry(node, group, expectedNanos(node));
                start(entry);
                node.holder = entry;
                return true;
            } finally {
                groups.dropIfUnused(group);
            }
        } finally {
            arrivals.unlock();
        }
    }

    /**
     * Notes that a task no longer holds a thread, if it was counted as holding one. A run time of zero is none.
     *
     * @return whether this had to wait, so that a time read before the call is out of date
     */
    public boolean ended(N node, long runNanos, long now) {
        if (!(node.holder instanceof Entry)) {
            return false;
        }
        boolean waited = arrivals.lockWithBackOff();
        try {
            if (node.holder instanceof Entry entry && !entry.isWaiting()) {
                node.holder = null;
                forecaster.ended(entry, runNanos, now);
                groups.ended(entry, runNanos);
                shares.update(traits.threads(), now);
            }
            return waited;
        } finally {
            arrivals.unlock();
        }
    }

    /**
     * Predicts whether a task that joined the queue now would end within its deadline.
     *
     * @param isNew false if it has been asked about before, and so adds nothing to the work on offer
     */
    public Forecast forecast(N node, long deadlineNanos, int capacity, boolean isNew, long now) {
        arrivals.lockWithBackOff();
        try {
            int rank = traits.rankOf(node);
            long own = expectedNanos(node);
            shares.update(traits.threads(), now);
            forecaster.offered(rank, isNew ? own : 0, deadlineNanos, now);
            long left = deadlineNanos - (now - node.queuedAt);
            return forecaster.judge(groups.find(traits.groupOf(node)), rank, own, deadlineNanos, left, capacity, now);
        } finally {
            arrivals.unlock();
        }
    }

    /** Returns whether a task may start now. One whose offer has returned, or is under way, is always seen. */
    public boolean hasReady() {
        if (size.get() == 0) {
            arrivals.awaitUnlocked();
        }
        return size.get() > 0 && (!shares.apply() || peek() != null);
    }

    /** Returns the task that would start next. */
    public @Nullable N peek() {
        arrivals.lock();
        try {
            Entry entry = next();
            return entry == null ? null : taskOf(entry);
        } finally {
            arrivals.unlock();
        }
    }

    /** Lets the heavy groups have the threads that were kept for light ones which have gone quiet. */
    public void updateShares(long now) {
        arrivals.lock();
        try {
            shares.update(traits.threads(), now);
        } finally {
            arrivals.unlock();
        }
    }

    /** Returns whether threads are kept free for light groups, so that time alone may let a task start. */
    public boolean keepsThreadsFree() {
        return shares.keepsThreadsFree();
    }

    /** Returns whether a share has kept waiting tasks from a thread since the queue was last empty. */
    public boolean holdsBack() {
        return holdsBack;
    }

    /** Returns the task that has waited longest. */
    public @Nullable N oldest() {
        arrivals.lock();
        try {
            return arrivals.first();
        } finally {
            arrivals.unlock();
        }
    }

    /** Returns the oldest task of the lowest rank in a newcomer's group, unless that rank is above the newcomer's. */
    public @Nullable N leastImportantBeside(N newcomer) {
        arrivals.lock();
        try {
            Group group = groups.find(traits.groupOf(newcomer));
            Group.Line line = group == null ? null : group.bottom();
            return line == null || line.rank > traits.rankOf(newcomer) ? null : taskOf(requireNonNull(line.first()));
        } finally {
            arrivals.unlock();
        }
    }

    /** Removes a waiting task and frees its place, if it is still here. */
    public boolean remove(N node) {
        if (!(node.holder instanceof Entry)) {
            return false;
        }
        arrivals.lock();
        try {
            boolean here = node.holder instanceof Entry entry && entry.isWaiting();
            if (here) {
                forget(node);
                places.release();
            }
            return here;
        } finally {
            arrivals.unlock();
        }
    }

    private void forget(N node) {
        Entry entry = (Entry) requireNonNull(node.holder);
        dequeue(node, entry);
        groups.remove(entry);
        node.holder = null;
    }

    /** Shows the waiting tasks to a picker, the oldest first, and moves those that it takes to a list. */
    public void scan(Picker<N> picker, NodeList<N> taken) {
        arrivals.lock();
        try {
            for (N node = arrivals.first(); node != null && !picker.stopsAt(node); ) {
                N next = arrivals.after(node);
                if (picker.takes(node)) {
                    forget(node);
                    places.release();
                    taken.addLast(node);
                }
                node = next;
            }
        } finally {
            arrivals.unlock();
        }
    }

    /** Returns the number of waiting tasks. */
    public int size() {
        return size.get();
    }

    /** Returns how many tasks have ever started. */
    public long startedCount() {
        return started.get();
    }
}
