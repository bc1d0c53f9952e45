package dev.pools.sizing;

/**
 * What the controller keeps track of in every mode.
 *
 * @param latest the last second or two in which tasks ended
 * @param usual the last twenty or so
 * @param slump the time since tasks began to end at a fraction of their usual rate; empty if they have not
 * @param shortSeconds how long the pool has been short of threads; zero if it is not
 * @param silentSeconds how much of that time has passed since a task ended or a stall was answered
 * @param stallThreads threads added for stalls in that time
 */
record Vitals(
        Measurement latest,
        Measurement usual,
        Measurement slump,
        double arrivalsPerSecond,
        double shortSeconds,
        double silentSeconds,
        int stallThreads) {

    private static final Measurement NOTHING = Measurement.at(1);

    static final Vitals NONE = new Vitals(NOTHING, NOTHING, NOTHING, 0, 0, 0, 0);

    private static final double SUSTAINED_SECONDS = 1;
    private static final double STALL_SECONDS = 2.5;
    private static final double CATCH_UP_SECONDS = 5;

    /** Tasks that slow by less than this factor, or still end within a second, can afford a probe upward first. */
    private static final double COLLAPSE = 8;

    Vitals after(Sample sample) {
        double seconds = sample.seconds();
        boolean waiting = sample.shortOfThreads();
        boolean ended = sample.flow().ended() > 0;
        boolean slumping = waiting && slumps(sample);
        double fading = Math.pow(0.3, seconds);
        return new Vitals(
                ended ? latest.weighted(fading).plus(sample) : latest,
                ended && !slumping ? usual.weighted(Math.pow(0.95, seconds)).plus(sample) : usual,
                slumping ? slump.plus(sample) : NOTHING,
                fading * arrivalsPerSecond + (1 - fading) * sample.flow().arrived() / seconds,
                waiting ? shortSeconds + (shortSeconds > 0 ? seconds : sample.leastShortSeconds()) : 0,
                waiting && !ended ? silentSeconds + seconds : 0,
                waiting ? stallThreads : 0);
    }

    // Counts completions, because run times tell of slow tasks only when those end.
    private boolean slumps(Sample sample) {
        double slowRun = Math.max(1, COLLAPSE * usual.meanRunSeconds());
        Measurement spell = slump.plus(sample);
        boolean revived = sample.flow().ended() > 2 + 2 * sample.busySeconds() / slowRun;
        return usual.isUsable() && !revived && spell.ended() < spell.busy() / slowRun;
    }

    Vitals afterStall(int threadsAdded) {
        return new Vitals(latest, usual, slump, arrivalsPerSecond, shortSeconds, 0, stallThreads + threadsAdded);
    }

    /** Takes the slow tasks as usual, so that one collapse is answered once. */
    Vitals afterCollapse() {
        return new Vitals(latest, slump, NOTHING, arrivalsPerSecond, shortSeconds, silentSeconds, stallThreads);
    }

    boolean shortageIsSustained() {
        return shortSeconds >= Math.max(SUSTAINED_SECONDS, usual.meanRunSeconds() / 4);
    }

    /** Returns whether more threads are allowed and might help, and the backlog is not melting away without them. */
    boolean allowGrowth(Sample sample) {
        return hasRoom(sample)
                && sample.flow().succeeded() > 0
                && !slowing()
                && !sample.catchesUpWithin(CATCH_UP_SECONDS);
    }

    boolean hasRoom(Sample sample) {
        boolean failing = latest.failureShare() > 0.5 || latest.failsMoreThan(usual);
        return sample.size() < sample.bounds().max() && !sample.cpuLimited() && !failing;
    }

    /** Returns what Little's law asks for the arrivals and the backlog. */
    int threadsWanted(Sample sample) {
        double demand = arrivalsPerSecond + sample.occupancy().backlog() / CATCH_UP_SECONDS;
        return LittlesLaw.threadsFor(demand * latest.meanRunSeconds());
    }

    boolean stalled() {
        return silentSeconds >= Math.max(STALL_SECONDS, 3 * usual.meanRunSeconds());
    }

    /** Returns whether tasks still end, but take many times as long. One pause, or threads that hang, do not count. */
    boolean collapsed() {
        boolean lasting = slump.samples() >= 3 && slump.seconds() >= 0.75 * COLLAPSE * usual.meanRunSeconds();
        return slump.isUsable() && lasting && slowing();
    }

    private boolean slowing() {
        return slump.meanRunSeconds() > 2 * usual.meanRunSeconds();
    }
}
