package dev.pools.sizing;

/**
 * Tells whether a pool that is {@link Sharing} has the downstream to itself after all. Now and then it skips its dip.
 * If tasks get faster all the same, others have dipped.
 *
 * @param skipsDip whether it does so in the present cycle
 * @param usualSpeedup the recent average of the cycles in which it dipped
 * @param score the log-likelihood ratio for being alone, never below zero
 * @param sawOthers whether the evidence has at some time been clearly for others
 */
record AloneCheck(boolean skipsDip, double usualSpeedup, double score, boolean sawOthers) {

    private static final double ENOUGH = 4;

    static final AloneCheck OTHERS_SEEN = new AloneCheck(false, 0, 0, true);
    static final AloneCheck UNDECIDED = new AloneCheck(false, 0, ENOUGH / 2, false);

    private static final double SKIPPED_SHARE = 0.06;
    private static final double SKIPPED_SHARE_PER_POINT = 0.1;

    /** Even one other pool leaves this much of the usual speedup. */
    private static final double LEFT_BY_OTHERS = 0.7;

    // No single cycle decides.
    private static final double MOST_FOR = 1.2;
    private static final double MOST_AGAINST = 2;

    /** With heavy tails the check would never end, so each skip that shows nothing counts this much for being alone. */
    private static final double PRESUMPTION = 0.5;

    boolean leansToAlone() {
        return score > UNDECIDED.score;
    }

    boolean isAlone() {
        return score > ENOUGH;
    }

    AloneCheck whileResting() {
        return new AloneCheck(false, 0, score, sawOthers);
    }

    /** Takes a cycle with a dip, and a number from 0 to 1 that differs from pool to pool. */
    AloneCheck afterDip(double speedup, SharedLimit limit, double chance) {
        double usual = usualSpeedup + (speedup - usualSpeedup) / 4;
        // A downstream with room shows nobody's dips, and an overloaded one needs every pool's.
        boolean justFull = Math.max(speedup, usual) > 0.6 * limit.target()
                && Math.abs(limit.streak()) <= (sawOthers ? 0 : 1)
                && !limit.isSlowed();
        boolean skips = justFull && chance < SKIPPED_SHARE + SKIPPED_SHARE_PER_POINT * score;
        return new AloneCheck(skips, usual, score, sawOthers);
    }

    AloneCheck afterSkip(double speedup, double error, boolean heavyTails) {
        double seen = -Math.log(1 - Math.min(0.9, speedup));
        double withOthers = LEFT_BY_OTHERS * Math.max(0, usualSpeedup);
        double ratio = (withOthers / 2 - seen) * withOthers / (error * error) + (heavyTails ? PRESUMPTION : 0);
        double next = score + Math.clamp(ratio, -MOST_AGAINST, MOST_FOR);
        return new AloneCheck(false, usualSpeedup, Math.max(0, next), sawOthers || next < UNDECIDED.score / 2);
    }
}
