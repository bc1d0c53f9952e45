package dev.pools.sizing;

import org.jspecify.annotations.Nullable;

/**
 * What a pool has seen of the dips, cycle after cycle, whether or not it takes part in them.
 *
 * @param ended the cycle that the latest sample completed, if it did
 * @param variation the noise in the means of samples, as the spread of single run times that would cause it
 * @param evidence by how many standard errors the recent dips have shortened tasks, summed (a CUSUM test)
 */
record Dips(DipCycle cycle, @Nullable DipCycle ended, PhaseProfile phases, double variation, double evidence) {

    static final Dips NONE = new Dips(DipCycle.NONE, null, PhaseProfile.NONE, 0.7, 0);

    private static final double MOST_EVIDENCE = 12;
    private static final double MOST_ERRORS_PER_CYCLE = 2.5;
    private static final double ERRORS_BY_CHANCE = 0.5;

    /** Dips that were found at another time count for this much. If the evidence runs out, so does the offset. */
    private static final double EVIDENCE_AFTER_SHIFT = 2;

    /** Two pools that always moved at once would only change places. */
    private static final double CHANCE_TO_SHIFT = 0.6;

    /** However many tasks there are, a smaller speedup says nothing. */
    private static final double LEAST_ERROR = 0.02;

    private static final double SMOOTHING = 0.2;

    /** A few even samples must not make the pool certain. */
    private static final double LEAST_VARIATION = 0.4;

    /** Takes a sample, whether run times have just jumped, and whether they are moving between levels. */
    Dips after(Sample sample, Mode mode, LoadSignals before, boolean jumped, boolean changing) {
        double now = sample.epochSeconds();
        if (cycle.isInterruptedBy(sample)
                || cycle.isFarTooLongFor(before.latest().meanRunSeconds())) {
            return restarted(sample, before);
        }
        DipCycle seen = cycle.plus(sample);
        PhaseProfile profile = phases.plus(sample, cycle);
        if (!seen.isOver(now)) {
            return new Dips(seen, null, profile, variation, evidence);
        }
        if (!seen.isMeasured()) {
            double offset = mode instanceof Sharing || evidence > ERRORS_BY_CHANCE ? cycle.offset() : 0;
            DipCycle next = DipCycle.startingAt(now, before.latest().meanRunSeconds(), offset);
            return new Dips(next, seen, PhaseProfile.NONE, variation, evidence / 2);
        }
        double spread = spreadIn(seen);
        // While the cost changes, samples differ for that reason too, so they can only lower the estimate.
        double latest = Math.min(spread, (changing ? 1 : 3) * variation);
        double smoothed = Math.sqrt((1 - SMOOTHING) * variation * variation + SMOOTHING * latest * latest);
        double runSeconds = runSecondsAfter(seen.outside(), before.usual());

        PhaseProfile averaged = profile.afterCycle();
        double lag = averaged.lagOfOthers(variation);
        if (lag != 0 && seen.outside().chance() < CHANCE_TO_SHIFT) {
            DipCycle shifted = DipCycle.startingAt(now, runSeconds, cycle.offset() + lag * cycle.periodSeconds());
            return new Dips(shifted, null, PhaseProfile.NONE, smoothed, EVIDENCE_AFTER_SHIFT);
        }
        double sum = sample.cpuLimited() ? 0 : evidenceAfter(seen, spread, jumped);
        // If tasks are slow and yet no dips show, pools have moved apart by chance. Their clocks bring them together.
        boolean keepsOffset =
                sum > 0 || (mode instanceof Sharing sharing && !sharing.limit().isSlowed());
        DipCycle next = DipCycle.startingAt(now, runSeconds, keepsOffset ? cycle.offset() : 0);
        return new Dips(next, seen, next.keepsStepWith(cycle) ? averaged : PhaseProfile.NONE, smoothed, sum);
    }

    private double evidenceAfter(DipCycle seen, double spread, boolean jumped) {
        double errors = seen.speedup() / Math.max(LEAST_ERROR, seen.standardError(Math.max(spread, variation)));
        // A jump in run times just after the dip would pass for its effect.
        double most = jumped ? ERRORS_BY_CHANCE : MOST_ERRORS_PER_CYCLE;
        double added = Math.clamp(errors, -MOST_ERRORS_PER_CYCLE, most) - ERRORS_BY_CHANCE;
        return Math.clamp(evidence + added, 0, MOST_EVIDENCE);
    }

    private double spreadIn(DipCycle seen) {
        double withinCycle = seen.outside().variation(Math.max(LEAST_VARIATION, variation));
        // A dip cannot slow tasks down, so a negative speedup shows noise that lasts longer than a sample.
        double betweenCycles = -Math.sqrt(2) * seen.speedup() / seen.standardError(1);
        return Math.max(withinCycle, Math.min(1.5 * variation, betweenCycles));
    }

    // Pools should agree on the period, so each goes by its usual run time as far as chance explains the difference.
    private double runSecondsAfter(Measurement last, Measurement usual) {
        double chance = Math.exp(2 * variation / Math.sqrt(last.succeeded()));
        return Math.max(
                last.meanRunSeconds() / chance, Math.min(last.meanRunSeconds() * chance, usual.meanRunSeconds()));
    }

    /** Returns whether a few very slow tasks make a cycle's figures mostly chance. */
    boolean areMostlyChance(Sample sample) {
        return variation > Measurement.NOISY && sample.hasHeavyTails();
    }

    Dips restarted(Sample sample, LoadSignals before) {
        DipCycle next =
                DipCycle.startingAt(sample.epochSeconds(), before.latest().meanRunSeconds(), cycle.offset());
        return new Dips(next, null, PhaseProfile.NONE, variation, evidence);
    }

    Dips withoutEvidence() {
        return new Dips(cycle, ended, PhaseProfile.NONE, variation, 0);
    }
}
