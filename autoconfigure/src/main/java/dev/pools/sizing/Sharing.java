package dev.pools.sizing;

/**
 * Other pools use the same downstream, and it is full. A pool that probed by itself would always gain by growing, at
 * the others' cost, until together they crushed the downstream. So all of them probe as one: at the same moments of the
 * wall clock, each dips to fewer threads (see {@link DipCycle}). The downstream's whole load falls, and each pool reads
 * from its own run times whether that made tasks faster. If it did by more than a little, there are too many calls, and
 * each lowers its {@link SharedLimit}; if not, each raises it. The pools exchange nothing. Where even their core
 * sizes are too much, {@link Crowding} takes over.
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
        double threadsInUse,
        double rounding,
        int quietCycles,
        double reportedThreads)
        implements Mode {

    /** A dip goes this much deeper than the speedup that it aims at, so that a higher one can show. */
    private static final double DIP_MARGIN = 0.11;

    /** While tasks are slow the dip is deeper, so that pools which have not joined in yet will notice it. */
    private static final double DEEP_DIP = 0.5;

    private static final double EVEN = 0.6;
    private static final int QUIET_CYCLES_TO_LEAVE = 8;
    private static final int QUIET_CYCLES_IF_OUTGROWN = 2;
    private static final double OUTGROWN = 1.7;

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
                        Math.max(size, SharedLimit.least(sample.bounds())),
                        sample.size(),
                        rise.recent().cost(),
                        rise.reference().lowestCost()),
                contention.othersAreFelt(sample) ? AloneCheck.OTHERS_SEEN : AloneCheck.UNDECIDED,
                sample.sizeFor(
                        Math.max(sample.occupancy().active(), sample.flow().runSeconds() / sample.seconds())),
                rise.recent().chance(),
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
        DipCycle ended = signals.dips().ended();
        if (ended != null && ended.wasIdle()) {
            return Step.unchanged(
                    new KeepingUp(Measurement.at(size), 0, 0, ended.outside().seconds(), schedule()));
        }
        Crowding crowding = signals.contention().crowding();
        Sharing corrected = ended == null ? this : after(ended, sample, signals);
        Sharing next = crowding.confirmedNow() ? corrected.cutForCrowding(sample.bounds()) : corrected;
        boolean alone = next.aloneCheck.isAlone();
        if (!crowding.isSuspected() && (alone || next.mayLeave(sample, signals))) {
            return new Step(KeepingUp.at(size, alone ? ProbeSchedule.NEAR_LIMIT : schedule()), null, alone);
        }
        return next.resized(sample, signals);
    }

    // Weak evidence is enough to go on dipping, but not to grow slowly when the load calls for far more threads.
    private boolean mayLeave(Sample sample, LoadSignals signals) {
        double evidence = signals.dips().evidence();
        // A pool that its own dips have just cut back is short of threads for a good reason.
        boolean outgrown = aloneCheck.usualSpeedup() < limit.target()
                && signals.shortageIsSustained()
                && signals.threadsWanted(sample) > OUTGROWN * limit.threads();
        return (quietCycles >= QUIET_CYCLES_TO_LEAVE && evidence < 1)
                || (quietCycles >= QUIET_CYCLES_IF_OUTGROWN && outgrown && evidence < Contention.ENOUGH_EVIDENCE);
    }

    // Dips and small corrections come every few seconds, so only a lasting move gives a reason for the history.
    private Step resized(Sample sample, LoadSignals signals) {
        int wanted = sizeFor(sample, signals);
        double threads = limit.threads();
        boolean report = signals.dips().ended() != null
                && wanted != sample.size()
                && Math.max(threads, reportedThreads) > WORTH_REPORTING * Math.min(threads, reportedThreads) + 1;
        return new Step(
                new Sharing(
                        wanted,
                        limit,
                        aloneCheck,
                        threadsInUse,
                        (rounding + GOLDEN_RATIO) % 1,
                        quietCycles,
                        report ? threads : reportedThreads),
                report ? Reasons.shareMoved(reportedThreads, threads) : null);
    }

    Sharing raisedTo(int larger) {
        double threads = Math.max(limit.threads(), larger);
        SharedLimit higher = limit.within(threads, threads);
        return new Sharing(larger, higher, aloneCheck, threads, rounding, quietCycles, threads);
    }

    private int sizeFor(Sample sample, LoadSignals signals) {
        if (signals.shortage().stallThreads() > 0 && sample.flow().ended() == 0) {
            // Threads that were added for a stall stay until a task ends.
            return size;
        }
        Crowding crowding = signals.contention().crowding();
        if (crowding.setsSize(limit, sample.bounds())) {
            return crowding.size(sample.bounds());
        }
        boolean dips = signals.dips().cycle().isDip(sample.epochSeconds()) && !aloneCheck.skipsDip();
        double threads = dips ? threadsInDip(sample, signals) : limit.threads();
        return sample.bounds().clamp((long) (threads + rounding));
    }

    private double threadsInDip(Sample sample, LoadSignals signals) {
        DipCycle cycle = signals.dips().cycle();
        double used = Math.min(limit.threads(), threadsInUse);
        // A pool that starts on an overloaded downstream has never seen fast tasks, and can only go by a long period.
        // With even run times, its first dips tell whether there is an overload at all.
        boolean mayBeOverloaded = signals.dips().variation() > EVEN || limit.streak() < 0;
        boolean slow = limit.isSlowed() || (signals.isStarting() && cycle.isLengthened() && mayBeOverloaded);
        double depth = slow && !signals.dips().areMostlyChance(sample)
                ? DEEP_DIP
                : (limit.target() + DIP_MARGIN) / cycle.visibleShare();
        return used - Math.max(depth * used, SharedLimit.SMALLEST_DIP_THREADS);
    }

    boolean suspectsCrowding(Sample.Bounds bounds) {
        // A lone pool's own probes would find a recovery sooner than a rest allows.
        return !aloneCheck.leansToAlone() && Crowding.isSuggestedBy(aloneCheck.usualSpeedup(), limit, bounds);
    }

    private Sharing cutForCrowding(Sample.Bounds bounds) {
        double fewer = Math.min(limit.threads(), threadsInUse) / Crowding.CUT;
        SharedLimit cut = limit.within(SharedLimit.least(bounds), fewer);
        return with(cut, aloneCheck, cut.threads(), quietCycles);
    }

    private Sharing after(DipCycle ended, Sample sample, LoadSignals signals) {
        Dips dips = signals.dips();
        Crowding crowding = signals.contention().crowding();
        boolean keptUp = !ended.wasShortOfThreads();
        // With heavy tails, a pool that has seen no others is better off with its own, larger probes.
        boolean tooUneven = !aloneCheck.sawOthers() && dips.areMostlyChance(sample);
        int quiet = keptUp || tooUneven ? quietCycles + 1 : 0;
        double least = SharedLimit.least(sample.bounds());
        if (crowding.rests(limit, sample.bounds())) {
            return with(limit.within(least, least), aloneCheck.whileResting(), least, keptUp ? quiet : 0);
        }
        if (!ended.isMeasured()) {
            return with(limit, aloneCheck, threadsInUse, quiet);
        }
        double error = ended.standardError(dips.variation());
        if (aloneCheck.skipsDip()) {
            return with(
                    limit,
                    aloneCheck.afterSkip(ended.speedup(), error, dips.areMostlyChance(sample)),
                    threadsInUse,
                    quiet);
        }
        double inUse = sample.sizeFor(ended.outside().run() / ended.outside().seconds());
        int needed = sample.bounds().clamp(keptUp ? LittlesLaw.threadsFor(inUse) : Long.MAX_VALUE);
        SharedLimit corrected = limit.after(ended, error, !keptUp && signals.hasRoom(sample), signals.isStarting())
                .within(least, Math.min(needed, crowding.mostThreads(limit, sample.bounds())));
        AloneCheck check =
                aloneCheck.afterDip(ended.speedup(), corrected, ended.outside().chance());
        return with(corrected, check, keptUp ? inUse : corrected.threads(), quiet);
    }

    private Sharing with(SharedLimit next, AloneCheck check, double inUse, int quiet) {
        return new Sharing(size, next, check, inUse, rounding, quiet, reportedThreads);
    }
}
