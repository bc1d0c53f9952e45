package dev.pools.sizing;

/**
 * Watches for tasks that get slower while the pool wants more threads, which is how a downstream looks when many pools
 * overload it together. Each of them still gains by growing, so throughput does not show it.
 *
 * <p>Two kinds of rise do not count. One is what the pool's own probe causes. The other is a single jump from a steady
 * level: the downstream may just have become slower, and then more threads are the cure. If it is overloaded instead,
 * the cost goes on rising as the pools grow, and that counts.
 *
 * @param window the samples since the last comparison
 * @param recent the last few windows
 * @param seconds how long the cost has been above the reference
 * @param excess the logarithm of the cost over what is tolerated, summed over time
 */
record CostRise(Measurement window, Measurement recent, ReferenceCost reference, double seconds, double excess) {

    static final CostRise NONE = at(ReferenceCost.UNKNOWN);
    static final CostRise ALONE = at(ReferenceCost.UNKNOWN_BUT_ALONE);

    private static final double SHORTEST_WINDOW_SECONDS = 0.4;
    private static final double TOLERATED = 1.15;
    private static final double TOLERATED_AFTER_JUMP = 1.35;

    /** So few tasks end then that the new level is learned from the shortest. */
    private static final double TOLERATED_AFTER_LARGE_JUMP = 1.6;

    private static final double TOLERATED_BEFORE_PROBE = 1.5;
    private static final double STOPS_GROWTH = 1.3;
    private static final double JUMP = 1.5;
    private static final double ENOUGH_EXCESS = 0.45;

    // A large pool may well cause a small rise itself. Its dips show so little that it would learn that only slowly.
    private static final int LARGE_POOL = 20;
    private static final double TOLERATED_IN_LARGE_POOL = 1.35;

    /** Less than what is enough, so that a pause or one slow task cannot decide. */
    private static final double MOST_EXCESS_PER_WINDOW = 0.16;

    /** The standard errors by which a rise must exceed chance. */
    private static final double ERRORS = 2.5;

    /** After a jump few tasks end, and a fleet that waits for more proof grows many times too large. */
    private static final double ERRORS_AFTER_JUMP = 1.8;

    private static final double LIMITED_SECONDS = 10;
    private static final double RISE_AFTER_FAILED_PROBE = 1.4;
    private static final double TASKS_PER_UNIT = 10;
    private static final double UNITS_TO_CHANGE = 15;
    private static final double ACCEPT_AFTER_SECONDS = 29;

    // A reference of so few tasks may be low by chance. It gives way to a cost that stays a little higher this long.
    private static final int FEW_TASKS = 40;
    private static final double UNITS_TO_CORRECT = 12;

    /** A downstream's run times rise with the first to second power of its calls. */
    private static final double CUT_EXPONENT = 0.6;

    private static final double DEEPEST_CUT = 16;

    private static CostRise at(ReferenceCost level) {
        return new CostRise(Measurement.NONE, level.measured(), level, 0, 0);
    }

    /** Takes in a sample. The variation is the standard deviation of run times, as a share of their mean. */
    CostRise after(Sample sample, Mode mode, double variation, boolean wasComputing) {
        Measurement seen = window.plus(sample);
        if (seen.succeeded() < Measurement.FEWEST_TASKS
                || seen.run() == 0
                || seen.seconds() < Math.max(SHORTEST_WINDOW_SECONDS, seen.meanRunSeconds() / 2)) {
            return new CostRise(seen, recent, reference, seconds, excess);
        }
        if (reference.isSettling()) {
            // After a cut, the tasks that end are those from before it, and the shortest first.
            return at(
                    sample.occupancy().active() > sample.size()
                            ? reference
                            : reference.settlingAt(seen, sample.size()));
        }
        Measurement lately = recent.weighted(0.6).plus(seen);
        boolean isHigher = seconds > 0 || reference.cost() > TOLERATED * reference.lowest();
        if (isHigher && excess == 0 && mode.schedule().keptUpSeconds() > ACCEPT_AFTER_SECONDS) {
            // The pool copes with the higher cost, so that is the normal one from now on.
            return at(reference.withoutLowest().replacedBy(lately, sample.size()));
        }
        if (seconds > UNITS_TO_CORRECT * reference.unitSeconds()
                && reference.measured().succeeded() < FEW_TASKS
                && !exceedsReference(tolerated(), variation)) {
            return at(reference.withoutLowest().replacedBy(reference.measured().plus(lately), sample.size()));
        }
        if (!reference.measured().isUsable() || isLower(lately, variation)) {
            return at(reference.replacedBy(lately, sample.size()));
        }
        if (!isJump(sample, seen, variation, wasComputing)) {
            return compared(sample, mode, seen, lately, variation);
        }
        return wasComputing
                ? afterNewWorkload(seen, sample.size())
                : at(reference.afterJumpTo(seen, sample.size(), false));
    }

    /** Returns the size without the threads that have only made tasks slower. */
    int sizeAfterCut(Sample sample) {
        double cut = sample.size() / Math.min(DEEPEST_CUT, Math.pow(factor(), CUT_EXPONENT));
        return sample.bounds().clamp(Math.round(Math.max(cut, Math.min(3, 0.7 * sample.size()))));
    }

    /** Forgets the rise. A steady level is kept, so that a jump from it is still known for one. */
    CostRise afterSharing() {
        return seconds == 0 && reference.isSteady() ? at(reference.withoutLowest()) : NONE;
    }

    CostRise afterNewWorkload(Measurement seen, int size) {
        return at(reference.withoutLowest().afterJumpTo(seen, size, true));
    }

    /** Returns whether the cost is on its way to another level, so that its spread now is not that of single tasks. */
    boolean isChanging() {
        boolean lately = seconds > 0 && seconds < UNITS_TO_CHANGE * reference.unitSeconds();
        return reference.isSettling() || (lately && recent.cost() > JUMP * reference.cost());
    }

    private boolean isLower(Measurement lately, double variation) {
        return reference.measured().costsMoreThan(lately, TOLERATED, 3 * variation);
    }

    private boolean isJump(Sample sample, Measurement seen, double variation, boolean wasComputing) {
        // Tasks that are still running tell of a jump first. But only a full pool knows its busy time well, and only
        // over more than a run time, since tasks may end in waves.
        double cost =
                sample.shortOfThreads() && seen.seconds() > 1.5 * reference.cost() ? seen.highestCost() : seen.cost();
        double chance = ERRORS * variation / Math.sqrt(seen.succeeded());
        boolean sudden = reference.isSteady()
                && !reference.followsJump()
                && sample.size() <= 2 * reference.size() + 4
                && seconds < 1 + seen.cost();
        return (sudden || wasComputing) && Math.log(cost / reference.cost()) > Math.max(Math.log(JUMP), chance);
    }

    private CostRise compared(Sample sample, Mode mode, Measurement seen, Measurement lately, double variation) {
        int size = sample.size();
        boolean ownProbe = mode instanceof Probing probe && isCausedBy(probe, size);
        boolean wantsMore =
                size > 1.3 * reference.size() || (sample.shortOfThreads() && size >= 0.7 * reference.size());
        boolean counts = wantsMore
                && !ownProbe
                && !sample.cpuLimited()
                && sample.occupancy().active() <= size;
        // The slow tasks of a probe that was undone still end for a while, but take none of the threads' time now.
        double cost = sample.shortOfThreads() ? seen.lowestCost() : seen.cost();
        double tolerated = size < LARGE_POOL ? tolerated() : Math.max(tolerated(), TOLERATED_IN_LARGE_POOL);
        double over = Math.log(cost / reference.cost() / tolerated);
        double units = Math.min(
                seen.seconds() / reference.unitSeconds(), seen.succeeded() / (TASKS_PER_UNIT * variation * variation));
        double added = units * (counts ? over : Math.min(over, ownProbe ? 0 : -0.05));
        double sum = Math.max(0, excess + Math.min(MOST_EXCESS_PER_WINDOW, added));

        double chance = 2 * variation / Math.sqrt(lately.succeeded());
        if (Math.log(lately.cost() / reference.cost()) > Math.max(Math.log(TOLERATED), chance)) {
            return new CostRise(
                    Measurement.NONE,
                    lately,
                    reference,
                    seconds + (ownProbe || sample.cpuLimited() ? 0 : seen.seconds()),
                    sum);
        }
        boolean limited = sample.shortOfThreads() && mode.keptSize() <= 1.3 * reference.size();
        int sizeAtReference = sum > 0 ? reference.size() : mode.keptSize();
        return new CostRise(
                Measurement.NONE, lately, reference.confirmedBy(seen, variation, sizeAtReference, limited), 0, sum);
    }

    private boolean isCausedBy(Probing probe, int size) {
        // While a pool keeps doubling, the reference's size lags behind, but the probe knows the cost that it began at.
        boolean beganAtReference = probe.keptSize() <= 1.1 * reference.size() + 1
                || (!reference.followsJump() && probe.baseline().cost() < TOLERATED_BEFORE_PROBE * reference.cost());
        return size > probe.keptSize() && beganAtReference;
    }

    private double tolerated() {
        if (reference.followsLargeJump()) {
            return TOLERATED_AFTER_LARGE_JUMP;
        }
        return reference.followsJump() ? TOLERATED_AFTER_JUMP : TOLERATED;
    }

    /** Returns how many times their lowest cost tasks now take. */
    double factor() {
        return recent.isUsable() ? Math.max(1, recent.cost() / reference.lowestCost()) : 1;
    }

    /** Returns whether the rise is likely enough that the pool should wait before it grows. */
    boolean isSuspected(double variation) {
        return excess > 0 && exceedsReference(Math.max(STOPS_GROWTH, tolerated()), variation);
    }

    boolean hasLasted(double variation) {
        return excess >= ENOUGH_EXCESS * (1 + Math.min(20, timeAlone() * timeAlone()))
                && exceedsReference(tolerated(), variation);
    }

    /** Returns whether tasks stay slow at the size that the pool holds, although more threads have failed to help. */
    boolean outlasts(int failedProbes, Measurement held, double variation) {
        // One probe may fail by chance, and after a jump more threads are likely to be the cure.
        boolean failed = failedProbes >= (reference.followsJump() ? 2 : 1);
        double rise = Math.log(Math.min(held.cost(), recent.cost()) / reference.lowestCost());
        double chance = ERRORS * variation / Math.sqrt(Math.max(held.succeeded(), recent.succeeded()));
        double least = Math.log(RISE_AFTER_FAILED_PROBE);
        return failed
                && timeAlone() < 3
                && !reference.isSettling()
                && rise > (reference.followsJump() ? Math.max(least, chance) : least + chance / 2);
    }

    // A pool that has long held a limit at its lowest cost is probably alone, and its own probes will correct it.
    private double timeAlone() {
        return reference.limitedSeconds() / LIMITED_SECONDS / Math.max(1, 2 * reference.lowestCost());
    }

    private boolean exceedsReference(double factor, double variation) {
        double errors = reference.followsJump() ? ERRORS_AFTER_JUMP : ERRORS;
        double chance = errors
                * variation
                * Math.sqrt(1 / recent.succeeded() + 1 / reference.measured().succeeded());
        return Math.log(recent.cost() / reference.cost()) > Math.max(Math.log(factor), chance);
    }
}
