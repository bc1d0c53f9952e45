package dev.pools.engine.queue;

import static java.util.Objects.requireNonNull;

import java.util.TreeMap;
import org.jspecify.annotations.Nullable;

/** One tenant's or one name's tasks in a {@link SortedQueue}. It exists while any of them waits or runs. */
final class Group extends Heap.Item {

    /** What a sorted queue knows of a task while it waits or runs. Its {@code queuedAt} is a serial number. */
    static final class Entry extends Node {

        final Node task;
        final Group group;

        /** Its expected run time while it waits, and what its group was charged once it runs. */
        long nanos;

        // Both are null once it runs.
        @Nullable
        Line line;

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

    /** The tasks of one rank, in the order of arrival. */
    static final class Line extends NodeList<Entry> {
        final Integer rank;

        Line(int rank) {
            this.rank = rank;
        }
    }

    final Object key;

    int queued;
    long queuedNanos;
    int running;

    /** The run time that it has been charged, on the queue's virtual clock. */
    long used;

    /** The mean run time of its recent tasks; zero until one has ended. */
    long meanNanos;

    /** Whether it wants more threads than its share, and so must leave some for the others. */
    boolean heavy;

    /** Whether a task of it was refused since one last ended. Under a deadline, that stands in for a backlog. */
    boolean refused;

    // Its position among the groups: the rank of its next task, then a time, then who came first.
    int rank;
    long time;
    long arrival;

    private @Nullable Line top;

    /** Made for the second rank, since most groups have one. */
    private @Nullable TreeMap<Integer, Line> lower;

    Group(Object key) {
        this.key = key;
    }

    /** Returns how long its waiting tasks would run, going by its recent ones. */
    double queuedWork() {
        return (double) queued * meanNanos;
    }

    /** Returns the line of a rank, to which the caller must add. If this throws, nothing has changed. */
    Line lineOf(int rank) {
        Line highest = top;
        if (highest == null) {
            top = new Line(rank);
            return top;
        }
        if (highest.rank == rank) {
            return highest;
        }
        if (lower == null) {
            lower = new TreeMap<>();
        }
        if (rank < highest.rank) {
            return lower.computeIfAbsent(rank, Line::new);
        }
        Line line = new Line(rank);
        lower.put(highest.rank, highest);
        top = line;
        return line;
    }

    /** Returns the line of the highest rank, which is not empty; null if no task waits. */
    @Nullable
    Line top() {
        return top;
    }

    void remove(Entry entry, Line line) {
        line.remove(entry);
        if (line.isEmpty() && line == top) {
            top = lower == null || lower.isEmpty() ? null : lower.remove(lower.lastKey());
        } else if (line.isEmpty()) {
            requireNonNull(lower).remove(line.rank);
        }
    }

    /** Returns the line of the lowest rank; null if no task waits. */
    @Nullable
    Line bottom() {
        return lower == null || lower.isEmpty() ? top : lower.get(lower.firstKey());
    }
}
