package dev.pools.sizing;

/**
 * The evidence that other pools compete for the same downstream. There are three kinds: tasks get slower while the pool
 * wants to grow, they get faster in the dips of pools that are already {@link Sharing}, or they get slower when pools
 * that rest at their core size rise from it.
 */
record Contention(CostRise rise, Dips dips, Crowding crowding) {

    static final Contention NONE = new Contention(CostRise.NONE, Dips.NONE, Crowding.NONE);

    static final double ENOUGH_EVIDENCE = 6;
    private static final double ENOUGH_EVIDENCE_IF_NEW = 3.6;
    private static final double ENOUGH_EVIDENCE_IF_KEEPING_UP = 10;

    private static final double SETTLED_SECONDS = 70;
    private static final double LIMITED_SECONDS = 30;

    Contention after(Sample sample, Mode mode, LoadSignals before) {
        CostRise risen = rise.after(sample, mode, variationAtReference(sample), before.wasComputing());
        Crowding crowded = crowding.after(sample, dips, mode);
        if (risen.reference().isSettling()
                && rise.reference().steadySeconds() > LIMITED_SECONDS
                && mode instanceof KeepingUp) {
            // A jump in run times would pass for the effect of a dip, and what was felt before it was too little.
            return new Contention(risen, dips.restarted(sample, before).withoutEvidence(), crowded);
        }
        boolean changing = risen.isChanging() || crowded.isSuspected();
        Dips seen = dips.after(sample, mode, before, risen.reference().isSettling(), changing);
        return new Contention(risen, seen, crowded);
    }

    // A young pool has seen few cycles, but its reference already shows a spread.
    private double variationAtReference(Sample sample) {
        double seen = Math.max(dips.variation(), rise.reference().measured().variation());
        return sample.hasHeavyTails() ? Math.max(seen, sample.spread()) : seen;
    }

    boolean isSuspected(Sample sample) {
        return rise.isSuspected(variationAtReference(sample));
    }

    boolean slowsTasks(Sample sample, Mode mode, int failedProbes) {
        double spread = variationAtReference(sample);
        return (rise.hasLasted(spread) && !(mode instanceof BackingOff))
                || (mode instanceof Measuring held
                        && !sample.hasHeavyTails()
                        && rise.outlasts(failedProbes, held.baseline(), spread));
    }

    /** Returns whether run times follow the dips or the rises of other pools. */
    boolean othersAreFelt(Sample sample) {
        return dips.evidence() >= enoughEvidence(sample) || crowding.callsForSharing();
    }

    private double enoughEvidence(Sample sample) {
        ReferenceCost reference = rise.reference();
        DipCycle ended = dips.ended();
        if (reference.steadySeconds() > SETTLED_SECONDS && (ended == null || !ended.wasShortOfThreads())) {
            // A pool that has long kept up can wait for more evidence: a false alarm would take its spare threads.
            return ENOUGH_EVIDENCE_IF_KEEPING_UP;
        }
        // Company is likeliest just after a start or a change.
        boolean isNew = reference.steadySeconds() <= SETTLED_SECONDS
                && reference.limitedSeconds() < LIMITED_SECONDS
                && !dips.areMostlyChance(sample);
        return isNew ? ENOUGH_EVIDENCE_IF_NEW : ENOUGH_EVIDENCE;
    }

    Contention afterNewWorkload(Measurement seen, int size) {
        return new Contention(rise.afterNewWorkload(seen, size), dips.withoutEvidence(), Crowding.NONE);
    }

    Contention withoutCrowding() {
        return new Contention(rise, dips, Crowding.NONE);
    }

    Contention withoutEvidence(boolean alone) {
        return new Contention(alone ? CostRise.ALONE : rise.afterSharing(), dips.withoutEvidence(), Crowding.NONE);
    }
}
