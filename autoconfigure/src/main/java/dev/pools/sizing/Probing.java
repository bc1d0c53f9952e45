package dev.pools.sizing;

/** The pool runs at a trial size until it is clear whether that is better than the baseline's. */
record Probing(Measurement baseline, Trial trial, ProbeSchedule schedule) implements Mode {

    private static final double GAIN_TO_GROW = 0.5;

    /** While tasks queue downstream, a gain may only be taken from another pool, so more of it is needed. */
    private static final double GAIN_TO_GROW_WHEN_SLOWED = 0.85;

    /** Keeps chance from moving the size to and fro. */
    private static final double HYSTERESIS = 0.25;

    private static final double CLEARLY_SLOWER = 1.25;
    private static final double NEGLIGIBLE_ERROR = 0.08;
    private static final double LARGE_ERROR = 0.25;
    private static final int ROUGH_TRIAL_TASKS = 60;
    private static final double LONGEST_TRIAL_SECONDS = 16;

    static Probing of(int from, int to, Measurement baseline, ProbeSchedule schedule) {
        return new Probing(baseline, Trial.afterChange(from, to), schedule);
    }

    @Override
    public int size() {
        return trial.measured().size();
    }

    @Override
    public int keptSize() {
        return baseline.size();
    }

    @Override
    public Step next(Sample sample, LoadSignals signals) {
        return new Probing(baseline, trial.plus(sample), schedule.after(sample)).judge(sample, signals);
    }

    private Step judge(Sample sample, LoadSignals signals) {
        Measurement seen = trial.measured();
        Comparison result = new Comparison(baseline, seen);
        if (result.upward() && seen.failsMoreThan(baseline)) {
            return undo(Reasons.moreFailures(result));
        }
        double margin = margin(result, sample);
        if (!sample.mostlyBusy() && (seen.isUsable() || sample.occupancy().active() <= baseline.size())) {
            // The pool now keeps up. But if throughput has not risen, the backlog has only moved to the downstream.
            boolean onlyMoved = result.upward() && seen.isUsable() && margin < -result.standardError();
            return onlyMoved ? undo(Reasons.undone(result)) : Step.unchanged(KeepingUp.at(size(), schedule));
        }
        if (isTooCloseToCall(result, margin) && signals.allowGrowth(sample)) {
            int further = sample.bounds().clamp(2L * size());
            return new Step(of(size(), further, baseline, schedule), Reasons.tryFurther(result));
        }
        if (!isDecided(result, margin)) {
            return Step.unchanged(this);
        }
        if (margin > result.standardError() / 2) {
            return Measuring.on(seen, schedule.afterKeeping(result)).probeIfDue(sample, signals);
        }
        return result.showsKnee()
                ? new Step(
                        of(size(), result.knee(), baseline, schedule.afterUndoing(result)), Reasons.tryBetween(result))
                : undo(Reasons.undone(result));
    }

    /** Returns by how much the trial size beats the baseline's, in gain; negative if it loses. */
    private double margin(Comparison result, Sample sample) {
        if (result.upward() && sample.cpuLimited()) {
            // The smaller size left processors idle, and a few threads too many for them cost nothing.
            return result.gain();
        }
        boolean slowed = schedule.isSlowed(result.smaller());
        double needed = slowed ? GAIN_TO_GROW_WHEN_SLOWED : GAIN_TO_GROW;
        return result.upward() ? result.gain() - needed : needed - HYSTERESIS - result.gain();
    }

    // With a baseline of few tasks, a longer trial does not narrow the error. A larger step can still show a gain.
    private boolean isTooCloseToCall(Comparison result, double margin) {
        return isDoubling(result)
                && trial.isReady()
                && result.step() <= ProbeSchedule.LARGEST_STEP
                && result.trial().ended() >= 2 * result.baseline().ended()
                && result.standardError() > LARGE_ERROR
                && margin > -1.5 * result.standardError()
                && margin <= result.standardError() / 2;
    }

    private boolean isDoubling(Comparison result) {
        return result.upward() && schedule.up().step() >= ProbeSchedule.LARGEST_STEP;
    }

    private boolean isDecided(Comparison result, double margin) {
        Measurement seen = result.trial();
        // A small step that looks good must last a few seconds. One that looks bad is costing throughput, and need not.
        boolean tooEarly = !result.isLarge() && (seen.samples() < 2 || (margin > 0 && !seen.hasLasted()));
        if (!trial.isReady() || tooEarly) {
            return false;
        }
        double error = result.standardError();
        // A doubling is kept on weak evidence, since the next one will reveal a mistake.
        boolean clear =
                margin > (isDoubling(result) ? 0.5 : 2) * error || margin < -1.5 * error || error < NEGLIGIBLE_ERROR;
        boolean longEnough = seen.ended() >= 1.5 * baseline.ended() || seen.seconds() >= LONGEST_TRIAL_SECONDS;
        return clear || (longEnough && seen.ended() >= ROUGH_TRIAL_TASKS);
    }

    /** Returns whether tasks have taken clearly longer at the trial size. */
    boolean slowedTasks() {
        return trial.measured().costsMoreThan(baseline, CLEARLY_SLOWER, 1.5);
    }

    Step undo(String reason) {
        ProbeSchedule later = schedule.afterUndoing(new Comparison(baseline, trial.measured()));
        return new Step(Measuring.afterChange(size(), baseline.weighted(0.5), later), reason);
    }
}
