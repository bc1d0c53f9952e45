package dev.pools.sizing;

/**
 * What the controller keeps track of in every mode.
 *
 * @param latest the last second or two in which tasks ended
 * @param usual the last twenty seconds or so
 * @param collapse the time since tasks began to end at a fraction of their usual rate; empty if they have not
 * @param cyclesSinceIdle for how many periods of the dips the pool has had work
 * @param secondsSinceCpuLimit how long ago the pool's workers last filled the processors
 */
record LoadSignals(
        Measurement latest,
        Measurement usual,
        Measurement collapse,
        double arrivalsPerSecond,
        double cyclesSinceIdle,
        double secondsSinceCpuLimit,
        Shortage shortage,
        Contention contention) {

    private static final double NEVER = Double.POSITIVE_INFINITY;

    static final LoadSignals NONE = new LoadSignals(
            Measurement.NONE, Measurement.NONE, Measurement.NONE, 0, 0, NEVER, Shortage.NONE, Contention.NONE);

    private static final double SUSTAINED_SECONDS = 1;
    private static final double STALL_SECONDS = 2.5;
    private static final double CATCH_UP_SECONDS = 5;
    private static final double CAREFUL_CATCH_UP = 0.15;
    private static final double EARLY_RUN_TIMES = 12;
    private static final int SMALL_POOL = 32;
    private static final double RECENT_SECONDS = 10;
    private static final double CPU_FREE_SECONDS = 3;
    private static final double BRIEF_SHORTAGE_SECONDS = 3;
    private static final double STARTING_CYCLES = 23;

    /** A collapse makes tasks this many times slower, and longer than a second. Anything less leaves time to probe. */
    private static final double COLLAPSE = 8;

    LoadSignals after(Sample sample, Mode mode) {
        double seconds = sample.seconds();
        boolean ended = sample.flow().ended() > 0;
        boolean collapsing = sample.shortOfThreads() && endsTooFew(sample);
        double decay = Math.pow(0.3, seconds);
        LoadSignals next = new LoadSignals(
                ended ? latest.weighted(decay).plus(sample) : latest,
                ended && !collapsing ? usual.weighted(Math.pow(0.95, seconds)).plus(sample) : usual,
                collapsing ? collapse.plus(sample) : Measurement.NONE,
                decay * arrivalsPerSecond + (1 - decay) * sample.flow().arrived() / seconds,
                sample.idle() ? 0 : cyclesSinceIdle + seconds / dips().cycle().periodSeconds(),
                sample.cpuLimited() ? 0 : secondsSinceCpuLimit + seconds,
                shortage.after(sample),
                contention.after(sample, mode, this));
        // A probe that straddles a jump in run times says nothing about the new ones.
        return contention.rise().reference().isSettling() ? next.withFailedProbes(0) : next;
    }

    // Counts completions, because run times tell of slow tasks only when those end.
    private boolean endsTooFew(Sample sample) {
        double slowRun = Math.max(1, COLLAPSE * usual.meanRunSeconds());
        Measurement period = collapse.plus(sample);
        boolean recovered = sample.flow().ended() > 2 + 2 * sample.busySeconds() / slowRun;
        return usual.isUsable() && !recovered && period.ended() < period.busy() / slowRun;
    }

    Dips dips() {
        return contention.dips();
    }

    LoadSignals afterStall(int size, int threadsAdded) {
        return with(shortage.afterStall(size, threadsAdded));
    }

    /** A probe that clearly slowed tasks counts twice. */
    LoadSignals afterFailedProbe(boolean clearly) {
        return withFailedProbes(shortage.failedProbes() + (clearly ? 2 : 1));
    }

    private LoadSignals withFailedProbes(int count) {
        return with(shortage.withFailedProbes(count));
    }

    private LoadSignals with(Shortage other) {
        return new LoadSignals(
                latest, usual, collapse, arrivalsPerSecond, cyclesSinceIdle, secondsSinceCpuLimit, other, contention);
    }

    /** Takes the slow tasks as the usual ones, so that one collapse is answered only once. */
    LoadSignals afterCollapse() {
        return new LoadSignals(
                latest,
                collapse,
                Measurement.NONE,
                arrivalsPerSecond,
                cyclesSinceIdle,
                secondsSinceCpuLimit,
                shortage,
                contention);
    }

    LoadSignals afterComputingStopped(Sample sample) {
        Measurement slow = Measurement.NONE.plus(sample);
        Contention unknown = contention.afterNewWorkload(slow, sample.size());
        return new LoadSignals(
                slow, slow, Measurement.NONE, arrivalsPerSecond, cyclesSinceIdle, NEVER, shortage, unknown);
    }

    LoadSignals withoutCrowding() {
        return with(contention.withoutCrowding());
    }

    LoadSignals withoutContention(boolean alone) {
        return with(contention.withoutEvidence(alone));
    }

    private LoadSignals with(Contention other) {
        return new LoadSignals(
                        latest,
                        usual,
                        collapse,
                        arrivalsPerSecond,
                        cyclesSinceIdle,
                        secondsSinceCpuLimit,
                        shortage,
                        other)
                .withFailedProbes(0);
    }

    boolean jumpedWhileKeepingUp(LoadSignals before) {
        return contention.rise().reference().isSettling()
                && !before.contention.rise().reference().isSettling()
                && shortage.seconds() < BRIEF_SHORTAGE_SECONDS;
    }

    /** Returns whether the pool got its work so lately that others may still be starting, and crowding the downstream. */
    boolean isStarting() {
        return cyclesSinceIdle < STARTING_CYCLES;
    }

    boolean shortageIsSustained() {
        return shortage.seconds() >= Math.max(SUSTAINED_SECONDS, usual.meanRunSeconds() / 4);
    }

    /** Returns whether more threads are allowed and might help, and the backlog will not soon clear without them. */
    boolean allowGrowth(Sample sample) {
        return hasRoom(sample)
                && sample.flow().succeeded() > 0
                && !isCollapsing()
                && !isStillSlowing(sample)
                && !awaitsNewLevel(sample)
                && !contention.isSuspected(sample)
                && !sample.catchesUpWithin(CATCH_UP_SECONDS);
    }

    // Early in a slowdown the tasks that end look normal, and only the time of those still running gives it away.
    // Where threads are kept from a group whose tasks hang, it stays that way, and more threads would only hang too.
    private boolean isStillSlowing(Sample sample) {
        boolean holdsBack =
                sample.bounds().usableShare() < 1 && sample.occupancy().active() < sample.size();
        // Threads that are stuck for good look the same, but have done so for a while.
        boolean isNew = isEarlyInShortage() && usual.run() > 0.7 * usual.busy();
        return latest.run() < 0.6 * latest.busy() && (isNew || holdsBack);
    }

    // A small pool may be one of many. If they all grew at once, none would learn the level that run times jumped to.
    private boolean awaitsNewLevel(Sample sample) {
        ReferenceCost reference = contention.rise().reference();
        boolean sameWork = !reference.followsNewWorkload() && !wasComputing();
        return reference.isSettling() && sameWork && sample.size() <= SMALL_POOL && isEarlyInShortage();
    }

    private boolean isEarlyInShortage() {
        return shortage.seconds() < EARLY_RUN_TIMES * latest.meanRunSeconds();
    }

    boolean hasRoom(Sample sample) {
        boolean failing = latest.failureShare() > 0.5 || latest.failsMoreThan(usual);
        return sample.size() < sample.bounds().max() && !sample.cpuLimited() && !failing;
    }

    /** Returns what Little's law asks for the arrivals and the backlog. */
    int threadsWanted(Sample sample) {
        double catchUp = sample.occupancy().backlog() / CATCH_UP_SECONDS;
        // Until run times have proved steady, many pools may be catching up on one downstream at once.
        boolean mainlyArrivals = arrivalsPerSecond * latest.meanRunSeconds() > sample.size() / 3.0;
        if (mainlyArrivals && !contention.rise().reference().isSteady()) {
            catchUp = Math.min(catchUp, CAREFUL_CATCH_UP * arrivalsPerSecond);
        }
        return (int) sample.sizeFor(LittlesLaw.threadsFor((arrivalsPerSecond + catchUp) * latest.meanRunSeconds()));
    }

    boolean stalled() {
        return shortage.secondsWithoutEnd() >= Math.max(STALL_SECONDS, 3 * usual.meanRunSeconds());
    }

    boolean wasComputing() {
        return secondsSinceCpuLimit < RECENT_SECONDS;
    }

    /** Returns whether the processors, which were the limit, have now been free for longer than a probe would explain. */
    boolean leftCpuLimit(LoadSignals before) {
        return before.secondsSinceCpuLimit < CPU_FREE_SECONDS && secondsSinceCpuLimit >= CPU_FREE_SECONDS;
    }

    /** Returns whether tasks that have just been filling the processors now wait, and take many times as long. */
    boolean stoppedComputing(Sample sample) {
        Sample.Flow flow = sample.flow();
        return wasComputing()
                && sample.shortOfThreads()
                && hasRoom(sample)
                && flow.succeeded() > 0
                && flow.runSeconds() / flow.ended() > Math.max(0.25, COLLAPSE * usual.meanRunSeconds());
    }

    /** Returns whether tasks still end, but take many times as long. One pause, or threads that hang, do not count. */
    boolean collapsed() {
        boolean lasting = collapse.samples() >= 3 && collapse.seconds() >= 3 * usual.meanRunSeconds();
        return collapse.isUsable() && lasting && isCollapsing();
    }

    private boolean isCollapsing() {
        return collapse.meanRunSeconds() > 2 * usual.meanRunSeconds();
    }
}
