package dev.pools.engine.queue;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.engine.queue.Group.Entry;
import java.util.HashMap;
import java.util.Map;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/**
 * Decides whose task starts next. It is the first of its {@link Group}, and groups go by the rank of that task and then
 * by time: its arrival or, under {@code fair}, the run time that the group will have used once that task is done.
 *
 * <p>The latter is self-clocked fair queueing. A group is charged an estimate when its task starts, and the difference
 * when it ends. The <em>virtual time</em> is the charge of the group that was served last. A group that had nothing
 * waiting starts from there, so it can save up no credit. A group is forgotten when it has no task, so memory follows the
 * tasks and not the number of tenants. Not thread-safe.
 */
final class Groups {

    /** A group that was passed over, for its rank or its share, keeps credit for this many tasks. */
    private static final int MOST_CREDIT = 8;

    /** Tasks that hung must not shut their group out for as long again once they are quick. */
    private static final long MOST_SURCHARGE_NANOS = SECONDS.toNanos(1);

    /** However short its tasks are, a flood must leave some room in the queue. */
    private static final double LEAST_CHARGE_PER_PLACE = 0.125;

    private static final int SMOOTHING = 8;

    final ThreadShares shares = new ThreadShares();

    /** Has every task when there are no shares. */
    private final Group everyone = new Group(new Object());

    private final Map<Object, Group> byKey = new HashMap<>();
    private final Heap<Group> waiting = new Heap<>((a, b) -> a.rank != b.rank
            ? Integer.compare(b.rank, a.rank)
            : Long.signum(a.time != b.time ? a.time - b.time : a.arrival - b.arrival));
    private final Predicate<Group> mayStart = this::mayStart;

    /** The group that had the most work queued when one of its tasks last ended. */
    private Group busiest = everyone;

    private long sequence;
    private long virtualTime;

    /** Returns a key's group, to be {@linkplain #dropIfUnused dropped} if it is given no task. */
    Group of(Object key) {
        Group group = find(key);
        if (group == null) {
            group = new Group(key);
            group.used = virtualTime;
            try {
                byKey.put(key, group);
            } catch (OutOfMemoryError e) {
                // A map adds first and grows afterwards.
                byKey.remove(key);
                throw e;
            }
        }
        return group;
    }

    @Nullable
    Group find(Object key) {
        return shares.apply() ? byKey.get(key) : everyone;
    }

    void dropIfUnused(Group group) {
        if (group.queued == 0 && group.running == 0 && group != everyone) {
            byKey.remove(group.key);
        }
    }

    int count() {
        return byKey.size();
    }

    /** Returns how many groups have a task waiting. */
    int waitingCount() {
        return waiting.size();
    }

    boolean mayStart(Group group) {
        return group == everyone || shares.mayStart(group, byKey.size());
    }

    /**
     * Returns for how many places of the queue a group answers. Short tasks pile up behind another group's long ones, so
     * they count for less where that group has more work queued.
     */
    int placesChargedTo(Group group) {
        if (group == everyone) {
            return 0;
        }
        double most = busiest.queuedWork();
        double own = group.queuedWork();
        // Tasks that hang leave no mean, or an old one, but they hold threads.
        boolean mayHang = group.running > (group.meanNanos == 0 ? 0 : 2 * busiest.running + 1);
        return own >= most || mayHang
                ? group.queued
                : (int) (group.queued * Math.max(LEAST_CHARGE_PER_PLACE, own / most));
    }

    /** Puts a task at the end of its group's line. If this throws, nothing has changed. */
    void add(Entry entry, int rank) {
        Group group = entry.group;
        waiting.makeRoomFor(waiting.size() + 1);
        Group.Line line = group.lineOf(rank);

        entry.line = line;
        entry.queuedAt = sequence++;
        line.addLast(entry);
        group.queuedNanos += entry.nanos;
        if (group.queued++ == 0) {
            group.used = later(group.used, virtualTime);
        }
        if (line.first() == entry) {
            reposition(group);
        }
    }

    /** Returns the first task that may start. */
    @Nullable
    Entry next() {
        Group group = waiting.first(mayStart);
        return group == null ? null : requireNonNull(group.top()).first();
    }

    /** Takes out a waiting task that will not start. */
    void remove(Entry entry) {
        unlink(entry);
        reposition(entry.group);
        dropIfUnused(entry.group);
    }

    private void unlink(Entry entry) {
        Group group = entry.group;
        group.remove(entry, requireNonNull(entry.line));
        entry.line = null;
        group.queued--;
        group.queuedNanos -= entry.nanos;
    }

    /** Counts a task as running, whether or not it has waited. */
    void start(Entry entry) {
        Group group = entry.group;
        if (entry.isWaiting()) {
            unlink(entry);
        } else {
            group.used = later(group.used, virtualTime);
        }
        if (group == everyone) {
            group.running++;
        } else {
            entry.nanos = chargeFor(entry);
            group.used = later(group.used + entry.nanos, virtualTime - MOST_CREDIT * entry.nanos);
            virtualTime = later(virtualTime, group.used);
            shares.started(group, byKey.size());
        }
        reposition(group);
    }

    /** A run time of zero says that the task did not run after all. */
    void ended(Entry entry, long runNanos) {
        Group group = entry.group;
        if (group == everyone) {
            group.running--;
            return;
        }
        long surcharge = Math.min(runNanos - entry.nanos, Math.max(entry.nanos, MOST_SURCHARGE_NANOS));
        group.used += surcharge;
        if (runNanos > 0) {
            group.meanNanos += (entry.nanos + surcharge - group.meanNanos) / (group.meanNanos == 0 ? 1 : SMOOTHING);
        }
        if (group.queuedWork() > busiest.queuedWork()) {
            busiest = group;
        }
        shares.ended(group, runNanos);
        reposition(group);
        dropIfUnused(group);
    }

    private void reposition(Group group) {
        Group.Line top = group.top();
        if (top == null) {
            waiting.remove(group);
            return;
        }
        Entry next = requireNonNull(top.first());
        group.rank = top.rank;
        group.time = shares.isFair() ? group.used + chargeFor(next) : 0;
        group.arrival = next.queuedAt;
        waiting.put(group);
    }

    /** A tenant's own tasks say more than their name, which it shares with other tenants. */
    private static long chargeFor(Entry entry) {
        return entry.group.meanNanos > 0 ? entry.group.meanNanos : entry.nanos;
    }

    /** The virtual clock may wrap around. */
    private static long later(long a, long b) {
        return a - b < 0 ? b : a;
    }
}
