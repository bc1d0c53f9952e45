package dev.pools.sizing;

import org.jspecify.annotations.Nullable;

/**
 * Runs a {@link SizeController} for one pool: turns its totals into samples, applies the decisions, and says when to
 * sample next. The caller supplies the thread and the clocks, so a simulation runs the same code as an application.
 */
public final class SizingDriver {

    private static final long BUSY_INTERVAL_MILLIS = DipCycle.SHORTEST_DIP_MILLIS / 4;
    private static final long QUIET_INTERVAL_MILLIS = DipCycle.SHORTEST_DIP_MILLIS;
    private static final long SHORTEST_INTERVAL_MILLIS = 100;

    /** The pool that is sized. */
    public interface Target {

        /** Returns whether its active workers alone want every processor. This may have to read each of them. */
        boolean isCpuLimited(int active);

        /** The reason is null for a routine change, such as a dip, that is not worth recording. */
        void resize(int size, @Nullable String reason);
    }

    /**
     * A pool at one moment.
     *
     * @param nanos on the scale of {@link System#nanoTime()}
     * @param totals its tasks since it started
     */
    public record State(
            long nanos,
            long epochMillis,
            int size,
            Sample.Bounds bounds,
            Sample.Flow totals,
            Sample.Occupancy occupancy) {}

    private final Target pool;
    private SizeController controller = SizeController.initial();
    private RunTimeSpread spread = RunTimeSpread.NONE;
    private @Nullable State previous;
    private boolean cpuLimited;
    private boolean tookStep;

    public SizingDriver(Target pool) {
        this.pool = pool;
    }

    /** Resizes the pool if its state calls for that, and returns the milliseconds until the next state is wanted. */
    public long sample(State now) {
        State before = previous;
        previous = now;
        if (before != null && now.nanos > before.nanos) {
            decide(before, now);
        }
        // Samples keep step with the dips, so that all instances of a service act at the same moments.
        long interval = controller.isBusy() ? BUSY_INTERVAL_MILLIS : QUIET_INTERVAL_MILLIS;
        long delay = interval - Math.floorMod(now.epochMillis, interval);
        return delay < SHORTEST_INTERVAL_MILLIS ? delay + interval : delay;
    }

    private void decide(State before, State now) {
        // Reading every worker is costly, so it is done once a second unless the answer is likely to have changed.
        boolean newSecond = now.epochMillis / 1000 != before.epochMillis / 1000;
        cpuLimited = (newSecond || cpuLimited || tookStep) && pool.isCpuLimited(now.occupancy.active());
        Sample.Flow flow = now.totals.since(before.totals);
        spread = spread.after(flow.runTimes());
        Decision decision = controller.decide(new Sample(
                now.epochMillis / 1e3,
                (now.nanos - before.nanos) / 1e9,
                now.size,
                now.bounds,
                flow,
                now.occupancy,
                spread.variation(),
                cpuLimited));
        controller = decision.next();
        tookStep = decision.reason() != null;
        if (decision.size() != now.size) {
            pool.resize(decision.size(), decision.reason());
        }
    }
}
