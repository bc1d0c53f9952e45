package dev.pools.sizing;

/**
 * What probes have taught: when the next in each direction is due, and how far it may go.
 *
 * @param lowestCost the least thread time that a successful task has been seen to take
 * @param keptUpSeconds how long it is since the pool was short of threads
 */
record ProbeSchedule(NextProbe up, NextProbe down, double lowestCost, double keptUpSeconds) {

    static final double LARGEST_STEP = 2;
    private static final double LARGEST_STEP_DOWN = 3;

    /** Nothing is known to limit the pool, so it may double at once. */
    static final ProbeSchedule INITIAL =
            new ProbeSchedule(new NextProbe(LARGEST_STEP, 0, 0), new NextProbe(1, 0, 0), Double.POSITIVE_INFINITY, 0);

    /** The pool is known to be near its best size, so it takes small steps. */
    static final ProbeSchedule NEAR_LIMIT =
            new ProbeSchedule(new NextProbe(1, 0, 0), new NextProbe(1, 0, 0), Double.POSITIVE_INFINITY, 0);

    private static final double SHORTEST_PAUSE = 3;
    // Only a probe upward finds that a downstream has recovered, so it cannot be put off for long.
    private static final double LONGEST_PAUSE_UP = 18;
    // With heavy tails, chance decides many probes, and each of those moves the size for nothing.
    private static final double LONGEST_PAUSE_UP_IN_NOISE = 36;
    private static final double LONGEST_PAUSE_DOWN = 48;
    private static final double FORGET_AFTER_SECONDS = 30;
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
    record NextProbe(double step, double dueInSeconds, double pause) {

        boolean isDue() {
            return dueInSeconds <= 0;
        }

        private NextProbe after(double seconds) {
            return new NextProbe(step, dueInSeconds - seconds, pause);
        }

        private NextProbe now(double nextStep) {
            return new NextProbe(nextStep, 0, pause);
        }

        private NextProbe postponed(double longest, double nextStep) {
            double next = Math.clamp(2 * pause, SHORTEST_PAUSE, longest);
            return new NextProbe(nextStep, next, next);
        }
    }

    ProbeSchedule after(Sample sample) {
        double seconds = sample.seconds();
        double keptUp = sample.shortOfThreads() ? 0 : keptUpSeconds + seconds;
        return keptUp > FORGET_AFTER_SECONDS
                ? INITIAL
                : new ProbeSchedule(up.after(seconds), down.after(seconds), lowestCost, keptUp);
    }

    /** Returns the schedule for when the tasks or their downstream have changed. */
    ProbeSchedule dueNow() {
        return new ProbeSchedule(new NextProbe(up.step, 0, 0), new NextProbe(down.step, 0, 0), lowestCost, 0);
    }

    /** Goes on in the same direction at once, with a longer step if the limit is not yet in sight. */
    ProbeSchedule afterKeeping(Comparison result) {
        ProbeSchedule known = result.isLarge() ? dueNow() : this;
        // The error counts in favour of a large step, to keep growth fast, and against a small one.
        double gain = result.gain() + (result.isLarge() ? 0.5 : -0.5) * result.standardError();
        // With heavy tails, most small steps that seem to pay are chance.
        boolean doubtful = !result.isLarge() && result.baseline().isNoisy();
        boolean farToGo = !doubtful && (result.upward() ? gain > FULL_GAIN : result.gain() < NO_GAIN);
        double shorter = result.isLarge() ? Math.sqrt(result.step()) : 1;
        double step = farToGo ? result.step() * result.step() : shorter;
        // After the longest step down, the best size may lie between the two that were compared.
        double back = result.step() > 0.8 * LARGEST_STEP_DOWN ? shorter : 1;
        return result.upward()
                ? new ProbeSchedule(
                        new NextProbe(Math.min(LARGEST_STEP, step), 0, 0),
                        known.down.postponed(LONGEST_PAUSE_DOWN, 1),
                        lowestWith(result),
                        0)
                : new ProbeSchedule(
                        known.up.postponed(LONGEST_PAUSE_UP, back),
                        known.down.now(Math.min(LARGEST_STEP_DOWN, step)),
                        lowestWith(result),
                        0);
    }

    /** Waits longer before the next probe in that direction. */
    ProbeSchedule afterUndoing(Comparison result) {
        if (!result.upward()) {
            return new ProbeSchedule(up, down.postponed(LONGEST_PAUSE_DOWN, 1), lowestWith(result), 0);
        }
        // If a large step may have failed by chance, the next is only a little shorter.
        boolean mayBeChance = result.isLarge()
                && result.gain() + 2 * result.standardError() > FULL_GAIN
                && !result.trial().failsMoreThan(result.baseline());
        double longest = result.baseline().isNoisy() ? LONGEST_PAUSE_UP_IN_NOISE : LONGEST_PAUSE_UP;
        NextProbe nextUp = up.postponed(longest, mayBeChance ? Math.pow(result.step(), 0.8) : 1);
        // If a large step gained nothing at all, the limit may be far below.
        boolean useless = result.isLarge() && result.gain() + result.standardError() < NO_GAIN;
        return new ProbeSchedule(nextUp, useless ? down.now(Comparison.LARGE_STEP) : down, lowestWith(result), 0);
    }

    /** Chooses between two probes that are both due: the one with the longer step, or else the one that has waited longer. */
    boolean downGoesFirst() {
        return down.step != up.step ? down.step > up.step : down.dueInSeconds < up.dueInSeconds;
    }

    /** Returns whether tasks take clearly longer than they can, which means that they queue somewhere else. */
    boolean isSlowed(Measurement measured) {
        return measured.cost() / (1 + measured.relativeError()) > SLOWED * lowestCost;
    }

    private double lowestWith(Comparison result) {
        Measurement smaller = result.smaller();
        if (!smaller.isUsable()) {
            return lowestCost;
        }
        double cost = smaller.cost() * (1 + 2 * smaller.relativeError());
        // Throughput in proportion to the size shows that nothing queues, however long tasks have come to take.
        boolean nothingQueues = result.gain() - 2 * result.standardError() > FULL_GAIN;
        return nothingQueues ? cost : Math.min(lowestCost, cost);
    }
}
