package dev.pools.sizing;

/**
 * Measures a size that has just been set. The first tasks to end are left out as stale: they began before the change,
 * or are the short ones. If run times then turn out not to be steady, the measurement starts again.
 *
 * @param staleTasks how many more tasks must end before samples count
 * @param tolerated the share of stale tasks that a sample may have and still count
 * @param lostSeconds the time that went into false starts
 */
record Trial(Measurement measured, double staleTasks, double tolerated, double lostSeconds) {

    private static final double SHORTEST_WAIT_SECONDS = 3;

    static Trial afterChange(int from, int to) {
        // A doubling has a large effect that some stale tasks do not hide, and waiting for them would slow growth.
        double tolerated = to > Comparison.LARGE_STEP * from ? 0.35 : 0.2;
        return new Trial(Measurement.at(to), Math.max(from, to) + to / 2.0, tolerated, 0);
    }

    static Trial settledAt(int size) {
        return new Trial(Measurement.at(size), 0, 0, 0);
    }

    boolean isReady() {
        return measured.isUsable() && isSteady(measured);
    }

    Trial plus(Sample sample) {
        long ended = sample.flow().ended();
        if (staleTasks > tolerated * ended) {
            return new Trial(measured, staleTasks - ended, tolerated, lostSeconds);
        }
        Measurement more = measured.plus(sample);
        // Tasks that end in waves look unsettled in anything less than their run time.
        boolean unsettled = more.isUsable() && !isSteady(more) && more.seconds() >= more.meanRunSeconds();
        return unsettled || measured.isContradictedBy(sample)
                ? new Trial(Measurement.at(more.size()), 0, 0, lostSeconds + (unsettled ? more.seconds() : 0))
                : new Trial(more, 0, 0, lostSeconds);
    }

    // With threads stuck for good a measurement never settles, so after a while it is accepted as it is.
    private boolean isSteady(Measurement seen) {
        return seen.isSettled() || lostSeconds >= Math.max(SHORTEST_WAIT_SECONDS, 3 * seen.meanRunSeconds());
    }
}
