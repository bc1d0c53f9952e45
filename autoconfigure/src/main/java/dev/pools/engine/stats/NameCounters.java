package dev.pools.engine.stats;

import dev.pools.Outcome;
import dev.pools.engine.queue.LockedList;
import dev.pools.engine.queue.Node;

/** One task name in one pool: what is counted for it outside the workers' own counters, and its usual run time. */
public final class NameCounters {

    private final String name;
    final int index;

    /** Not a monitor: a virtual thread that waits for one leaves its carrier, and under load may be passed over for ever. */
    private final LockedList<Node> lock = new LockedList<>();

    /** Guarded by the lock. */
    final Counters shared = new Counters();

    /** The last total that was read. */
    Counters lastRead = new Counters();

    private final RunTimeEstimate estimate = new RunTimeEstimate();

    NameCounters(String name, int index) {
        this.name = name;
        this.index = index;
    }

    public String name() {
        return name;
    }

    /** Returns its number among the pool's names. */
    public int index() {
        return index;
    }

    public RunTimeEstimate estimate() {
        return estimate;
    }

    public void count(Outcome outcome) {
        lock.lock();
        try {
            shared.count(outcome);
        } finally {
            lock.unlock();
        }
    }

    /** Its caller is about to start a task, which would wait with it. */
    void recordWait(long nanos) {
        lock.lockWithoutYielding();
        try {
            shared.recordWait(nanos);
        } finally {
            lock.unlock();
        }
    }

    void recordRun(long nanos) {
        lock.lock();
        try {
            shared.recordRun(nanos);
        } finally {
            lock.unlock();
        }
    }

    void add(Counters retired) {
        lock.lock();
        try {
            shared.add(retired);
        } finally {
            lock.unlock();
        }
    }

    void addTo(Counters total) {
        lock.lock();
        try {
            total.add(shared);
        } finally {
            lock.unlock();
        }
    }
}
