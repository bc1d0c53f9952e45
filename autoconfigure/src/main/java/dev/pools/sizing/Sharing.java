package dev.pools.sizing;

/**
 * Other pools use the same downstream, and it is full. A pool that probed by itself would always gain by growing, at
 * the others' cost, until together they crushed the downstream. So all of them probe as one: at the same moments of the
 * wall clock, each dips to fewer threads (see {@link DipCycle}). The downstream's whole load falls, and each pool reads
 * from its own run times whether that made tasks faster. If it did by more than a little, there are too many calls, and
 * each lowers its {@link SharedLimit}; if not, each raises it. The pools exchange nothing.
 *
 * @param threadsInUse what a pool that keeps up dips from, since a dip from its limit would change nothing
 * @param rounding added to a fraction of threads before it is cut off; it changes each sample, so the average is right
 * @param quietCycles those in a row in which the pool kept up, or could not measure the dips
 * @param reportedThreads the limit that the pool's history last told of
 */
record Sharing(
        int size,
        SharedLimit limit,
        AloneCheck aloneCheck,
        Crowding crowding,
        double threadsInUse,
        double rounding,
        int quietCycles,
        double reportedThreads)
        implements Mode {

    /** A dip goes this much deeper than the speedup that it aims at, so that a higher one can show. */
    private static final double DIP_MARGIN = 0.11;

    /** While tasks are slow the dip is deeper, so that pools which have not joined in yet will notice it. */
    private static final double DEEP_DIP = 0.5;

    /** The smallest pools must still give up most of a thread. */
    private static final double SMALLEST_DIP_THREADS = 0.78;

    /** A pool whose core size is large dips from this many times as much at least. */
    private static final double LEAST_OVER_CORE = 1.35;

    private static final double SPEEDUP_TO_REST = 0.31;
    private static final double CUT_WHILE_CROWDED = 0.7;
    private static final int QUIET_CYCLES_TO_LEAVE = 4;
    private static final double OUTGROWN = 1.7;

    /** With run times this uneven, a pool that has seen no others is better off with its own, larger probes. */
    private static final double TOO_UNEVEN = 1.6;

    /** The limit must move by this factor, and by a thread more, to be worth an entry in the history. */
    private static final double WORTH_REPORTING = 1.3;

    /** Its multiples cover the fractions from 0 to 1 evenly. */
    private static final double GOLDEN_RATIO = 0.6180339887;

    /** Starts by giving up the threads that have only made tasks slower. */
    static Step from(Sample sample, Contention contention) {
        CostRise rise = contention.rise();
        int size = rise.sizeAfterCut(sample);
        Sharing sharing = new Sharing(
                size,
                SharedLimit.at(
                        Math.max(size, fewestToDipFrom(sample.bounds())),
                        sample.size(),
                        rise.recent().cost(),
                        rise.reference().lowestCost()),
                contention.dipsAreFelt() ? AloneCheck.OTHERS_SEEN : AloneCheck.UNDECIDED,
                Crowding.NONE,
                sample.sizeFor(
                        Math.max(sample.occupancy().active(), sample.flow().runSeconds() / sample.seconds())),
                chance(rise.recent()),
                0,
                size);
        return new Step(sharing, Reasons.sharing(rise.factor()));
    }

    @Override
    public ProbeSchedule schedule() {
        return ProbeSchedule.INITIAL;
    }

    @Override
    public Step next(Sample sample, LoadSignals signals) {
        DipCycle ended = signals.contention().ended();
        if (ended != null && ended.wasIdle()) {
            return Step.unchanged(
                    new KeepingUp(Measurement.at(size), 0, ended.outside().seconds(), schedule()));
        }
        Sharing next = ended == null ? this : after(ended, sample, signals);
        if (next.mayLeave(sample, signals) || next.aloneCheck.isAlone()) {
            return Step.unchanged(
                    KeepingUp.at(size, next.aloneCheck.isAlone() ? ProbeSchedule.NEAR_LIMIT : schedule()));
        }
        return next.resized(sample, signals);
    }

    // Weak evidence is enough to go on dipping, but not to grow slowly when the load calls for far more threads.
    private boolean mayLeave(Sample sample, LoadSignals signals) {
        double evidence = signals.contention().dipEvidence();
        boolean outgrown = signals.shortageIsSustained() && signals.threadsWanted(sample) > OUTGROWN * limit.threads();
        return (quietCycles >= QUIET_CYCLES_TO_LEAVE && evidence < 1)
                || (quietCycles >= QUIET_CYCLES_TO_LEAVE / 2 && outgrown && evidence < Contention.ENOUGH_EVIDENCE);
    }

    // Dips and small corrections come every few seconds, so only a lasting move gives a reason for the history.
    private Step resized(Sample sample, LoadSignals signals) {
        int wanted = sizeFor(sample, signals);
        double threads = limit.threads();
        boolean report = signals.contention().ended() != null
                && wanted != sample.size()
                && Math.max(threads, reportedThreads) > WORTH_REPORTING * Math.min(threads, reportedThreads) + 1;
        return new Step(
                new Sharing(
                        wanted,
                        limit,
                        aloneCheck,
                        crowding,
                        threadsInUse,
                        (rounding + GOLDEN_RATIO) % 1,
                        quietCycles,
                        report ? threads : reportedThreads),
                report ? Reasons.shareMoved(reportedThreads, threads) : null);
    }

    Sharing withOneMoreThread() {
        double threads = Math.max(limit.threads(), size) + 1;
        SharedLimit higher = limit.within(threads, threads);
        return new Sharing(size + 1, higher, aloneCheck, Crowding.NONE, threads, rounding, quietCycles, threads);
    }

    private int sizeFor(Sample sample, LoadSignals signals) {
        DipCycle cycle = signals.contention().cycle();
        if (crowding.isHigh() && isSmallest(sample) && !cycle.isForEveryPool()) {
            return sample.bounds().min();
        }
        boolean dips = cycle.isDip(sample.epochSeconds()) && !aloneCheck.skipsDip();
        double threads = dips ? threadsInDip(signals) : limit.threads();
        return sample.bounds().clamp((long) (threads + rounding));
    }

    private double threadsInDip(LoadSignals signals) {
        Contention contention = signals.contention();
        double used = Math.min(limit.threads(), threadsInUse);
        // A pool that starts on an overloaded downstream has never seen fast tasks, and can only go by a long period.
        boolean slow =
                limit.isSlowed() || (signals.isStarting() && contention.cycle().isLengthened());
        double share = slow && !contention.hasHeavyTails() ? DEEP_DIP : 1 - limit.target() - DIP_MARGIN;
        return Math.min(share * used, used - SMALLEST_DIP_THREADS);
    }

    private static double fewestToDipFrom(Sample.Bounds bounds) {
        return Math.max(bounds.min() * LEAST_OVER_CORE, bounds.min() + SMALLEST_DIP_THREADS);
    }

    private boolean isSmallest(Sample sample) {
        return limit.threads() <= fewestToDipFrom(sample.bounds());
    }

    private Sharing after(DipCycle ended, Sample sample, LoadSignals signals) {
        Contention contention = signals.contention();
        boolean keptUp = !ended.wasShortOfThreads();
        boolean tooUneven = !aloneCheck.sawOthers() && contention.variation() > TOO_UNEVEN;
        int quiet = keptUp || tooUneven ? quietCycles + 1 : 0;
        if (!ended.isMeasured()) {
            return with(limit, aloneCheck, crowding, threadsInUse, quiet);
        }
        double least = fewestToDipFrom(sample.bounds());
        double error = ended.standardError(contention.variation());
        Crowding crowded = crowding.after(ended, error);
        if (crowding.isHigh()) {
            double fewer = CUT_WHILE_CROWDED * limit.threads();
            return with(
                    limit.within(least, fewer),
                    aloneCheck.whileResting(),
                    crowded,
                    Math.max(least, fewer),
                    keptUp ? quiet : 0);
        }
        double speedup = contention.speedupIn(ended);
        if (aloneCheck.skipsDip()) {
            AloneCheck tested = aloneCheck.afterSkip(speedup, error, contention.hasHeavyTails());
            return with(limit, tested, crowding, threadsInUse, quiet);
        }
        double inUse = sample.sizeFor(ended.outside().run() / ended.outside().seconds());
        int most = sample.bounds().clamp(keptUp ? LittlesLaw.threadsFor(inUse) : Long.MAX_VALUE);
        SharedLimit corrected = limit.after(
                        ended, speedup, error, !keptUp && signals.hasRoom(sample), signals.isStarting())
                .within(least, most);
        AloneCheck test = aloneCheck.afterDip(speedup, corrected, chance(ended.outside()));
        boolean overloadedAtCore = isSmallest(sample) && test.usualSpeedup() > SPEEDUP_TO_REST && !test.leansToAlone();
        return with(
                corrected,
                test,
                overloadedAtCore ? crowded.suspected() : crowded,
                keptUp ? inUse : corrected.threads(),
                quiet);
    }

    private Sharing with(SharedLimit next, AloneCheck test, Crowding crowded, double inUse, int quiet) {
        return new Sharing(size, next, test, crowded, inUse, rounding, quiet, reportedThreads);
    }

    // The low digits of a sum of run times serve as a random number, and keep the controller a pure function.
    private static double chance(Measurement measured) {
        return (measured.run() * 1e4) % 1;
    }
}
