package dev.pools.sizing;

import dev.pools.Timing;

/**
 * What a pool did since the last sample, and how it stood at the end of it.
 *
 * @param epochSeconds the wall clock at its end
 * @param size the threads that it was allowed
 * @param spread the standard deviation of single run times lately, as a share of their mean
 * @param cpuLimited whether its workers alone wanted every processor
 */
public record Sample(
        double epochSeconds,
        double seconds,
        int size,
        Bounds bounds,
        Flow flow,
        Occupancy occupancy,
        double spread,
        boolean cpuLimited) {

    private static final double LONG_WAIT_SECONDS = 0.1;
    private static final double HIGH_UTILIZATION = 0.8;

    /** Exponential run times have a spread of about 1. */
    private static final double HEAVY_TAILS = 1.15;

    /**
     * The least and the most threads that the pool may have, and how long it keeps those it does not use.
     *
     * @param usableShare the share of the threads that one group of tasks can count on; the rest are kept for others
     */
    public record Bounds(int min, int max, double keepAliveSeconds, double usableShare) {

        /** Returns the running tasks from which a pool of this size may hold further ones back. */
        public int usable(int size) {
            return Math.max(1, (int) (usableShare * size + 1e-9));
        }

        int clamp(long size) {
            return (int) Math.max(min, Math.min(max, size));
        }
    }

    /**
     * The tasks of an interval.
     *
     * @param turnedAway those that the pool had no room or no time for
     * @param runTimes the whole run times of those that ended, also the part before the interval
     */
    public record Flow(long arrived, long succeeded, long failed, long turnedAway, Timing runTimes) {

        double runSeconds() {
            return runTimes.totalSeconds();
        }

        long ended() {
            return succeeded + failed;
        }

        /** Returns what was added to these totals after the earlier ones. A cancelled task takes its arrival back. */
        Flow since(Flow earlier) {
            return new Flow(
                    Math.max(0, arrived - earlier.arrived),
                    succeeded - earlier.succeeded,
                    failed - earlier.failed,
                    turnedAway - earlier.turnedAway,
                    runTimes.since(earlier.runTimes));
        }
    }

    /**
     * The threads and the queue.
     *
     * @param backlog tasks that wait only for a thread
     * @param queueRoom the free places in the queue
     * @param activePeak the most tasks running at once in the last minute or two
     * @param leastQueueRoom the fewest free places in the queue in the same time
     */
    public record Occupancy(
            int active, int backlog, double oldestWaitSeconds, int queueRoom, int activePeak, int leastQueueRoom) {}

    /** Returns the size at which one group of tasks can count on this many threads. */
    double sizeFor(double threads) {
        return threads / bounds.usableShare;
    }

    double busySeconds() {
        return occupancy.active * seconds;
    }

    boolean hasHeavyTails() {
        return spread > HEAVY_TAILS;
    }

    boolean idle() {
        return flow.ended() == 0 && occupancy.active == 0;
    }

    boolean catchesUpWithin(double limit) {
        long gained = flow.ended() - flow.arrived;
        return flow.turnedAway == 0
                && gained > 2 * Math.sqrt((double) flow.ended())
                && occupancy.backlog < gained / seconds * limit;
    }

    /** Returns how long a shortage that began in this sample has lasted at least, going by the oldest waiting task. */
    double leastShortSeconds() {
        return Math.min(seconds, Math.max(2 * LONG_WAIT_SECONDS, occupancy.oldestWaitSeconds));
    }

    boolean mostlyBusy() {
        return occupancy.active >= HIGH_UTILIZATION * bounds.usable(size) || shortOfThreads();
    }

    /** Returns whether work waited or was turned away for want of a thread. */
    boolean shortOfThreads() {
        int usable = bounds.usable(size);
        // Tasks that wait for their key or their time can fill a queue while threads are idle.
        if (flow.turnedAway > 0 && occupancy.activePeak >= usable) {
            return true;
        }
        boolean queueing = occupancy.backlog > 0 || (occupancy.queueRoom == 0 && occupancy.active >= usable);
        boolean passing = occupancy.oldestWaitSeconds < LONG_WAIT_SECONDS
                && flow.runSeconds() < HIGH_UTILIZATION * usable * seconds;
        return queueing && !passing;
    }
}
