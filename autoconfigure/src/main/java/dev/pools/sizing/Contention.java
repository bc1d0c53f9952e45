package dev.pools.sizing;

import org.jspecify.annotations.Nullable;

/**
 * The evidence that other pools compete for the same downstream. There are two kinds: tasks get slower while the pool
 * wants to grow, or they get faster in the dips of pools that are already {@link Sharing}.
 *
 * @param ended the cycle that the latest sample completed, if it did
 * @param variation the standard deviation of run times, as a share of their mean
 * @param dipEvidence by how many standard errors the recent dips have shortened tasks, summed (a CUSUM test)
 */
record Contention(
        DipCycle cycle,
        @Nullable DipCycle ended,
        PhaseProfile phases,
        CostRise rise,
        double variation,
        double dipEvidence) {

    static final Contention NONE = new Contention(DipCycle.NONE, null, PhaseProfile.NONE, CostRise.NONE, 0.7, 0);

    static final double ENOUGH_EVIDENCE = 6;
    private static final double ENOUGH_EVIDENCE_IF_NEW = 3.6;
    private static final double ENOUGH_EVIDENCE_IF_KEEPING_UP = 10;
    private static final double MOST_ERRORS_PER_CYCLE = 2.5;
    private static final double ERRORS_BY_CHANCE = 0.5;

    /** However many tasks there are, a smaller speedup says nothing. */
    private static final double LEAST_ERROR = 0.02;

    private static final double HEAVY_TAILS = 1.4;
    private static final double SMOOTHING = 0.2;

    /** A few even samples must not make the pool certain. */
    private static final double LEAST_VARIATION = 0.4;

    private static final double NEW_SECONDS = 120;
    private static final double SETTLED_SECONDS = 70;
    private static final double LIMITED_SECONDS = 30;

    Contention after(Sample sample, Mode mode, LoadSignals before) {
        CostRise risen = rise.after(sample, mode, variationAtReference(), before.wasComputing());
        double runSeconds = before.latest().meanRunSeconds();
        double now = sample.epochSeconds();
        if (risen.reference().isSettling()
                && rise.reference().steadySeconds() > LIMITED_SECONDS
                && mode instanceof KeepingUp) {
            // A jump in run times would pass for the effect of a dip, and what was felt before it was too little.
            return new Contention(DipCycle.startingAt(now, runSeconds), null, PhaseProfile.NONE, risen, variation, 0);
        }
        if (cycle.isInterruptedBy(sample) || cycle.isFarTooLongFor(runSeconds)) {
            return new Contention(
                    DipCycle.startingAt(now, runSeconds), null, PhaseProfile.NONE, risen, variation, dipEvidence);
        }
        DipCycle seen = cycle.plus(sample);
        PhaseProfile profile = phases.plus(sample, cycle);
        if (!seen.isOver(now)) {
            return new Contention(seen, null, profile, risen, variation, dipEvidence);
        }
        if (!seen.isMeasured()) {
            return new Contention(
                    DipCycle.startingAt(now, runSeconds), seen, PhaseProfile.NONE, risen, variation, dipEvidence / 2);
        }
        double spread = spreadIn(seen);
        double errors = seen.speedup() / Math.max(LEAST_ERROR, seen.standardError(Math.max(spread, variation)));
        // A jump in run times just after the dip would pass for its effect.
        double most = risen.reference().isSettling() ? ERRORS_BY_CHANCE : MOST_ERRORS_PER_CYCLE;
        double added = Math.max(-MOST_ERRORS_PER_CYCLE, Math.min(most, errors)) - ERRORS_BY_CHANCE;
        // While the cost changes, samples differ for that reason too, so they can only lower the estimate.
        double latest = Math.min(spread, (risen.isChanging() ? 1 : 3) * variation);
        return new Contention(
                DipCycle.startingAt(now, seen.outside().meanRunSeconds()),
                seen,
                profile.afterCycle(),
                risen,
                Math.sqrt((1 - SMOOTHING) * variation * variation + SMOOTHING * latest * latest),
                sample.cpuLimited() ? 0 : Math.max(0, Math.min(2 * ENOUGH_EVIDENCE, dipEvidence + added)));
    }

    private double spreadIn(DipCycle seen) {
        double withinCycle = seen.outside().variation(Math.max(LEAST_VARIATION, variation));
        // A dip cannot slow tasks down, so a negative speedup shows noise that lasts longer than a sample.
        double betweenCycles = -Math.sqrt(2) * seen.speedup() / seen.standardError(1);
        return Math.max(withinCycle, Math.min(1.5 * variation, betweenCycles));
    }

    // A young pool has seen few cycles, but its reference already shows a spread.
    private double variationAtReference() {
        return Math.max(variation, rise.reference().measured().variation());
    }

    /** Returns whether run times are so uneven that a cycle's figures are mostly chance. */
    boolean hasHeavyTails() {
        return variation > HEAVY_TAILS;
    }

    boolean isSuspected() {
        return rise.isSuspected(variationAtReference());
    }

    boolean slowsTasks(Mode mode, int failedProbes) {
        double spread = variationAtReference();
        return (rise.hasLasted(spread) && !(mode instanceof BackingOff))
                || (mode instanceof Measuring held && rise.outlasts(failedProbes, held.baseline(), spread));
    }

    boolean dipsAreFelt() {
        // Company is likeliest just after a start or a change.
        ReferenceCost reference = rise.reference();
        boolean isNew = reference.steadySeconds() < NEW_SECONDS
                && reference.limitedSeconds() < LIMITED_SECONDS
                && !hasHeavyTails();
        if (reference.steadySeconds() > SETTLED_SECONDS && (ended == null || !ended.wasShortOfThreads())) {
            // A pool that has long kept up can wait for more evidence: a false alarm would take its spare threads.
            return dipEvidence >= ENOUGH_EVIDENCE_IF_KEEPING_UP;
        }
        return dipEvidence >= (isNew ? ENOUGH_EVIDENCE_IF_NEW : ENOUGH_EVIDENCE)
                || (ended != null && phases.speedupOutOfStep(variation) > 2 * LEAST_ERROR);
    }

    /** Returns the share by which dips shortened tasks in the cycle, whether or not they were on this pool's clock. */
    double speedupIn(DipCycle measured) {
        return Math.max(measured.speedup(), phases.speedupOutOfStep(variation));
    }

    Contention afterNewWorkload(Measurement seen, int size) {
        return new Contention(cycle, ended, PhaseProfile.NONE, rise.afterNewWorkload(seen, size), variation, 0);
    }

    Contention withoutEvidence(boolean alone) {
        return new Contention(cycle, ended, PhaseProfile.NONE, alone ? CostRise.ALONE : CostRise.NONE, variation, 0);
    }
}
