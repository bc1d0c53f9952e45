package dev.pools.sizing;

/**
 * The downstream has collapsed, and the pool has cut its size without waiting for a baseline. The slow tasks that are
 * still running supply one as they end, and the small size is then judged like any other probe.
 */
record Retreat(Measurement former, int size) implements Mode {

    private static final double STEP = 8;

    /** Fewer threads would take too long to show anything of such slow tasks. */
    private static final int FEWEST_THREADS = 4;

    static Step from(Mode mode, Sample sample) {
        int size = sample.bounds().clamp(Math.max(FEWEST_THREADS, Math.round(mode.size() / STEP)));
        return size > mode.size() / 2
                ? Step.quietly(mode)
                : new Step(new Retreat(Measurement.at(mode.size()), size), Reasons.collapsed());
    }

    @Override
    public Plan plan() {
        return Plan.BOLD;
    }

    @Override
    public Step next(Sample sample, Vitals vitals) {
        Retreat later = new Retreat(former.plus(sample), size);
        return Step.quietly(sample.occupancy().active() > size ? later : later.asProbe());
    }

    Probing asProbe() {
        return Probing.of(size, size, former, plan());
    }
}
