package dev.pools.sizing;

/**
 * The threads that a pool allows itself on a shared downstream, corrected once a cycle so that the dip shortens tasks
 * by a small target. All pools see the same speedup, and a smaller pool has a higher target. So it grows while a larger
 * one shrinks, and they meet at equal sizes.
 *
 * @param threads a fraction, since with many pools one thread more for each is far too large a step
 * @param lastStep the logarithm of the last correction
 * @param streak the cycles in a row in which the downstream clearly had room, or minus those in which it was overloaded
 * @param room the log-likelihood ratio for dips having no effect at all, never below zero (a CUSUM test)
 * @param cost what a task cost before the last correction
 * @param lowestCost what it costs when the downstream is not overloaded
 * @param calmCycles those since the downstream last had room or was overloaded for a while
 */
record SharedLimit(
        double threads, double lastStep, int streak, double room, double cost, double lowestCost, int calmCycles) {

    /** The smallest pools must still give up most of a thread. */
    static final double SMALLEST_DIP_THREADS = 0.78;

    /** A pool whose core size is large dips from this many times as much at least. */
    private static final double LEAST_OVER_CORE = 1.35;

    // The target falls most steeply for small pools, whose few tasks let chance drive their shares apart.
    private static final double SPARE_THREADS = 0.5;
    private static final double SPARE_SHARE = 0.09;
    private static final double SPARE_SHARE_EXPONENT = -0.15;

    private static final double GAIN = 0.55;

    // Once the shares have met, the gain falls, since all that it still does is to pass on noise.
    private static final int CYCLES_TO_MEET = 65;
    private static final double GAIN_SHARE_ONCE_MET = 0.5;

    /** This many in a row are no chance, and the shares have to meet anew. */
    private static final int OVERLOADED_CYCLES = 3;

    /** From this standard error on the gain falls, or noise would drive the pools' shares apart. */
    private static final double NOISY = 0.1;

    /** The pools' total settles in a few cycles but their shares only slowly. Momentum speeds up the slow part. */
    private static final double MOMENTUM = 0.4;

    private static final double LARGEST_STEP_UP = 0.4;
    private static final double LARGEST_STEP_DOWN = 1.4;

    /** A large pool's target is small, and so are its steps. Past this much evidence of room, they get longer. */
    private static final double ROOM_TO_HURRY = 2;

    private static final double STEP_PER_ROOM = 0.12;

    /** However overloaded the downstream is, the speedup rises little beyond this, so the part beyond weighs more. */
    private static final double HIGH_SPEEDUP = 0.15;

    private static final double HIGH_SPEEDUP_GAIN = 3;

    /** The logarithm of a cost that is well above the lowest. */
    private static final double SLOWED = 0.35;

    /** The power of the slowdown that one cut takes. It errs low, since the downstream may also have become slower. */
    private static final double CUT_EXPONENT = 0.4;

    static SharedLimit at(double threads, double threadsBefore, double cost, double lowestCost) {
        return new SharedLimit(threads, Math.min(0, Math.log(threads / threadsBefore)), 0, 0, cost, lowestCost, 0);
    }

    /** Returns the lowest limit from which a pool can dip. */
    static double least(Sample.Bounds bounds) {
        return Math.max(bounds.min() * LEAST_OVER_CORE, bounds.min() + SMALLEST_DIP_THREADS);
    }

    double target() {
        return SPARE_THREADS / threads + SPARE_SHARE * Math.pow(threads, SPARE_SHARE_EXPONENT);
    }

    boolean isSlowed() {
        return Math.log(cost / lowestCost) > SLOWED;
    }

    /** While pools are starting, too few of them may dip to show an overload, so a high cost is not taken as normal. */
    SharedLimit after(DipCycle cycle, double error, boolean mayGrow, boolean starting) {
        double speedup = cycle.speedup();
        double costNow = cycle.outside().cost();
        int cycles = streakAfter(speedup);
        double roomNow = roomAfter(speedup, error);
        double step = stepToTarget(speedup, error);
        if (roomNow > ROOM_TO_HURRY && speedup < target()) {
            step = Math.max(step, STEP_PER_ROOM * (roomNow - ROOM_TO_HURRY));
        }

        // The speedup says whether the downstream is overloaded, and the cost says by how much.
        double lowest = Math.min(lowestCost, costNow * (1 + error));
        double slowed = Math.log(costNow / lowest);
        boolean overloaded = speedup - (streak < 0 ? 0 : error) > highSpeedup();
        if (overloaded && slowed > SLOWED + error) {
            step = Math.min(step, -CUT_EXPONENT * slowed);
        }
        // A cost that stays high without signs of overload becomes the normal one.
        lowest *= Math.exp(slowed * (speedup > target() || starting ? 0.02 : 0.3));

        if (step > 0 && !mayGrow) {
            return new SharedLimit(threads, 0, 0, 0, costNow, lowest, 0);
        }
        boolean calm = cycles > -OVERLOADED_CYCLES && roomNow < 2 * ROOM_TO_HURRY && slowed < 2 * SLOWED;
        step = Math.clamp(step, -LARGEST_STEP_DOWN, LARGEST_STEP_UP);
        return new SharedLimit(
                threads * Math.exp(step), step, cycles, roomNow, costNow, lowest, calm ? calmCycles + 1 : 0);
    }

    private double highSpeedup() {
        return Math.max(HIGH_SPEEDUP, 1.2 * target());
    }

    private double roomAfter(double speedup, double error) {
        double ratio = (target() / 2 - speedup) * target() / (error * error);
        return speedup > target() + 2 * error ? 0 : Math.max(0, room + Math.min(1, ratio));
    }

    private int streakAfter(double speedup) {
        int sign = speedup < target() / 2 ? 1 : speedup > Math.max(0.22, 1.3 * target()) ? -1 : 0;
        return sign * streak > 0 ? streak + sign : sign;
    }

    private double stepToTarget(double speedup, double error) {
        // A dip cannot slow tasks down, so a speedup far below zero is a change of the downstream's own.
        double shortfall = target() - Math.max(-0.02 - 2 * error, speedup);
        boolean overshot = shortfall * lastStep < 0 && Math.abs(lastStep) > 0.08;
        double carried = overshot ? 0 : MOMENTUM * Math.max(-LARGEST_STEP_UP, lastStep);
        double beyond = Math.max(0, speedup - (streak < 0 ? 1 : 2) * error - highSpeedup());
        double gain = GAIN * (calmCycles < CYCLES_TO_MEET ? 1 : GAIN_SHARE_ONCE_MET);
        double step = gain / Math.hypot(1, error / NOISY) * shortfall + carried - HIGH_SPEEDUP_GAIN * beyond;
        return Math.max(-LARGEST_STEP_DOWN / 2, step);
    }

    SharedLimit within(double least, double most) {
        double bounded = Math.max(least, Math.min(most, threads));
        return new SharedLimit(bounded, bounded > threads ? 0 : lastStep, streak, room, cost, lowestCost, calmCycles);
    }
}
