package dev.pools.sizing;

/**
 * Other pools use the same downstream, and it is full. A pool that probed by itself would always gain by growing, at
 * the others' cost, until together they crushed the downstream. So all of them probe as one: at the same moments of the
 * wall clock, each dips to three quarters of its threads (see {@link DipCycle}). The downstream's whole load falls by a
 * quarter, and each pool reads from its own run times whether that made tasks faster. If it did by more than a little,
 * there are too many calls, and each lowers its {@link SharedLimit}; if not, each raises it. The pools exchange nothing.
 *
 * @param threadsInUse what a pool that keeps up dips from, since a dip from its limit would change nothing
 * @param rounding added to a fraction of threads before it is cut off; it changes each cycle, so the average is right
 * @param quietCycles those in a row in which the pool kept up and saw no sign of overload
 */
record Sharing(int size, SharedLimit limit, AloneTest aloneTest, double threadsInUse, double rounding, int quietCycles)
        implements Mode {

    private static final double DIP = 0.74;

    /** While tasks are slow the dip is deeper, so that pools which have not joined in yet will notice it. */
    private static final double DEEP_DIP = 0.5;

    /** A dip by a quarter would seldom take a whole thread from the smallest pools. */
    private static final double SMALLEST_DIP_THREADS = 0.78;

    /** A downstream's run times rise with the first to second power of its calls. Too deep a cut mends faster. */
    private static final double CUT_EXPONENT = 0.75;

    private static final double DEEPEST_CUT = 16;
    private static final double SPEEDUP_TO_REST = 0.33;
    private static final int QUIET_CYCLES_TO_LEAVE = 4;

    /** Its multiples cover the fractions from 0 to 1 evenly. */
    private static final double GOLDEN_RATIO = 0.6180339887;

    /** Starts by giving up the threads that have only made tasks slower. */
    static Step from(Sample sample, Contention contention) {
        CostRise rise = contention.rise();
        double cut = sample.size() / Math.min(DEEPEST_CUT, Math.pow(rise.factor(), CUT_EXPONENT));
        int size = sample.bounds().clamp(Math.round(Math.max(cut, Math.min(3, 0.7 * sample.size()))));
        Sharing sharing = new Sharing(
                size,
                SharedLimit.at(
                        Math.max(size, fewestToDipFrom(sample.bounds())),
                        sample.size(),
                        rise.recent().cost(),
                        rise.reference().lowestCost()),
                contention.dipsAreFelt() ? AloneTest.OTHERS_SEEN : AloneTest.UNDECIDED,
                Math.max(sample.occupancy().active(), sample.flow().runSeconds() / sample.seconds()),
                chance(rise.recent()),
                0);
        return new Step(sharing, Reasons.sharing(rise.factor()));
    }

    @Override
    public ProbeSchedule schedule() {
        return ProbeSchedule.INITIAL;
    }

    @Override
    public Step next(Sample sample, LoadSignals signals) {
        Contention contention = signals.contention();
        DipCycle ended = contention.ended();
        Sharing next = ended == null ? this : after(ended, sample, signals);
        if (next.quietCycles >= QUIET_CYCLES_TO_LEAVE || next.aloneTest.isAlone()) {
            return Step.unchanged(KeepingUp.at(size, next.aloneTest.isAlone() ? ProbeSchedule.NEAR_LIMIT : schedule()));
        }
        int wanted = next.sizeFor(sample, contention);
        Sharing resized =
                new Sharing(wanted, next.limit, next.aloneTest, next.threadsInUse, next.rounding, next.quietCycles);
        if (wanted == sample.size()) {
            return Step.unchanged(resized);
        }
        if (ended != null && ended.isMeasured()) {
            return new Step(resized, Reasons.corrected(contention.speedupIn(ended)));
        }
        return new Step(resized, contention.cycle().isDip(sample.epochSeconds()) ? Reasons.dip() : Reasons.afterDip());
    }

    Sharing withOneMoreThread() {
        double threads = Math.max(limit.threads(), size) + 1;
        return new Sharing(size + 1, limit.within(threads, threads), aloneTest, threads, rounding, quietCycles);
    }

    private int sizeFor(Sample sample, Contention contention) {
        DipCycle cycle = contention.cycle();
        if (restsIn(cycle, sample.bounds())) {
            return sample.bounds().min();
        }
        double threads = Math.max(limit.threads(), fewestToDipFrom(sample.bounds()));
        if (cycle.isDip(sample.epochSeconds()) && !aloneTest.skipsDip()) {
            double used = Math.min(threads, threadsInUse);
            double dip = limit.isSlowed() && !contention.hasHeavyTails() ? DEEP_DIP : DIP;
            threads = Math.min(dip * used, used - SMALLEST_DIP_THREADS);
        }
        return sample.bounds().clamp((long) (threads + rounding));
    }

    private static double fewestToDipFrom(Sample.Bounds bounds) {
        return Math.max(bounds.min() / DIP, bounds.min() + SMALLEST_DIP_THREADS);
    }

    // Near its core size a pool must rise in order to dip. The nearer it is, the fewer cycles it does that in.
    private boolean restsIn(DipCycle cycle, Sample.Bounds bounds) {
        double activeShare = (limit.threads() - bounds.min()) / (fewestToDipFrom(bounds) - bounds.min());
        return !aloneTest.leansToAlone()
                && !cycle.isForEveryPool()
                && (cycle.number() * GOLDEN_RATIO) % 1 >= activeShare;
    }

    private Sharing after(DipCycle ended, Sample sample, LoadSignals signals) {
        Contention contention = signals.contention();
        double nextRounding = (rounding + GOLDEN_RATIO) % 1;
        boolean keptUp = !ended.wasShortOfThreads();
        int quiet = keptUp && contention.dipEvidence() < 1 ? quietCycles + 1 : 0;
        if (!ended.isMeasured() || restsIn(ended, sample.bounds())) {
            return new Sharing(size, limit, aloneTest, threadsInUse, nextRounding, quiet);
        }
        double speedup = contention.speedupIn(ended);
        double error = ended.standardError(contention.variation());
        if (aloneTest.skipsDip()) {
            AloneTest tested = aloneTest.afterSkip(speedup, error, contention.hasHeavyTails());
            return new Sharing(size, limit, tested, threadsInUse, nextRounding, quiet);
        }
        double busy = ended.outside().run() / ended.outside().seconds();
        int most = sample.bounds().clamp(keptUp ? LittlesLaw.threadsFor(busy) : Long.MAX_VALUE);
        // Only a downstream that stays overloaded is a reason to rest, since a pool at rest learns little.
        boolean mayRest =
                aloneTest.usualSpeedup() > SPEEDUP_TO_REST || limit.threads() < fewestToDipFrom(sample.bounds());
        double least = mayRest ? sample.bounds().min() : fewestToDipFrom(sample.bounds());
        SharedLimit corrected = limit.after(ended, speedup, error, !keptUp && signals.hasRoom(sample))
                .within(least, most);
        return new Sharing(
                size,
                corrected,
                aloneTest.afterDip(speedup, corrected, chance(ended.outside())),
                keptUp ? busy : corrected.threads(),
                nextRounding,
                quiet);
    }

    // The low digits of a sum of run times serve as a random number, and keep the controller a pure function.
    private static double chance(Measurement measured) {
        return (measured.run() * 1e4) % 1;
    }
}
