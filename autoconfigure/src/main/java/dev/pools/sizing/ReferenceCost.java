package dev.pools.sizing;

/**
 * What a task costs when the downstream is not overloaded, as far as the pool can tell.
 *
 * @param ceiling the most that the cost at this level can be; it only falls, or the level would follow a slow rise
 * @param size the pool's size when tasks last cost this
 * @param lowest the lowest that the reference has been since the pool last kept up for a while, plus its error
 * @param steadySeconds how long the cost has been at this level
 * @param limitedSeconds how long the pool has been short of threads at its lowest cost, and yet has not grown
 */
record ReferenceCost(
        Measurement measured,
        double ceiling,
        int size,
        double lowest,
        Jump jump,
        double steadySeconds,
        double limitedSeconds) {

    static final ReferenceCost UNKNOWN =
            new ReferenceCost(Measurement.NONE, Double.POSITIVE_INFINITY, 0, Double.POSITIVE_INFINITY, Jump.NONE, 0, 0);

    /** For a pool that has been found to be alone, which counts like a minute at its limit. */
    static final ReferenceCost UNKNOWN_BUT_ALONE =
            new ReferenceCost(Measurement.NONE, Double.POSITIVE_INFINITY, 0, UNKNOWN.lowest, Jump.NONE, 0, 60);

    private static final double STEADY_UNITS = 8;
    private static final double JUMP_REMEMBERED_UNITS = 25;

    /** A jump was chance if the cost is back within this factor of its old level. */
    private static final double UNDONE = 1.25;

    private static final double LARGE_JUMP = 10;

    private static final double GROWTH_THAT_SHOWS_ROOM = 4;

    /** So small a pool may be one of many, whose growth alone the downstream would not notice. */
    private static final int FEW_THREADS = 16;

    /** Once it is this precise the reference takes in no more, or it would follow a slow rise. */
    private static final double PRECISE = 0.04;

    private static final double FAR_ABOVE_LOWEST = 1.4;
    private static final double FADING = 0.3;

    /** With fewer threads, one more or less puts the cost far above the lowest. */
    private static final int FEWEST_THREADS_TO_TELL = 6;

    /** At a lower rate a lone pool's probes take longer, so it is given more time. */
    private static final double TASKS_PER_SECOND_TO_PROBE = 50;

    /**
     * A recent, sudden rise of the cost.
     *
     * @param steadySeconds how long the cost had been at the old level
     * @param size the pool's size when it came
     * @param afterComputing whether the tasks had been filling the processors
     * @param windowsToSettle how many more windows are needed to learn the new level
     */
    record Jump(double from, double steadySeconds, int size, boolean afterComputing, int windowsToSettle) {

        static final Jump NONE = new Jump(Double.POSITIVE_INFINITY, 0, 0, false, 0);
        private static final int WINDOWS_TO_SETTLE = 2;
    }

    /** Returns the cost, erring high: while a pool grows, the short tasks are the first to end. */
    double cost() {
        return Math.min(ceiling, measured.highestCost());
    }

    double lowestCost() {
        return measured.isUsable() ? Math.min(cost(), lowest) : lowest;
    }

    /** Returns the time in which a change of load shows in the cost. */
    double unitSeconds() {
        return Math.max(1, 2 * cost());
    }

    boolean isSteady() {
        return steadySeconds > STEADY_UNITS * unitSeconds();
    }

    boolean isSettling() {
        return jump.windowsToSettle > 0;
    }

    boolean followsJump() {
        return !jump.equals(Jump.NONE);
    }

    boolean followsLargeJump() {
        return cost() > LARGE_JUMP * jump.from;
    }

    /** After waiting tasks, a large jump may instead be a downstream that collapses. */
    boolean followsNewWorkload() {
        return jump.afterComputing && followsLargeJump();
    }

    ReferenceCost replacedBy(Measurement seen, int sizeNow) {
        return new ReferenceCost(seen, upperBound(seen), sizeNow, lowestWith(seen), jump, steadySeconds, limitedSeconds)
                .withoutUndoneJump();
    }

    ReferenceCost withoutLowest() {
        return new ReferenceCost(measured, ceiling, size, UNKNOWN.lowest, jump, steadySeconds, limitedSeconds);
    }

    ReferenceCost afterJumpTo(Measurement seen, int sizeNow, boolean afterComputing) {
        Jump begun = new Jump(
                isSettling() ? jump.from : cost(), steadySeconds, sizeNow, afterComputing, Jump.WINDOWS_TO_SETTLE);
        return new ReferenceCost(seen, UNKNOWN.ceiling, sizeNow, lowest, begun, 0, limitedSeconds);
    }

    ReferenceCost settlingAt(Measurement seen, int sizeNow) {
        boolean settled = seen.run() > 0.8 * seen.busy();
        Measurement level = settled && jump.windowsToSettle < Jump.WINDOWS_TO_SETTLE ? measured.plus(seen) : seen;
        Jump later = new Jump(
                jump.from,
                jump.steadySeconds,
                jump.size,
                jump.afterComputing,
                jump.windowsToSettle - (settled ? 1 : 0));
        return new ReferenceCost(
                level, Math.min(ceiling, upperBound(level)), sizeNow, lowest, later, 0, limitedSeconds);
    }

    ReferenceCost confirmedBy(Measurement seen, double variation, int sizeNow, boolean atLimit) {
        boolean precise = variation < PRECISE * Math.sqrt(measured.succeeded());
        boolean limited = atLimit && cost() < 1.2 * lowest;
        double steady = steadySeconds + seen.seconds();
        Measurement more = precise ? measured : measured.plus(seen);
        // Far more threads at the same cost show that the jump was no overload, and the old cost will not come back.
        boolean slowerForGood = followsJump() && sizeNow >= GROWTH_THAT_SHOWS_ROOM * Math.max(FEW_THREADS, jump.size);
        return new ReferenceCost(
                        more,
                        Math.min(ceiling, upperBound(more)),
                        sizeNow,
                        (slowerForGood ? withoutLowest() : this).lowestWith(more),
                        steady > JUMP_REMEMBERED_UNITS * unitSeconds() ? Jump.NONE : jump,
                        steady,
                        limited
                                ? limitedSeconds + seen.seconds()
                                : Math.max(0, limitedSeconds - fading(atLimit, sizeNow) * seen.seconds()))
                .withoutUndoneJump();
    }

    // A lone pool's probes soon bring the cost back near the lowest, so time spent far above it speaks for company.
    private double fading(boolean atLimit, int sizeNow) {
        if (!atLimit) {
            return 1;
        }
        boolean farAbove = sizeNow >= FEWEST_THREADS_TO_TELL && cost() > FAR_ABOVE_LOWEST * lowest;
        return farAbove ? FADING * Math.min(1, sizeNow / cost() / TASKS_PER_SECOND_TO_PROBE) : 0;
    }

    // A few slow tasks can pass for a jump. If it were remembered, a real one would then count as a second rise.
    private ReferenceCost withoutUndoneJump() {
        return followsJump() && measured.cost() < UNDONE * jump.from
                ? new ReferenceCost(
                        measured,
                        Math.min(ceiling, 1.1 * jump.from),
                        size,
                        lowest,
                        Jump.NONE,
                        steadySeconds + jump.steadySeconds,
                        limitedSeconds)
                : this;
    }

    private double lowestWith(Measurement seen) {
        return Math.min(lowest, upperBound(seen));
    }

    private static double upperBound(Measurement seen) {
        return seen.highestCost() * (1 + 1.5 * seen.relativeError());
    }
}
