package dev.pools.sizing;

/**
 * Tells whether the downstream is overloaded even with every pool at its core size. Pools that small cannot dip, so
 * they compare two slots of the wall clock instead: in one they run on their core size, and in the other on a little
 * more. If that slows tasks much, the threads buy nothing, and the pools rest at their core size between the rises.
 * Larger pools compare the same slots, and so learn that they have more than their share.
 *
 * @param slot the number of the present slot, the same for all pools whose clocks agree, whatever their periods
 * @param evidence the log-likelihood ratio for an overload at the core size, never below zero (a CUSUM test)
 * @param confirmedNow whether the latest sample ended a comparison that confirmed the overload
 */
record Crowding(long slot, Measurement atCore, Measurement risen, double evidence, boolean confirmedNow) {

    static final Crowding NONE = new Crowding(0, Measurement.NONE, Measurement.NONE, 0, false);

    /** What each confirmation divides a large pool's limit by. Chance can confirm, so it does not rest at once. */
    static final double CUT = 3;

    // In multiples of the lowest limit: up to which a pool takes part, raises the suspicion, and stays while it lasts.
    private static final double TAKES_PART = 2;
    private static final double SUSPECTS = 1.5;
    private static final double STAYS = 1.3;

    private static final double SHRINKING_PER_CYCLE = 0.7;
    private static final double SUSPICIOUS_SPEEDUP = 0.27;

    private static final double SLOT_SECONDS = 8 * DipCycle.SHORTEST_DIP_MILLIS / 1e3;
    private static final int SLOTS = 6;

    /** Only a pool with a small {@code max-share} needs this many times its core size for one more call. */
    private static final double LARGEST_RISE = 4;

    // Both are odd, because dips that come only every second or fourth slot fall into even ones.
    private static final int AT_CORE = 1;
    private static final int RISEN = 3;

    // As logarithms: the least rise in calls that is worth comparing, and how far run times move by themselves.
    private static final double SMALLEST_RISE = 0.25;
    private static final double DRIFT = 0.08;

    private static final double SUSPECTED = 3;
    private static final double CONFIRMED = 6;
    private static final double MOST_EVIDENCE = 8.5;

    // No single comparison raises the suspicion, and a clear one ends the rest.
    private static final double MOST_FOR = 2.8;
    private static final double MOST_AGAINST = 3;

    /** A comparison of many tasks that shows no slowdown ends the suspicion too, so the pool grows without a second. */
    private static final double BEYOND_DOUBT = 15;

    /** Returns whether a pool is about as small as it can dip from, and its dips still show an overload. */
    static boolean isSuggestedBy(double usualSpeedup, SharedLimit limit, Sample.Bounds bounds) {
        return usualSpeedup > SUSPICIOUS_SPEEDUP && limit.threads() <= SUSPECTS * SharedLimit.least(bounds);
    }

    Crowding after(Sample sample, Dips dips, Mode mode) {
        DipCycle cycle = dips.cycle();
        double now = sample.epochSeconds() - cycle.offset() + DipCycle.EARLY_SECONDS;
        // The first tasks to end in a slot began before it.
        boolean counts = now - sample.seconds() / 2 - slot * SLOT_SECONDS > cycle.lagSeconds() && !sample.cpuLimited();
        Crowding seen = new Crowding(
                (long) (now / SLOT_SECONDS),
                counts && isIn(AT_CORE) ? atCore.plus(sample) : atCore,
                counts && isIn(RISEN) ? risen.plus(sample) : risen,
                evidence,
                false);
        if (seen.slot == slot || !isIn(RISEN)) {
            return seen;
        }
        double ratio = seen.likelihoodRatio(sample.bounds(), dips.variation());
        boolean suggested = mode instanceof Sharing sharing && sharing.suspectsCrowding(sample.bounds());
        double least = suggested ? SUSPECTED + 0.5 : 0;
        // Chance may have misled a pool that only watched, so it rests only after a comparison that it could join.
        double most = mode instanceof Sharing ? MOST_EVIDENCE : CONFIRMED;
        double sum = Math.clamp(evidence + ratio, least, most);
        return new Crowding(seen.slot, Measurement.NONE, Measurement.NONE, sum, ratio > 0 && sum > CONFIRMED);
    }

    // Without room, run times rise at least in proportion to the threads. With room, they do not rise.
    private double likelihoodRatio(Sample.Bounds bounds, double variation) {
        double expected = Math.log((double) bounds.usable(risenSize(bounds)) / bounds.usable(bounds.min()));
        if (expected < SMALLEST_RISE) {
            // The bounds leave no room for a rise that would stand out from a downstream's own drift.
            return -MOST_AGAINST;
        }
        if (atCore.throughput() == 0 || risen.throughput() == 0) {
            // Tasks that outlast a slot can never show room, so the evidence has to fade.
            return -0.5;
        }
        double slowdown = Math.log(risen.cost() / atCore.cost());
        double variance = variation * variation * (1 / atCore.succeeded() + 1 / risen.succeeded()) + DRIFT * DRIFT;
        // A rise cannot speed tasks up, so if they got much faster, something else changed.
        boolean beyondDoubt = (expected / 2 - Math.abs(slowdown)) * expected / variance > BEYOND_DOUBT;
        return beyondDoubt
                ? -MOST_EVIDENCE
                : Math.clamp((slowdown - expected / 2) * expected / variance, -MOST_AGAINST, MOST_FOR);
    }

    boolean isSuspected() {
        return evidence > SUSPECTED;
    }

    boolean callsForSharing() {
        return evidence >= CONFIRMED;
    }

    private boolean isConfirmed() {
        return evidence > CONFIRMED;
    }

    boolean rests(SharedLimit limit, Sample.Bounds bounds) {
        return isConfirmed() && takesPart(limit, bounds);
    }

    /** Returns whether the pool now keeps to {@link #size} and not to its limit. */
    boolean setsSize(SharedLimit limit, Sample.Bounds bounds) {
        return takesPart(limit, bounds) && (isConfirmed() || (isSuspected() && (isIn(AT_CORE) || isIn(RISEN))));
    }

    /** Returns how high the next limit may be. Resting pools do not dip, which would pass for room to grow. */
    double mostThreads(SharedLimit limit, Sample.Bounds bounds) {
        if (!isSuspected()) {
            return Double.POSITIVE_INFINITY;
        }
        return takesPart(limit, bounds)
                ? Math.max(STAYS * SharedLimit.least(bounds), SHRINKING_PER_CYCLE * limit.threads())
                : limit.threads();
    }

    private static boolean takesPart(SharedLimit limit, Sample.Bounds bounds) {
        return limit.threads() <= TAKES_PART * SharedLimit.least(bounds);
    }

    int size(Sample.Bounds bounds) {
        return isIn(RISEN) ? risenSize(bounds) : bounds.min();
    }

    private boolean isIn(int slotOfRound) {
        return slot % SLOTS == slotOfRound;
    }

    private static int risenSize(Sample.Bounds bounds) {
        double oneMoreCall = (bounds.usable(bounds.min()) + 1) / bounds.usableShare();
        double size = Math.max(oneMoreCall, 1.5 * bounds.min());
        return bounds.clamp((long) Math.ceil(Math.min(size, LARGEST_RISE * bounds.min())));
    }
}
