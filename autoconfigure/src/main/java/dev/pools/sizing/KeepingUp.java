package dev.pools.sizing;

/**
 * The pool keeps up. It gives up the threads that it has not needed for its keep-alive time.
 *
 * @param spare the samples since the pool last used most of its threads
 * @param mostActive the most tasks seen running in that time
 * @param mostUnqueued the most tasks of one sample in that time that the queue had no room for
 */
record KeepingUp(Measurement spare, int mostActive, int mostUnqueued, double idleSeconds, ProbeSchedule schedule)
        implements Mode {

    /** Shrinking by less is not worth the risk of having to grow again. */
    private static final double WORTH_SHRINKING = 0.7;

    private static final double SHORTEST_WAIT_SECONDS = 5;

    static KeepingUp at(int size, ProbeSchedule schedule) {
        return new KeepingUp(Measurement.at(size), 0, 0, 0, schedule);
    }

    @Override
    public int size() {
        return spare.size();
    }

    @Override
    public Step next(Sample sample, LoadSignals signals) {
        ProbeSchedule later = schedule.after(sample);
        if (sample.shortOfThreads()) {
            // Measuring starts with the next sample, since part of this one may be from before the shortage.
            return Step.unchanged(Measuring.on(Measurement.at(size()), later));
        }
        int active = Math.max(mostActive, sample.occupancy().active());
        if (sample.sizeFor(active) > WORTH_SHRINKING * size()) {
            return Step.unchanged(at(size(), later));
        }
        double wait = Math.max(sample.bounds().keepAliveSeconds(), SHORTEST_WAIT_SECONDS);
        double idle = sample.idle() ? idleSeconds + sample.seconds() : 0;
        if (idle >= wait) {
            return new Step(at(sample.bounds().min(), later), Reasons.idle(idle));
        }
        Sample.Occupancy now = sample.occupancy();
        int unqueued = (int) Math.max(mostUnqueued, now.active() + sample.flow().ended() - now.queueRoom());
        Measurement seen = spare.plus(sample);
        if (seen.seconds() < wait || now.backlog() > 0) {
            return Step.unchanged(new KeepingUp(seen, active, unqueued, idle, later));
        }
        double busy = seen.run() / seen.seconds();
        // Bursts between two samples must still fit into the threads and the queue together. The peak may be
        // older, and from a backlog that is long gone.
        int bursts = Math.min(unqueued, now.activePeak() - now.leastQueueRoom());
        double needed = sample.sizeFor(Math.max(active, Math.max(bursts, LittlesLaw.threadsFor(busy))));
        int size = needed > WORTH_SHRINKING * size() ? size() : sample.bounds().clamp((long) Math.ceil(needed));
        return new Step(new KeepingUp(Measurement.at(size), 0, 0, idle, later), Reasons.spare(busy, seen.seconds()));
    }
}
