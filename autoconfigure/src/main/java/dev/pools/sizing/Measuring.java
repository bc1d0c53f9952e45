package dev.pools.sizing;

/**
 * The threads are in full use. The pool measures its throughput at the present size, and probes another when work
 * keeps waiting and a probe is due.
 *
 * @param baseline what is known of this size
 * @param recent the samples that have yet to be compared with the baseline and added to it
 */
record Holding(Measurement baseline, Trial recent, Plan plan) implements Mode {

    private static final double SMALLEST_STEP = 1.12;
    private static final double SMALLEST_STEP_IN_NOISE = 1.25;

    /** A step can be judged when it is this many times the baseline's error. */
    private static final double STEP_PER_ERROR = 6;

    /** After this long and this many tasks, a rough baseline is better than none. */
    private static final double LONGEST_BASELINE_SECONDS = 15;

    private static final int ROUGH_BASELINE_TASKS = 100;
    private static final double LASTING_CHANGE = 1.25;

    /** A change of throughput by this factor means other tasks or another downstream, not a slow moment. */
    private static final double UPHEAVAL = 2.5;

    /** A change by this factor is believed at once. */
    private static final double UNMISTAKABLE_CHANGE = 10;

    static Holding on(Measurement baseline, Plan plan) {
        return new Holding(baseline, Trial.settledAt(baseline.size()), plan);
    }

    static Holding afterChange(int from, Measurement baseline, Plan plan) {
        return new Holding(baseline, Trial.afterChange(from, baseline.size()), plan);
    }

    @Override
    public int size() {
        return baseline.size();
    }

    @Override
    public Step next(Sample sample, Vitals vitals) {
        Plan later = plan.after(sample);
        if (!sample.mostlyBusy()) {
            return Step.quietly(Calm.at(size(), later));
        }
        Trial trial = recent.plus(sample);
        Measurement seen = trial.measured();
        Step wait = Step.quietly(new Holding(baseline, trial, later));
        // One sample has no spread, so a single pause would pass for a lasting change.
        if (!trial.isReady() || seen.samples() < 2) {
            return wait;
        }
        if (!baseline.isUsable() || !seen.differsFrom(baseline, LASTING_CHANGE)) {
            Step step = on(baseline.plus(seen), later).probeIfDue(sample, vitals);
            return seen.hasLasted() || step.reason() != null ? step : wait;
        }
        if (seen.differsFrom(baseline, UNMISTAKABLE_CHANGE)) {
            return on(seen, Plan.BOLD).probeIfDue(sample, vitals);
        }
        // What stood out may be partly from before the change, or an extreme of chance, so it is no baseline.
        Plan changed = seen.differsFrom(baseline, UPHEAVAL) ? Plan.BOLD : later.afresh();
        return seen.hasLasted() ? Step.quietly(on(Measurement.at(size()), changed)) : wait;
    }

    Step probeIfDue(Sample sample, Vitals vitals) {
        // Growth needs a task to have just succeeded; shrinking waits for one to end too, or it would always go first.
        if (!vitals.shortageIsSustained() || sample.flow().ended() == 0) {
            return Step.quietly(this);
        }
        boolean up = isReady(plan.up()) && vitals.allowGrowth(sample);
        boolean down = isReady(plan.down()) && size() > sample.bounds().min();
        if (up && !(down && plan.downGoesFirst())) {
            return probeUp(sample, vitals);
        }
        return down ? probeDown(sample, plan.down().step()) : Step.quietly(this);
    }

    private Step probeUp(Sample sample, Vitals vitals) {
        int proposed = vitals.threadsWanted(sample);
        double target =
                Math.max(size() * smallestStep(), Math.min(size() * plan.up().step(), proposed));
        int size = sample.bounds().clamp(Math.max(size() + 1, Math.round(target)));
        return new Step(Probing.of(size(), size, baseline, plan), Reasons.tryMore(sample, proposed));
    }

    private Step probeDown(Sample sample, double step) {
        double target = size() / Math.max(smallestStep(), step);
        int size = sample.bounds().clamp(Math.min(size() - 1, Math.round(target)));
        return new Step(Probing.of(size(), size, baseline, plan), Reasons.tryFewer(baseline));
    }

    private boolean isReady(Plan.Turn turn) {
        double step = Math.max(turn.step(), Math.max(SMALLEST_STEP_IN_NOISE, 1 + 1.0 / size()));
        boolean measurable = turn.step() > 1
                || 1 + STEP_PER_ERROR * baseline.error() <= step
                || (baseline.seconds() >= LONGEST_BASELINE_SECONDS && baseline.ended() >= ROUGH_BASELINE_TASKS);
        return turn.isDue() && measurable;
    }

    private double smallestStep() {
        return Math.max(SMALLEST_STEP, Math.min(SMALLEST_STEP_IN_NOISE, 1 + STEP_PER_ERROR * baseline.error()));
    }
}
