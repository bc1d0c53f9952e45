package dev.pools.sizing;

/** Throughput at two sizes. */
record Comparison(Measurement baseline, Measurement trial) {

    static final double LARGE_STEP = 1.4;

    boolean upward() {
        return trial.size() > baseline.size();
    }

    Measurement smaller() {
        return upward() ? baseline : trial;
    }

    private Measurement larger() {
        return upward() ? trial : baseline;
    }

    /** Returns the larger size divided by the smaller. */
    double step() {
        return (double) larger().size() / smaller().size();
    }

    boolean isLarge() {
        return step() > LARGE_STEP;
    }

    /** Returns what threads bring: 1 if throughput rises in proportion to them, 0 if it is level, less if it falls. */
    double gain() {
        double change = Math.log(trial.throughput() / baseline.throughput());
        return Double.isNaN(change) ? 0 : change / Math.log((double) trial.size() / baseline.size());
    }

    /** Returns the standard error of the gain. */
    double standardError() {
        // A short trial may not yet have met a rare slow task, so it is taken to vary at least as the baseline does.
        double expected = baseline.relativeError() * Math.sqrt(baseline.ended() / Math.max(1, trial.ended()));
        return Math.hypot(baseline.relativeError(), Math.max(trial.relativeError(), expected)) / Math.log(step());
    }

    /** Returns whether throughput levels off between the sizes, far enough from the baseline to be worth a probe. */
    boolean showsKnee() {
        double distance = Math.abs(Math.log((double) knee() / baseline.size()));
        boolean levelsOff = standardError() < 0.2 && gain() + 1.5 * standardError() < 1;
        return isLarge() && levelsOff && distance > 0.08 && knee() != trial.size();
    }

    /** Returns where throughput levels off, by Little's law: the higher throughput times the shorter run time. */
    int knee() {
        return (int) Math.min(larger().size(), Math.ceil(smaller().size() * Math.pow(step(), Math.max(0, gain()))));
    }
}
