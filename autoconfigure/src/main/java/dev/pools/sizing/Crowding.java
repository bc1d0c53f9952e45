package dev.pools.sizing;

/**
 * Tells whether the downstream is overloaded even with every pool at its core size. Such pools cannot dip, so they rest
 * there, and only in {@linkplain DipCycle#isForEveryPool() some cycles} rise together in order to dip. Every pool on the
 * downstream then finds its tasks slower than in the cycles between, and rests too.
 *
 * @param restingCost what a task has lately cost in the cycles between; zero if unknown
 * @param risenCost what it cost in a rise that has just ended; zero if none has
 * @param slowdown the share of the cost that the rise accounts for, averaged over the last few rises
 */
record Crowding(double restingCost, double risenCost, double slowdown) {

    static final Crowding NONE = new Crowding(0, 0, 0);

    private static final double HIGH = 0.16;
    private static final double SUSPECTED = 0.33;
    private static final double WEIGHT = 0.35;

    /** One rise that surely costs less than this ends the rest. */
    private static final double CLEARED = 0.3;

    /** Low enough that one cycle cannot decide. */
    private static final double MOST = 0.5;

    boolean isHigh() {
        return slowdown > HIGH;
    }

    /** For a pool that is as small as it can dip from, and still finds the downstream overloaded. */
    Crowding suspected() {
        return new Crowding(restingCost, risenCost, Math.max(slowdown, SUSPECTED));
    }

    Crowding after(DipCycle ended, double error) {
        double cost = ended.outside().cost();
        if (ended.isForEveryPool()) {
            boolean hasRoom = restingCost > 0 && Math.max(ended.speedup(), 1 - restingCost / cost) + error < CLEARED;
            return hasRoom ? NONE : new Crowding(restingCost, cost, slowdown);
        }
        double resting = restingCost == 0 ? cost : (restingCost + cost) / 2;
        if (risenCost == 0) {
            return new Crowding(resting, 0, slowdown);
        }
        // Tasks must be faster both before and after the rise, or a jump in run times would pass for it.
        double seen = Math.max(-HIGH, Math.min(MOST, 1 - Math.max(restingCost, cost) / risenCost));
        return new Crowding(resting, 0, slowdown + WEIGHT * (seen - slowdown));
    }
}
