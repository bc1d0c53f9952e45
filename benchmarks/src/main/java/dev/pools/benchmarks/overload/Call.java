package dev.pools.benchmarks.overload;

import dev.pools.benchmarks.overload.Load.Arrival;
import java.util.concurrent.locks.LockSupport;

/** A task that sleeps, and notes when. Its times count from when it was due, so a late submitter hides nothing. */
final class Call implements Runnable {

    final Arrival arrival;
    private final long origin;

    // In milliseconds since the origin, and infinite until they have happened.
    volatile double start = Double.POSITIVE_INFINITY;
    volatile double end = Double.POSITIVE_INFINITY;

    Call(Arrival arrival, long origin) {
        this.arrival = arrival;
        this.origin = origin;
    }

    @Override
    public void run() {
        double begun = now();
        start = begun;
        if (sleepUntil(begun + arrival.run())) {
            end = now();
        }
    }

    /** Returns false if the thread was interrupted. */
    boolean sleepUntil(double millis) {
        for (double left; (left = millis - now()) > 0; ) {
            LockSupport.parkNanos((long) (left * 1e6));
            if (Thread.currentThread().isInterrupted()) {
                return false;
            }
        }
        return true;
    }

    double now() {
        return (System.nanoTime() - origin) / 1e6;
    }

    boolean hasEnded() {
        return Double.isFinite(end);
    }

    double waited() {
        return start - arrival.at();
    }

    double latency() {
        return end - arrival.at();
    }
}
