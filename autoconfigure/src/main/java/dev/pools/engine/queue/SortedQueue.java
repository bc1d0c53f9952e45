package dev.pools.engine.queue;

import static java.util.Objects.requireNonNull;

import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * The queue for a pool with priorities, deadlines or shares. Each task is in a reserved place, and belongs to a
 * {@link Group}. The next to start is the first of its group, and groups go by the rank of that task and then by time:
 * its arrival or, under {@code fair}, the run time that the group will have used once that task is done.
 *
 * <p>The latter is self-clocked fair queueing. A group is charged an estimate when its task starts, and the difference
 * when it ends. One that had nothing waiting starts from the charge of the group served last, so it can save up no
 * credit. A group is forgotten when it has no task, so memory follows the tasks and not the number of tenants.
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

    /** Whether a task would be in time. */
    public enum Forecast {
        IN_TIME,
        TOO_LATE,
        /** In time, but only by joining a queue that never empties. */
        STANDING_QUEUE
    }

    /** In an overload, a task may wait for this share of a mean run time: enough that no thread runs out of work. */
    private static final double SHORT_WAIT = 0.3;

    /** A shorter wait cannot be told from the delays of the system's scheduler. */
    private static final long SHORTEST_WAIT_NANOS = 500_000;

    private static final Object ONE_GROUP = new Object();

    /** The record of a task that waits or runs. */
    private final class Entry extends Node {
        final N node;
        final Group group;
        long nanos;

        // Both are null once it runs.
        Group.@Nullable Line line;
        WorkByRank.@Nullable Sum sum;

        Entry(N node, Group group) {
            this.node = node;
            this.group = group;
            this.nanos = expectedNanos(node);
        }
    }

    private final FifoQueue<N> places;
    private final Traits<N> traits;

    /** Every waiting task, the oldest first. Its lock guards this whole object. */
    private final LockedList<N> arrivals = new LockedList<>();

    private final Map<Object, Group> groups = new HashMap<>();
    private final Heap<Group> waiting = new Heap<>((a, b) -> a.rank != b.rank
            ? Integer.compare(b.rank, a.rank)
            : Long.signum(a.time != b.time ? a.time - b.time : a.arrival - b.arrival));
    private final ThreadShares shares = new ThreadShares();
    private final Predicate<Group> mayStart = this::mayStart;
    private final WorkByRank work = new WorkByRank();
    private final OverloadDetector overload = new OverloadDetector();

    private final AtomicInteger size = new AtomicInteger();
    private final AtomicLong started = new AtomicLong();
    private int running;
    private long sequence;
    private long virtualTime;
    private long meanNanos = 1;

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
                forget(requireNonNull(entryOf(node)));
            }
            shares.fair = fair;
            shares.maxShare = maxShare;
            shares.update(traits.threads(), now);
            Group single = groups.get(ONE_GROUP);
            if (single != null) {
                dropIfUnused(single);
            }
            for (int left = places.nodeCount(); left > 0; left--) {
                N node = places.pollReserving();
                if (node != null) {
                    all.addLast(node);
                }
            }
            for (N node; (node = all.poll()) != null; ) {
                addOrPassOn(node);
            }
        } finally {
            arrivals.unlock();
        }
    }

    /** Adds a task if there is room for it and, where groups count, for its group. */
    public boolean offer(N node, int limit) {
        arrivals.lock();
        try {
            Group group = arrive(node);
            try {
                if (!places.reserveShared(limit, isGrouped() ? group.queued : 0)) {
                    return false;
                }
                addOrPassOn(node);
                return true;
            } finally {
                dropIfUnused(group);
            }
        } finally {
            arrivals.unlock();
        }
    }

    /** Adds a task in a place that was reserved for it. */
    public void addReserved(N node) {
        arrivals.lock();
        try {
            addOrPassOn(node);
        } finally {
            arrivals.unlock();
        }
    }

    /** The FIFO queue needs no memory for a task, and it is better run out of order than lost. */
    private void addOrPassOn(N node) {
        try {
            add(node);
        } catch (OutOfMemoryError e) {
            places.addReserved(node);
        }
    }

    /** Makes all its allocations before it changes anything. */
    private void add(N node) {
        Group group = groupOf(node);
        Entry entry = new Entry(node, group);
        int rank = traits.rankOf(node);
        WorkByRank.Sum sum = work.of(rank);
        waiting.makeRoomFor(waiting.size() + 1);
        Group.Line line = group.lineOf(rank);

        entry.line = line;
        entry.sum = sum;
        entry.queuedAt = sequence++;
        line.addLast(entry);
        sum.nanos += entry.nanos;
        group.queuedNanos += entry.nanos;
        if (group.queued++ == 0) {
            catchUp(group);
        }
        node.holder = entry;
        arrivals.addLast(node);
        size.lazySet(size.get() + 1);
        if (line.first() == entry) {
            reposition(group);
        }
    }

    private Group arrive(N node) {
        Group group = groupOf(node);
        shares.arrived(group, node.queuedAt);
        shares.update(traits.threads(), node.queuedAt);
        return group;
    }

    private Group groupOf(N node) {
        Object key = keyOf(node);
        Group group = groups.get(key);
        if (group == null) {
            group = new Group(key);
            group.used = virtualTime;
            groups.put(key, group);
        }
        return group;
    }

    private Object keyOf(N node) {
        return isGrouped() ? traits.groupOf(node) : ONE_GROUP;
    }

    private boolean mayStart(Group group) {
        return shares.mayStart(group, groups.size());
    }

    private boolean isGrouped() {
        return shares.fair || shares.maxShare < 1;
    }

    private long expectedNanos(N node) {
        long nanos = traits.expectedNanos(node);
        return nanos > 0 ? nanos : meanNanos;
    }

    private void catchUp(Group group) {
        if (group.used - virtualTime < 0) {
            group.used = virtualTime;
        }
    }

    private void reposition(Group group) {
        Entry next = nextOf(group);
        if (next == null) {
            waiting.remove(group);
            return;
        }
        group.rank = requireNonNull(next.line).rank;
        group.time = shares.fair ? group.used + chargeFor(next) : 0;
        group.arrival = next.queuedAt;
        waiting.put(group);
    }

    /** A tenant's own tasks say more than their name, which it shares with other tenants. */
    private long chargeFor(Entry entry) {
        return entry.group.meanNanos > 0 ? entry.group.meanNanos : entry.nanos;
    }

    private @Nullable Entry nextOf(Group group) {
        Group.Line top = group.top();
        return top == null ? null : asEntry(top.first());
    }

    private @Nullable Entry entryOf(N node) {
        return asEntry(node.holder);
    }

    @SuppressWarnings("unchecked") // A node is only ever in the entries of one queue.
    private @Nullable Entry asEntry(@Nullable Object holder) {
        return holder instanceof SortedQueue<?>.Entry ? (Entry) holder : null;
    }

    /** Takes the next task that may start. The caller must report when it has {@link #ended}. */
    public @Nullable N poll() {
        if (size.get() == 0) {
            return null;
        }
        arrivals.lock();
        try {
            Group group = waiting.first(mayStart);
            if (group == null) {
                return null;
            }
            Entry entry = requireNonNull(nextOf(group));
            if (group.time - virtualTime > 0 && shares.fair) {
                virtualTime = group.time;
            }
            unlink(entry);
            start(entry);
            reposition(group);
            if (!entry.node.keepsPlace) {
                places.release();
            }
            entry.node.polledSlowly = true;
            return entry.node;
        } finally {
            arrivals.unlock();
        }
    }

    private void unlink(Entry entry) {
        Group group = entry.group;
        group.remove(entry, requireNonNull(entry.line));
        requireNonNull(entry.sum).nanos -= entry.nanos;
        entry.line = null;
        entry.sum = null;
        group.queued--;
        group.queuedNanos -= entry.nanos;
        arrivals.remove(entry.node);
        size.lazySet(size.get() - 1);
    }

    private void start(Entry entry) {
        entry.nanos = chargeFor(entry);
        entry.group.used += entry.nanos;
        shares.started(entry.group, groups.size());
        running++;
        started.lazySet(started.get() + 1);
    }

    /**
     * Counts a task that is about to start without having waited here. The caller must report when it has {@link #ended}.
     *
     * @param always whether to do so even if its group may not have another thread, or has older tasks waiting
     */
    public boolean tryStart(N node, boolean always) {
        arrivals.lock();
        try {
            if (node.holder != null) {
                return true;
            }
            Group group = arrive(node);
            try {
                if (!always && (!mayStart(group) || (isGrouped() && group.queued > 0))) {
                    return false;
                }
                Entry entry = new Entry(node, group);
                catchUp(group);
                start(entry);
                node.holder = entry;
                return true;
            } finally {
                dropIfUnused(group);
            }
        } finally {
            arrivals.unlock();
        }
    }

    /** Notes that a task no longer holds a thread, if it was counted as holding one. A run time of zero is none. */
    public void ended(N node, long runNanos, long now) {
        if (entryOf(node) == null) {
            return;
        }
        arrivals.lock();
        try {
            Entry entry = entryOf(node);
            if (entry == null || entry.line != null) {
                return;
            }
            node.holder = null;
            running--;
            Group group = entry.group;
            group.used += runNanos - entry.nanos;
            if (runNanos > 0) {
                group.meanNanos = group.meanNanos == 0 ? runNanos : group.meanNanos + (runNanos - group.meanNanos) / 8;
                meanNanos = meanNanos == 1 ? runNanos : meanNanos + (runNanos - meanNanos) / 16;
            }
            shares.ended(group, runNanos, now);
            shares.update(traits.threads(), now);
            if (shares.fair) {
                reposition(group);
            }
            dropIfUnused(group);
        } finally {
            arrivals.unlock();
        }
    }

    private void dropIfUnused(Group group) {
        if (group.queued == 0 && group.running == 0 && !(group.key == ONE_GROUP && !isGrouped())) {
            groups.remove(group.key);
        }
    }

    /**
     * Predicts whether a task that joined the queue now would end within its deadline.
     *
     * @param isNew false if it has been asked about before, and so adds nothing to the work on offer
     */
    public Forecast forecast(N node, long deadlineNanos, boolean isNew, long now) {
        arrivals.lock();
        try {
            int threads = traits.threads();
            int rank = traits.rankOf(node);
            long own = expectedNanos(node);
            overload.advance(now, deadlineNanos, meanNanos, threads);
            overload.offered(rank, isNew ? own : 0, arrivals.isEmpty());

            Group group = groups.get(keyOf(node));
            long wait = predictedWait(group, rank, own, threads);
            if (wait == 0) {
                return Forecast.IN_TIME;
            }
            boolean late = now - node.queuedAt + wait + own > deadlineNanos;
            long shortWait = (long) (Math.max(SHORT_WAIT * threads, 1.5) * meanNanos / threads);
            boolean light = shares.fair && (group == null || !group.heavy) && waiting.size() <= threads / 2;
            if (late || (overload.isOverloaded(rank) && !light && wait > Math.max(shortWait, SHORTEST_WAIT_NANOS))) {
                overload.refused(now);
                return late ? Forecast.TOO_LATE : Forecast.STANDING_QUEUE;
            }
            return Forecast.IN_TIME;
        } finally {
            arrivals.unlock();
        }
    }

    /** The work ahead, and the task that has to end for this one to start, are spread over all threads. */
    private long predictedWait(@Nullable Group group, int rank, long own, int threads) {
        long ahead = work.atOrAbove(rank);
        long groupAhead = Math.min(ahead, group == null ? 0 : group.queuedNanos);
        if (isGrouped()) {
            // Each other group gets as much done meanwhile as this one, or is held at its cap.
            ahead = (long) Math.min((double) ahead, (double) (groupAhead + own) * waiting.size());
        }
        long wait = (ahead + (running + 1 - threads) * meanNanos) / threads;
        if (group != null && !mayStart(group)) {
            wait = Math.max(wait, (groupAhead + own) / Math.max(1, group.running));
        }
        return Math.max(0, wait);
    }

    /** Returns whether a task may start now. One whose offer has returned, or is under way, is always seen. */
    public boolean hasReady() {
        arrivals.awaitUnlocked();
        return size.get() > 0 && peek() != null;
    }

    /** Returns the task that would start next. */
    public @Nullable N peek() {
        arrivals.lock();
        try {
            Group group = waiting.first(mayStart);
            return group == null ? null : requireNonNull(nextOf(group)).node;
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
            Group group = groups.get(keyOf(newcomer));
            Group.Line line = group == null ? null : group.bottom();
            return line == null || line.rank > traits.rankOf(newcomer)
                    ? null
                    : requireNonNull(asEntry(line.first())).node;
        } finally {
            arrivals.unlock();
        }
    }

    /** Removes a waiting task and frees its place, if it is still here. */
    public boolean remove(N node) {
        if (entryOf(node) == null) {
            return false;
        }
        arrivals.lock();
        try {
            Entry entry = entryOf(node);
            if (entry == null || entry.line == null) {
                return false;
            }
            forget(entry);
            places.release();
            return true;
        } finally {
            arrivals.unlock();
        }
    }

    private void forget(Entry entry) {
        unlink(entry);
        entry.node.holder = null;
        reposition(entry.group);
        dropIfUnused(entry.group);
    }

    /** Shows the waiting tasks to a picker, the oldest first, and moves those that it takes to a list. */
    public void scan(Picker<N> picker, NodeList<N> taken) {
        arrivals.lock();
        try {
            for (N node = arrivals.first(); node != null && !picker.stopsAt(node); ) {
                N next = arrivals.after(node);
                if (picker.takes(node)) {
                    forget(requireNonNull(entryOf(node)));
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
