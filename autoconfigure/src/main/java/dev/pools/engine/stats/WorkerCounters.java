package dev.pools.engine.stats;

import dev.pools.Outcome;
import java.util.Arrays;
import org.jspecify.annotations.Nullable;

/** One worker's counts for each name. Only that worker writes them, so a task costs no atomic instruction. */
public final class WorkerCounters {

    private static final Counters[] NONE = {};

    private final boolean shortLived;
    private volatile @Nullable Counters[] byName = NONE;

    /** A worker that will run few tasks counts in the shared counters, which is cheaper than making its own. */
    public WorkerCounters(boolean shortLived) {
        this.shortLived = shortLived;
    }

    public void recordWait(NameCounters name, long nanos) {
        Counters own = of(name);
        if (own == null) {
            name.recordWait(nanos);
        } else {
            own.recordWait(nanos);
        }
    }

    /** A null outcome has been counted elsewhere. */
    public void recordRun(NameCounters name, long nanos, @Nullable Outcome outcome) {
        Counters own = of(name);
        if (own == null) {
            name.recordRun(nanos);
            if (outcome != null) {
                name.count(outcome);
            }
        } else {
            own.recordRun(nanos);
            if (outcome != null) {
                own.count(outcome);
            }
        }
    }

    private @Nullable Counters of(NameCounters name) {
        Counters own = find(name);
        return own != null || shortLived ? own : add(name);
    }

    @Nullable
    Counters find(NameCounters name) {
        @Nullable Counters[] all = byName;
        return name.index < all.length ? all[name.index] : null;
    }

    private @Nullable Counters add(NameCounters name) {
        try {
            @Nullable Counters[] grown = Arrays.copyOf(byName, Math.max(byName.length, name.index + 1));
            grown[name.index] = new Counters();
            byName = grown;
            return grown[name.index];
        } catch (OutOfMemoryError _) {
            return null;
        }
    }
}
