package dev.pools.sizing;

/**
 * The threads are in full use. The pool measures its throughput at the present size, and probes another when work
 * keeps waiting and a probe is due.
 *
 * @param baseline what is known of this size
 * @param recent the samples that have yet to be compared with the baseline and added to it
 */
record Measuring(Measurement baseline, Trial recent, ProbeSchedule schedule) implements Mode {

    private static final double SMALLEST_STEP = 1.12;
    private static final double SMALLEST_STEP_IN_NOISE = 1.25;

    /** Shorter, since a step down that does not pay costs throughput while it lasts. */
    private static final double SMALLEST_STEP_DOWN_IN_NOISE = 1.2;

    /** A step can be judged when it is this many times the baseline's error. */
    private static final double STEP_PER_ERROR = 6;

    /** After this long and this many tasks, a probe starts however noisy the baseline is. */
    private static final double LONGEST_BASELINE_SECONDS = 15;

    private static final int ROUGH_BASELINE_TASKS = 100;

    /** With tasks slower than this, each doubling takes a second or more. */
    private static final double SLOW_TASK_SECONDS = 0.3;

    private static final int FEW_THREADS = 16;

    private static final double RUN_TIMES_TO_SETTLE = 4;
    private static final double LASTING_CHANGE = 1.25;

    /** A change of throughput by this factor means other tasks or another downstream, not a slow moment. */
    private static final double NEW_WORKLOAD_CHANGE = 2.5;

    /** A change by this factor is too large for a pause, so it need not last. */
    private static final double UNMISTAKABLE_CHANGE = 10;

    static Measuring on(Measurement baseline, ProbeSchedule schedule) {
        return new Measuring(baseline, Trial.settledAt(baseline.size()), schedule);
    }

    static Measuring afterChange(int from, Measurement baseline, ProbeSchedule schedule) {
        return new Measuring(baseline, Trial.afterChange(from, baseline.size()), schedule);
    }

    @Override
    public int size() {
        return baseline.size();
    }

    @Override
    public Step next(Sample sample, LoadSignals signals) {
        ProbeSchedule later = schedule.after(sample);
        if (!sample.mostlyBusy()) {
            return Step.unchanged(KeepingUp.at(size(), later));
        }
        Trial trial = recent.plus(sample);
        Measurement seen = trial.measured();
        Step wait = Step.unchanged(new Measuring(baseline, trial, later));
        // One sample has no spread, so a single pause would pass for a lasting change.
        if (!trial.isReady() || seen.samples() < 2) {
            return wait;
        }
        if (!baseline.isUsable() || !seen.differsFrom(baseline, LASTING_CHANGE)) {
            Step step = on(baseline.plus(seen), later).probeIfDue(sample, signals);
            return seen.hasLasted() || step.reason() != null ? step : wait;
        }
        if (seen.differsFrom(baseline, UNMISTAKABLE_CHANGE)) {
            return on(seen, ProbeSchedule.INITIAL).probeIfDue(sample, signals);
        }
        // Throughput has changed. These samples may straddle the change, so a new baseline starts after them.
        ProbeSchedule changed =
                seen.differsFrom(baseline, NEW_WORKLOAD_CHANGE) ? ProbeSchedule.INITIAL : later.dueNow();
        return seen.hasLasted() ? Step.unchanged(on(Measurement.at(size()), changed)) : wait;
    }

    Step probeIfDue(Sample sample, LoadSignals signals) {
        // A probe upward can start only when a task has just ended. One downward waits too, so both get their turn.
        if (!signals.shortageIsSustained() || sample.flow().ended() == 0) {
            return Step.unchanged(this);
        }
        boolean up = isReady(schedule.up()) && signals.allowGrowth(sample);
        boolean down = isReady(schedule.down()) && size() > sample.bounds().min();
        if (up && !(down && schedule.downGoesFirst())) {
            return probeUp(sample, signals);
        }
        return down ? probeDown(sample, schedule.down().step()) : Step.unchanged(this);
    }

    private Step probeUp(Sample sample, LoadSignals signals) {
        int proposed = signals.threadsWanted(sample);
        double step = isFarTooSmall(signals, proposed)
                ? SizeController.LARGEST_GROWTH
                : schedule.up().step();
        double target = Math.max(size() * smallestStep(), Math.min(size() * step, proposed));
        int size = sample.bounds().clamp(Math.max(size() + 1, Math.round(target)));
        // Just after tasks have become slower, those that have ended are the short ones, and growth would seem not to
        // pay.
        boolean early = signals.contention().rise().reference().followsJump()
                && baseline.seconds() < RUN_TIMES_TO_SETTLE * baseline.meanRunSeconds();
        Measurement before = early ? baseline.withRunningTasks() : baseline;
        return new Step(Probing.of(size(), size, before, schedule), Reasons.tryMore(sample, proposed));
    }

    // The work has changed to slow tasks, and nothing so far suggests a limit: the pool is small, or its last step
    // paid.
    private boolean isFarTooSmall(LoadSignals signals, int proposed) {
        return signals.contention().rise().reference().followsNewWorkload()
                && baseline.meanRunSeconds() > SLOW_TASK_SECONDS
                && proposed > SizeController.LARGEST_GROWTH * size()
                && schedule.up().step() >= ProbeSchedule.LARGEST_STEP
                && (size() <= FEW_THREADS || schedule.down().pause() > 0);
    }

    private Step probeDown(Sample sample, double step) {
        double target = size() / Math.max(Math.min(smallestStep(), SMALLEST_STEP_DOWN_IN_NOISE), step);
        int size = sample.bounds().clamp(Math.min(size() - 1, Math.round(target)));
        return new Step(Probing.of(size(), size, baseline, schedule), Reasons.tryFewer(baseline));
    }

    private boolean isReady(ProbeSchedule.NextProbe probe) {
        double step = Math.max(probe.step(), Math.max(SMALLEST_STEP_IN_NOISE, 1 + 1.0 / size()));
        boolean measurable = probe.step() > 1
                || 1 + STEP_PER_ERROR * baseline.relativeError() <= step
                || (baseline.seconds() >= LONGEST_BASELINE_SECONDS && baseline.ended() >= ROUGH_BASELINE_TASKS);
        return probe.isDue() && measurable;
    }

    private double smallestStep() {
        return Math.clamp(1 + STEP_PER_ERROR * baseline.relativeError(), SMALLEST_STEP, SMALLEST_STEP_IN_NOISE);
    }
}
