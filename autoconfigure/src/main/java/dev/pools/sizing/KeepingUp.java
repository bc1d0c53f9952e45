package dev.pools.sizing;

/**
 * The pool keeps up. It gives up the threads that it has not needed for its keep-alive time.
 *
 * @param spare the time in which a good part of the threads has gone unused
 * @param mostActive the most tasks seen running in that time
 */
record Calm(Measurement spare, int mostActive, double idleSeconds, Plan plan) implements Mode {

    /** Shrinking by less is not worth the risk of having to grow again. */
    private static final double WORTH_SHRINKING = 0.7;

    private static final double LEAST_PATIENCE_SECONDS = 5;

    static Calm at(int size, Plan plan) {
        return new Calm(Measurement.at(size), 0, 0, plan);
    }

    @Override
    public int size() {
        return spare.size();
    }

    @Override
    public Step next(Sample sample, Vitals vitals) {
        Plan later = plan.after(sample);
        if (sample.shortOfThreads()) {
            // This sample may be partly from before whatever caused the shortage.
            return Step.quietly(Holding.on(Measurement.at(size()), later));
        }
        int active = Math.max(mostActive, sample.occupancy().active());
        if (active > WORTH_SHRINKING * size()) {
            return Step.quietly(at(size(), later));
        }
        double patience = Math.max(sample.bounds().keepAliveSeconds(), LEAST_PATIENCE_SECONDS);
        double idle = sample.idle() ? idleSeconds + sample.seconds() : 0;
        if (idle >= patience) {
            return new Step(at(sample.bounds().min(), later), Reasons.idle(idle));
        }
        Measurement seen = spare.plus(sample);
        if (seen.seconds() < patience || sample.occupancy().backlog() > 0) {
            return Step.quietly(new Calm(seen, active, idle, later));
        }
        double busy = seen.run() / seen.seconds();
        // Bursts between two samples must still fit into the threads and the queue together.
        int bursts = sample.occupancy().activePeak() - sample.occupancy().leastQueueRoom();
        int needed = Math.max(active, Math.max(bursts, LittlesLaw.threadsFor(busy)));
        int size = needed > WORTH_SHRINKING * size() ? size() : sample.bounds().clamp(needed);
        return new Step(new Calm(Measurement.at(size), 0, idle, later), Reasons.spare(busy, seen.seconds()));
    }
}
