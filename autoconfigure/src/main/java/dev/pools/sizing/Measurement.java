package dev.pools.sizing;

/**
 * What a successful task costs at one size, in seconds of a thread, and how well that is known. By Little's law a busy
 * pool's throughput is its size divided by this cost. Counting completions instead would depend on where the ends of
 * long tasks happen to fall.
 *
 * <p>The last three components are sums over the samples, from which the error follows.
 *
 * @param spread the {@linkplain Sample#spread() spread} of the latest sample
 * @param busy the thread-seconds that went by with a task running
 * @param run the thread-seconds of the tasks that ended
 */
record Measurement(
        int size,
        double spread,
        double samples,
        double seconds,
        double busy,
        double succeeded,
        double failed,
        double run,
        double runSquared,
        double runTimesSucceeded,
        double succeededSquared) {

    static final Measurement NONE = at(1);
    static final int FEWEST_TASKS = 8;

    /** A {@linkplain #variation() variation} above this takes heavy tails, pauses or a downstream that swings. */
    static final double NOISY = 1.4;

    /** Until the samples show their own noise, it is guessed from the spread. The guess counts as this many samples. */
    private static final double PRIOR_SAMPLES = 1.5;

    // The guess errs high, since the spread leaves out what slows all tasks at once.
    private static final double SPREAD_MARGIN = 1.2;
    private static final double LEAST_GUESS = 0.5;
    private static final double LARGEST_GUESS = 3;

    /** A shorter measurement may show no more than a pause or one slow task. */
    private static final double STEADY_SECONDS = 3;

    private static final double UNSETTLED = 1.3;

    static Measurement at(int size) {
        return new Measurement(size, 1, 0, 0, 0, 0, 0, 0, 0, 0, 0);
    }

    Measurement plus(Sample sample) {
        double ok = (double) sample.flow().succeeded();
        double bad = (double) sample.flow().failed();
        double ran = sample.flow().runSeconds();
        double informative = ok + bad > 0 ? 1 : 0;
        return plus(new Measurement(
                size,
                sample.spread(),
                informative,
                sample.seconds(),
                sample.busySeconds(),
                ok,
                bad,
                ran,
                ran * ran,
                ran * ok,
                ok * ok));
    }

    Measurement plus(Measurement other) {
        return plus(other, 1);
    }

    /** Returns this at a lower weight, so that newer samples count for more. */
    Measurement weighted(double weight) {
        return at(size).plus(this, weight);
    }

    private Measurement plus(Measurement other, double weight) {
        return new Measurement(
                size,
                other.seconds > 0 ? other.spread : spread,
                samples + weight * other.samples,
                seconds + weight * other.seconds,
                busy + weight * other.busy,
                succeeded + weight * other.succeeded,
                failed + weight * other.failed,
                run + weight * other.run,
                runSquared + weight * other.runSquared,
                runTimesSucceeded + weight * other.runTimesSucceeded,
                succeededSquared + weight * other.succeededSquared);
    }

    /** Returns this at its {@linkplain #highestCost() highest cost}. */
    Measurement withRunningTasks() {
        double factor = run > 0 ? Math.max(1, busy / run) : 1;
        return new Measurement(
                size,
                spread,
                samples,
                seconds,
                busy,
                succeeded,
                failed,
                factor * run,
                factor * factor * runSquared,
                factor * runTimesSucceeded,
                succeededSquared);
    }

    boolean hasLasted() {
        return seconds >= STEADY_SECONDS;
    }

    boolean isUsable() {
        return ended() >= FEWEST_TASKS;
    }

    /**
     * Returns whether the tasks that ended account for the threads' time. They fall short of it while run times rise,
     * and exceed it while slower tasks from before are still coming in.
     */
    boolean isSettled() {
        double slack = UNSETTLED * (1 + 1 / Math.sqrt(ended()));
        return run > busy / slack && run < size * seconds * slack;
    }

    /** Returns whether under half as many tasks ended in the sample as this rate promises, by more than chance. */
    boolean isContradictedBy(Sample sample) {
        double expected = ended() / Math.max(run, busy) * sample.busySeconds();
        return isUsable()
                && sample.seconds() >= meanRunSeconds()
                && sample.flow().ended() < expected / 2 - Math.sqrt(expected);
    }

    /** Returns the low digits of the run times, which serve as a random number and keep the controller a pure function. */
    double chance() {
        return (run * 1e4) % 1;
    }

    double ended() {
        return succeeded + failed;
    }

    double meanRunSeconds() {
        return run / Math.max(1, ended());
    }

    double failureShare() {
        return failed / Math.max(1, ended());
    }

    double cost() {
        return size / throughput();
    }

    /** Returns the cost, or more if tasks that are still running have taken time that it does not account for. */
    double highestCost() {
        return Math.max(run, busy) / succeeded;
    }

    /** Returns the cost, or less if the tasks that ended had taken much of their time before this measurement. */
    double lowestCost() {
        return Math.min(run, busy) / succeeded;
    }

    /** Returns whether tasks cost this factor more than the other's, and more than run times with this spread explain. */
    boolean costsMoreThan(Measurement other, double factor, double spread) {
        double chance = spread * Math.sqrt(1 / succeeded + 1 / other.succeeded);
        return Math.log(cost() / other.highestCost()) > Math.max(Math.log(factor), chance);
    }

    /** Returns the successful tasks a second while every thread is busy. */
    double throughput() {
        return run > 0 ? size * succeeded / run : 0;
    }

    /** Returns the standard error of the throughput, as a share of it. Pauses and heavy tails widen it. */
    double relativeError() {
        if (throughput() == 0) {
            return 1 / Math.sqrt(Math.max(1, ended()));
        }
        return variation(Math.clamp(SPREAD_MARGIN * spread, LEAST_GUESS, LARGEST_GUESS)) / Math.sqrt(succeeded);
    }

    /** Returns the {@linkplain #variation() variation} for a measurement with successes, given what was expected. */
    double variation(double guess) {
        double cost = cost();
        double residuals = runSquared - 2 * cost * runTimesSucceeded + cost * cost * succeededSquared;
        double observed = samples * succeeded * Math.max(0, residuals) / (run * run);
        return Math.sqrt((PRIOR_SAMPLES * guess * guess + observed) / (PRIOR_SAMPLES + Math.max(0, samples - 1)));
    }

    /** Returns the standard deviation of run times that the samples suggest, as a share of their mean. */
    double variation() {
        return relativeError() * Math.sqrt(succeeded);
    }

    boolean isNoisy() {
        return variation() > NOISY;
    }

    /** Returns whether the throughput differs from the other's by this factor, and by more than chance. */
    boolean differsFrom(Measurement other, double factor) {
        double difference = Math.abs(Math.log(throughput() / other.throughput()));
        return difference > Math.max(Math.log(factor), 3 * Math.hypot(relativeError(), other.relativeError()));
    }

    /** Returns whether a larger share of the tasks failed than in the other, by more than chance. */
    boolean failsMoreThan(Measurement other) {
        double share = (failed + other.failed) / Math.max(1, ended() + other.ended());
        double chance = Math.sqrt(share * (1 - share) * (1 / Math.max(1, ended()) + 1 / Math.max(1, other.ended())));
        return failureShare() - other.failureShare() > Math.max(0.02, 2.5 * chance);
    }
}
