package dev.pools.engine.stats;

import dev.pools.Outcome;

/** One task name in one pool: what is counted for it outside the workers' own counters, and its usual run time. */
public final class NameCounters {

    private final String name;
    final int index;

    /** Guarded by this object. */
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

    public synchronized void count(Outcome outcome) {
        shared.count(outcome);
    }

    synchronized void recordWait(long nanos) {
        shared.recordWait(nanos);
    }

    synchronized void recordRun(long nanos) {
        shared.recordRun(nanos);
    }

    synchronized void add(Counters retired) {
        shared.add(retired);
    }

    synchronized void addTo(Counters total) {
        total.add(shared);
    }
}
