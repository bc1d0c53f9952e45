package dev.pools.sizing;

/**
 * What probes have taught: when the next in each direction is due, and how far it may go.
 *
 * @param lowestCost the least thread time that a successful task has been seen to take
 * @param calmSeconds how long it is since the pool was short of threads
 */
record Plan(Turn up, Turn down, double lowestCost, double calmSeconds) {

    static final double LARGEST_STEP = 2;
    private static final double LARGEST_STEP_DOWN = 3;

    /** Nothing is known to limit the pool, so it may double at once. */
    static final Plan BOLD = new Plan(new Turn(LARGEST_STEP, 0, 0), new Turn(1, 0, 0), Double.POSITIVE_INFINITY, 0);

    private static final double SHORTEST_PAUSE = 3;
    // Only a probe upward finds that a downstream has recovered, so it cannot be put off for long.
    private static final double LONGEST_PAUSE_UP = 24;
    private static final double LONGEST_PAUSE_DOWN = 48;
    private static final double FORGET_AFTER_CALM_SECONDS = 30;
    private static final double SLOWED = 1.3;

    private static final double FULL_GAIN = 0.75;
    private static final double NO_GAIN = 0.25;

    /**
     * One direction's next probe.
     *
     * @param step the factor by which to change the size; 1 for the smallest that can be judged
     * @param dueInSeconds negative once it is overdue
     * @param pause the wait that followed the last probe that did not pay
     */
    record Turn(double step, double dueInSeconds, double pause) {

        boolean isDue() {
            return dueInSeconds <= 0;
        }

        private Turn after(double seconds) {
            return new Turn(step, dueInSeconds - seconds, pause);
        }

        private Turn now(double nextStep) {
            return new Turn(nextStep, 0, pause);
        }

        private Turn putOff(double longest, double nextStep) {
            double next = Math.max(SHORTEST_PAUSE, Math.min(longest, 2 * pause));
            return new Turn(nextStep, next, next);
        }
    }

    Plan after(Sample sample) {
        double seconds = sample.seconds();
        double calm = sample.shortOfThreads() ? 0 : calmSeconds + seconds;
        return calm > FORGET_AFTER_CALM_SECONDS
                ? BOLD
                : new Plan(up.after(seconds), down.after(seconds), lowestCost, calm);
    }

    /** Returns the plan for when the tasks or their downstream have changed. */
    Plan afresh() {
        return new Plan(new Turn(up.step, 0, 0), new Turn(down.step, 0, 0), lowestCost, 0);
    }

    /** Goes on in the same direction at once, with a longer step if the limit is not yet in sight. */
    Plan afterKeeping(Comparison result) {
        Plan known = result.isLarge() ? afresh() : this;
        // A climb gets the benefit of the doubt; a small step has to earn a longer one.
        double gain = result.gain() + (result.isLarge() ? 0.5 : -0.5) * result.doubt();
        boolean farToGo = result.upward() ? gain > FULL_GAIN : result.gain() < NO_GAIN;
        double shorter = result.isLarge() ? Math.sqrt(result.step()) : 1;
        double step = farToGo ? result.step() * result.step() : shorter;
        return result.upward()
                ? new Plan(
                        known.up.now(Math.min(LARGEST_STEP, step)),
                        known.down.putOff(LONGEST_PAUSE_DOWN, 1),
                        lowestWith(result),
                        0)
                : new Plan(
                        known.up.putOff(LONGEST_PAUSE_UP, 1),
                        known.down.now(Math.min(LARGEST_STEP_DOWN, step)),
                        lowestWith(result),
                        0);
    }

    /** Waits longer before the next probe in that direction. */
    Plan afterUndoing(Comparison result) {
        if (!result.upward()) {
            return new Plan(up, down.putOff(LONGEST_PAUSE_DOWN, 1), lowestWith(result), 0);
        }
        // Chance may have spoilt one step of a climb; then the next is only a little shorter.
        boolean unlucky = result.isLarge() && result.gain() + 2 * result.doubt() > FULL_GAIN;
        Turn nextUp = up.putOff(LONGEST_PAUSE_UP, unlucky ? Math.pow(result.step(), 0.8) : 1);
        // If a large step gained nothing at all, the limit may be far below.
        boolean useless = result.isLarge() && result.gain() + result.doubt() < NO_GAIN;
        return new Plan(nextUp, useless ? down.now(Comparison.LARGE_STEP) : down, lowestWith(result), 0);
    }

    /** The longer step goes first, or else the probe that has waited longer. */
    boolean downGoesFirst() {
        return down.step != up.step ? down.step > up.step : down.dueInSeconds < up.dueInSeconds;
    }

    /** Returns whether tasks take clearly longer than they can, which means that they queue somewhere else. */
    boolean isSlowed(Measurement measured) {
        return measured.cost() / (1 + measured.error()) > SLOWED * lowestCost;
    }

    private double lowestWith(Comparison result) {
        Measurement smaller = result.smaller();
        if (!smaller.isUsable()) {
            return lowestCost;
        }
        double cost = smaller.cost() * (1 + 2 * smaller.error());
        // Throughput in proportion to the size shows that nothing queues, however long tasks have come to take.
        boolean unhindered = result.gain() - 2 * result.doubt() > FULL_GAIN;
        return unhindered ? cost : Math.min(lowestCost, cost);
    }
}
