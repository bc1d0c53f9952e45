package dev.pools.sizing;

/**
 * One period of the wall clock, with the run times in its dip and outside it. The dip is the quarter of the period in
 * which every pool that shares a downstream runs on fewer threads. It lies in the middle, so that a steady trend in run
 * times does not pass for its effect.
 *
 * <p>Slow tasks need a longer period. Each is twice the last, and its dips start on its multiples, so pools that choose
 * different periods still dip together part of the time.
 *
 * @param start the time from which samples count, in seconds since the epoch
 * @param offset how much later than by its own clock the pool dips, in order to keep step with the others
 * @param lagSeconds how long after a change of size the tasks that end begin to show its effect
 * @param shortSeconds the time outside the dip in which the pool was short of threads
 */
record DipCycle(
        double start,
        double offset,
        double dipStart,
        double dipSeconds,
        double lagSeconds,
        Measurement outside,
        Measurement inside,
        double shortSeconds) {

    /** Not a round number, so that the dips do not keep meeting a job that runs every second or every minute. */
    static final long SHORTEST_DIP_MILLIS = 920;

    private static final double RUN_TIMES_PER_DIP = 2.5;
    static final int DIPS_PER_PERIOD = 4;

    /** A timer may fire a little before the time that it was set for. */
    static final double EARLY_SECONDS = 0.05;

    static final DipCycle NONE = startingAt(0, 0, 0);

    static DipCycle startingAt(double now, double runSeconds, double offset) {
        double dip = SHORTEST_DIP_MILLIS / 1e3;
        while (dip < RUN_TIMES_PER_DIP * runSeconds) {
            dip *= 2;
        }
        double period = DIPS_PER_PERIOD * dip;
        double dipStart = offset + period * Math.ceil((now - offset + dip / 2) / period);
        return new DipCycle(
                now, offset, dipStart, dip, runSeconds + EARLY_SECONDS, Measurement.NONE, Measurement.NONE, 0);
    }

    double periodSeconds() {
        return DIPS_PER_PERIOD * dipSeconds;
    }

    boolean keepsStepWith(DipCycle other) {
        return dipSeconds == other.dipSeconds && offset == other.offset;
    }

    /** Returns how much of a dip's depth shows in run times. Threads leave only as their tasks end, which takes time. */
    double visibleShare() {
        return 1 - 0.45 * Math.min(0.45, lagSeconds / dipSeconds);
    }

    boolean isLengthened() {
        return dipSeconds > SHORTEST_DIP_MILLIS / 1e3;
    }

    /** Returns whether tasks have become so much faster that a new, shorter cycle would end sooner. */
    boolean isFarTooLongFor(double runSeconds) {
        return runSeconds > 0 && dipSeconds > Math.max(1, 5 * RUN_TIMES_PER_DIP * runSeconds);
    }

    /** Returns in which of this many equal parts of the period the sample's tasks ran. The dip begins the first. */
    int phaseOf(Sample sample, int parts) {
        double time = sample.epochSeconds() - sample.seconds() / 2 - (lagSeconds - EARLY_SECONDS);
        return Math.floorMod((long) Math.floor((time - dipStart) / periodSeconds() * parts), parts);
    }

    boolean isDip(double now) {
        return isWithinDip(now + EARLY_SECONDS);
    }

    private boolean isWithinDip(double time) {
        return time >= dipStart && time < dipStart + dipSeconds;
    }

    boolean isOver(double now) {
        return now + EARLY_SECONDS >= dipStart + 2.5 * dipSeconds;
    }

    /** Returns whether the wall clock has been set back or forward. */
    boolean isInterruptedBy(Sample sample) {
        double began = sample.epochSeconds() - sample.seconds();
        return sample.epochSeconds() < start || began > dipStart + 2.5 * dipSeconds;
    }

    DipCycle plus(Sample sample) {
        double middle = sample.epochSeconds() - sample.seconds() / 2;
        double caused = middle - lagSeconds;
        boolean dip = isWithinDip(middle);
        if (caused < start || dip != isWithinDip(caused)) {
            return this;
        }
        return new DipCycle(
                start,
                offset,
                dipStart,
                dipSeconds,
                lagSeconds,
                dip ? outside : outside.plus(sample),
                dip ? inside.plus(sample) : inside,
                shortSeconds + (!dip && sample.shortOfThreads() ? sample.seconds() : 0));
    }

    boolean isMeasured() {
        return outside.succeeded() > 0 && outside.run() > 0 && inside.succeeded() > 0 && inside.run() > 0;
    }

    boolean wasIdle() {
        return outside.seconds() > 0 && outside.ended() + outside.busy() + inside.ended() + inside.busy() == 0;
    }

    boolean wasShortOfThreads() {
        return shortSeconds > outside.seconds() / 2;
    }

    /** Returns the share by which the dip shortened tasks: 0 if the downstream has room, and more the fuller it is. */
    double speedup() {
        return 1 - inside.cost() / outside.cost();
    }

    /** Returns the standard error of the speedup, for run times with this coefficient of variation. */
    double standardError(double variation) {
        return variation * Math.sqrt(1 / inside.succeeded() + 1 / outside.succeeded());
    }
}
