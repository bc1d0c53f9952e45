package dev.pools.engine.stats;

import org.jspecify.annotations.Nullable;

/**
 * How long the tasks of one name have lately taken. A name that is too slow for its deadline is refused, and so would
 * never be measured again; a few of its tasks are therefore let through as probes, and one quick probe ends the refusals.
 *
 * <p>The tenant with most of the slow runs has an estimate of its own, so that the others are not refused on its account.
 */
public final class RunTimeEstimate {

    /** A run is slow if it misses its deadline, or takes this many times as long as usual. */
    private static final int SLOW_FACTOR = 4;

    private static final int MOST_VOTES = 8;

    private final MovingMean usual = new MovingMean();
    private final MovingMean ofSlowTenant = new MovingMean();
    private volatile @Nullable String slowTenant;

    /** The slow tenant's slow runs less those of the others, as in Boyer and Moore's majority vote. */
    private int votes;

    private int probes;
    private long probedAt;
    private boolean probed;

    /** Returns zero until a task has been measured. */
    public long nanos(@Nullable String tenant) {
        return isSlow(tenant) ? ofSlowTenant.get() : usual.get();
    }

    private boolean isSlow(@Nullable String tenant) {
        return tenant != null && tenant.equals(slowTenant);
    }

    public void record(@Nullable String tenant, long runNanos, long deadlineNanos) {
        long known = usual.get();
        boolean slow = runNanos > deadlineNanos || (known > 0 && runNanos / SLOW_FACTOR > known);
        if (isSlow(tenant)) {
            ofSlowTenant.record(runNanos, deadlineNanos);
            votes = slow ? Math.min(MOST_VOTES, votes + 1) : votes - 1;
            if (votes <= 0) {
                slowTenant = null;
            }
            return;
        }
        usual.record(runNanos, deadlineNanos);
        if (slow && tenant != null && --votes <= 0) {
            votes = 1;
            ofSlowTenant.restartFrom(usual.get());
            slowTenant = tenant;
        }
    }

    /** Returns whether one more probe may start. If so, the caller must {@linkplain #endProbe end it}. */
    public synchronized boolean tryProbe(long now, long intervalNanos, int mostAtOnce) {
        if (probes >= mostAtOnce || (probed && now - probedAt < intervalNanos)) {
            return false;
        }
        probes++;
        probed = true;
        probedAt = now;
        return true;
    }

    public synchronized void endProbe() {
        probes--;
    }
}
