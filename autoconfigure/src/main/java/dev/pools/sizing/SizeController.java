package dev.pools.sizing;

/**
 * Finds the fewest threads that give a pool its best rate of successful tasks. It is an immutable value: each sample
 * yields a decision, and with it the controller for the next.
 *
 * <p>A pool with threads to spare is {@link KeepingUp}. Once work waits, it is {@link Measuring} its size or
 * {@link Probing} another. Little's law proposes how far to grow, but only measured throughput keeps a step, because a
 * full downstream stretches run time and the law then asks for ever more threads. Every {@link Measurement} knows its
 * own error, so a probe lasts as long as the evidence needs: under a second for many short tasks, minutes for few long
 * ones. The {@link ProbeSchedule} lengthens the steps while they pay, and the pauses while they do not. When the
 * downstream collapses, any probe would take too long, and the pool is {@link BackingOff}.
 *
 * <p>All that holds for a pool that has its downstream to itself. When {@link Contention} shows that others fill it too,
 * the pool's own throughput is no guide, and it is {@link Sharing}.
 */
public final class SizeController {

    /** The largest factor by which one decision raises the size. */
    static final int LARGEST_GROWTH = 4;

    /** Enough to free tasks that wait for others in the same pool; too few to matter if the downstream hangs. */
    private static final int MOST_STALL_THREADS = 4;

    private final int size;
    private final Sample.Bounds bounds;
    private final Mode mode;
    private final LoadSignals signals;

    private SizeController(int size, Sample.Bounds bounds, Mode mode, LoadSignals signals) {
        this.size = size;
        this.bounds = bounds;
        this.mode = mode;
        this.signals = signals;
    }

    /** Returns a controller that knows nothing yet. It takes the size and the bounds from its first sample. */
    public static SizeController initial() {
        return new SizeController(
                0, new Sample.Bounds(0, 0, 0, 1), KeepingUp.at(0, ProbeSchedule.INITIAL), LoadSignals.NONE);
    }

    /** Returns whether four samples a second are worth their cost: the threads are in full use, or the dips shifted. */
    public boolean isBusy() {
        return !(mode instanceof KeepingUp) || signals.dips().cycle().offset() != 0;
    }

    /** Decides on the size. A size or bounds that somebody else has set become the new starting point. */
    public Decision decide(Sample sample) {
        boolean overruled = sample.size() != size || !sample.bounds().equals(bounds);
        Mode current = overruled ? KeepingUp.at(sample.size(), ProbeSchedule.INITIAL) : mode;
        LoadSignals now = (overruled ? signals.withoutCrowding() : signals).after(sample, current);
        if (sample.size() < current.size()) {
            // The last decision wanted more than one step may add.
            return decision(sample, new Mode.Step(current, Reasons.returning(current.size())), now);
        }
        if (now.stalled()) {
            return afterStall(sample, current, now);
        }
        if (now.stoppedComputing(sample)) {
            // A thread for each processor would need many of these run times to measure anything.
            Mode larger = measuring(sample, (long) LARGEST_GROWTH * sample.size(), ProbeSchedule.INITIAL);
            return decision(
                    sample, new Mode.Step(larger, Reasons.noLongerComputing()), now.afterComputingStopped(sample));
        }
        if (current instanceof Sharing) {
            Mode.Step step = current.next(sample, now);
            if (step.mode() instanceof Sharing) {
                return decision(sample, step, now);
            }
            // With heavy tails the check would never end, so the pool is taken to be alone.
            boolean alone = step.provedAlone() || now.dips().areMostlyChance(sample);
            return decision(sample, step, now.withoutContention(alone));
        }
        Contention contention = now.contention();
        if (contention.othersAreFelt(sample)
                || contention.slowsTasks(sample, current, now.shortage().failedProbes())) {
            return decision(sample, Sharing.from(sample, contention), now);
        }
        if (now.collapsed() && !(current instanceof BackingOff)) {
            return decision(sample, BackingOff.from(current, sample, now), now.afterCollapse());
        }
        if (now.leftCpuLimit(signals)
                && sample.shortOfThreads()
                && size >= current.keptSize()
                && !(current instanceof BackingOff)) {
            // Probes have only taught where the processors were full.
            return decision(
                    sample, Mode.Step.unchanged(Measuring.on(Measurement.at(size), ProbeSchedule.INITIAL)), now);
        }
        Mode.Step step = (now.jumpedWhileKeepingUp(signals) ? afresh(current) : current).next(sample, now);
        if (current instanceof Probing probe
                && probe.size() > probe.keptSize()
                && step.mode().size() == probe.keptSize()) {
            return decision(sample, step, now.afterFailedProbe(probe.slowedTasks()));
        }
        return decision(sample, step, now);
    }

    /** Forgets what probes have taught, which was true of faster tasks. */
    private static Mode afresh(Mode mode) {
        if (mode instanceof Measuring) {
            return Measuring.on(Measurement.at(mode.size()), ProbeSchedule.INITIAL);
        }
        return mode instanceof KeepingUp ? KeepingUp.at(mode.size(), ProbeSchedule.INITIAL) : mode;
    }

    private static Decision afterStall(Sample sample, Mode current, LoadSignals now) {
        String reason = Reasons.stalled(now.shortage().secondsWithoutEnd());
        Mode tentative = current instanceof BackingOff backingOff ? backingOff.asProbe() : current;
        if (tentative instanceof Probing probe) {
            return decision(sample, probe.undo(reason), now.afterStall(sample.size(), 0));
        }
        if (now.shortage().stallThreads() < MOST_STALL_THREADS && now.hasRoom(sample)) {
            // After a dip or a cut, more tasks may be stuck than the size allows.
            int stuck = Math.max(sample.size(), sample.occupancy().active());
            int larger = sample.bounds().clamp(stuck + 1L);
            Mode next = current instanceof Sharing sharing
                    ? sharing.raisedTo(larger)
                    : measuring(sample, larger, current.schedule());
            return decision(sample, new Mode.Step(next, reason), now.afterStall(stuck, 1));
        }
        return decision(sample, current.next(sample, now), now);
    }

    private static Mode measuring(Sample sample, long size, ProbeSchedule schedule) {
        return Measuring.afterChange(
                sample.size(), Measurement.at(sample.bounds().clamp(size)), schedule);
    }

    private static Decision decision(Sample sample, Mode.Step step, LoadSignals signals) {
        int size = (int) Math.min(step.mode().size(), (long) LARGEST_GROWTH * sample.size());
        SizeController next = new SizeController(size, sample.bounds(), step.mode(), signals);
        return new Decision(next, size, size == sample.size() ? null : step.reason());
    }
}
