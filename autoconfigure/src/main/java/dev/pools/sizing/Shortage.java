package dev.pools.sizing;

/**
 * The time in which the pool has been short of threads without a break.
 *
 * @param secondsWithoutEnd how much of it has passed since a task ended or a stall was answered
 * @param stallThreads the threads that were added for stalls in it, unless the pool has given them up again
 * @param sizeBeforeStalls the size that the first of them was added to
 * @param failedProbes the probes in it that found more threads to be no better
 */
record Shortage(double seconds, double secondsWithoutEnd, int stallThreads, int sizeBeforeStalls, int failedProbes) {

    static final Shortage NONE = new Shortage(0, 0, 0, 0, 0);

    Shortage after(Sample sample) {
        if (!sample.shortOfThreads()) {
            return NONE;
        }
        boolean givenUp = Math.max(sample.size(), sample.occupancy().active()) <= sizeBeforeStalls;
        return new Shortage(
                seconds + (seconds > 0 ? sample.seconds() : sample.leastShortSeconds()),
                sample.flow().ended() > 0 ? 0 : secondsWithoutEnd + sample.seconds(),
                givenUp ? 0 : stallThreads,
                sizeBeforeStalls,
                failedProbes);
    }

    Shortage afterStall(int size, int threadsAdded) {
        int before = stallThreads == 0 ? size : sizeBeforeStalls;
        return new Shortage(seconds, 0, stallThreads + threadsAdded, before, failedProbes);
    }

    Shortage withFailedProbes(int count) {
        return new Shortage(seconds, secondsWithoutEnd, stallThreads, sizeBeforeStalls, count);
    }
}
