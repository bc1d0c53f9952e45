package dev.pools.sizing;

/**
 * Tasks have suddenly become many times slower, and the pool has cut its size at once in case it is the cause. It
 * measures the former size from the tasks that were still running, and then compares the two sizes as a probe does.
 */
record BackingOff(Measurement former, int size) implements Mode {

    private static final double STEP = 8;

    /** A pool with no more busy threads than this has too few to give up. More may well be what it needs. */
    private static final double FEW_BUSY_THREADS = 16;

    /** Fewer threads would take too long to show anything of such slow tasks. */
    private static final int FEWEST_THREADS = 4;

    static Step from(Mode mode, Sample sample, LoadSignals signals) {
        int size = sample.bounds().clamp(Math.max(FEWEST_THREADS, Math.round(mode.size() / STEP)));
        return size > mode.size() / 2
                        || mode.size() <= FEW_BUSY_THREADS
                        || signals.collapse().busy()
                                <= FEW_BUSY_THREADS * signals.collapse().seconds()
                ? Step.unchanged(mode)
                : new Step(new BackingOff(Measurement.at(mode.size()), size), Reasons.collapsed());
    }

    @Override
    public ProbeSchedule schedule() {
        return ProbeSchedule.INITIAL;
    }

    @Override
    public Step next(Sample sample, LoadSignals signals) {
        BackingOff later = new BackingOff(former.plus(sample), size);
        return Step.unchanged(sample.occupancy().active() > size ? later : later.asProbe());
    }

    Probing asProbe() {
        return Probing.of(size, size, former, schedule());
    }
}
