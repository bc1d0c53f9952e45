package dev.pools.sizing;

/**
 * Tells whether a pool that is {@link Sharing} has the downstream to itself after all. Now and then it skips its dip.
 * If tasks get faster all the same, others have dipped.
 *
 * @param skipsDip whether it does so in the present cycle
 * @param usualSpeedup the recent average of the cycles in which it dipped
 * @param score the log-likelihood ratio for being alone, never below zero
 */
record AloneTest(boolean skipsDip, double usualSpeedup, double score) {

    private static final double ENOUGH = 4;

    static final AloneTest OTHERS_SEEN = new AloneTest(false, 0, 0);
    static final AloneTest UNDECIDED = new AloneTest(false, 0, ENOUGH / 2);

    private static final double SKIPPED_SHARE = 0.1;
    private static final double SKIPPED_SHARE_IF_UNDECIDED = 0.6;

    /** Even one other pool leaves this much of the usual speedup. */
    private static final double LEFT_BY_OTHERS = 0.7;

    // No single cycle decides.
    private static final double MOST_FOR = 1.2;
    private static final double MOST_AGAINST = 2;

    /** With heavy tails the test would never end, so each skip that shows nothing counts this much for being alone. */
    private static final double PRESUMPTION = 0.5;

    boolean leansToAlone() {
        return score > UNDECIDED.score;
    }

    boolean isAlone() {
        return score > ENOUGH;
    }

    /** Takes a cycle with a dip, and a number from 0 to 1 that differs from pool to pool. */
    AloneTest afterDip(double speedup, SharedLimit limit, double chance) {
        double usual = usualSpeedup + (speedup - usualSpeedup) / 4;
        boolean atTarget =
                (limit.streak() == 0 || (limit.streak() < 0 && limit.threads() < 2)) && usual > 0.6 * limit.target();
        return new AloneTest(
                atTarget && chance < (score > 0.25 ? SKIPPED_SHARE_IF_UNDECIDED : SKIPPED_SHARE), usual, score);
    }

    AloneTest afterSkip(double speedup, double error, boolean heavyTails) {
        double withOthers = LEFT_BY_OTHERS * usualSpeedup;
        double ratio = (withOthers / 2 - speedup) * withOthers / (error * error) + (heavyTails ? PRESUMPTION : 0);
        return new AloneTest(
                false, usualSpeedup, Math.max(0, score + Math.max(-MOST_AGAINST, Math.min(MOST_FOR, ratio))));
    }
}
