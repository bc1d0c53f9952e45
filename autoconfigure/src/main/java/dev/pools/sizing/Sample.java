package dev.pools.sizing;

/**
 * What a pool did since the last sample, and how it stood at the end of it.
 *
 * @param epochSeconds the wall clock at its end
 * @param size the threads that it was allowed
 * @param cpuLimited whether its workers alone wanted every processor
 */
public record Sample(
        double epochSeconds,
        double seconds,
        int size,
        Bounds bounds,
        Flow flow,
        Occupancy occupancy,
        boolean cpuLimited) {

    private static final double LONG_WAIT_SECONDS = 0.1;
    private static final double HIGH_UTILIZATION = 0.8;

    /** The least and the most threads that the pool may have, and how long it keeps those it does not use. */
    public record Bounds(int min, int max, double keepAliveSeconds) {

        int clamp(long size) {
            return (int) Math.max(min, Math.min(max, size));
        }
    }

    /**
     * The tasks of an interval.
     *
     * @param turnedAway those that the pool had no room or no time for
     * @param runSeconds the whole run time of those that ended, also the part before the interval
     */
    public record Flow(long arrived, long succeeded, long failed, long turnedAway, double runSeconds) {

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
                    Math.max(0, runSeconds - earlier.runSeconds));
        }
    }

    /**
     * The threads and the queue.
     *
     * @param backlog tasks that wait only for a thread
     * @param activePeak the most tasks running at once in the last minute or two
     * @param leastQueueRoom the fewest free places in the queue in the same time
     */
    public record Occupancy(
            int active, int backlog, double oldestWaitSeconds, boolean queueFull, int activePeak, int leastQueueRoom) {}

    double busySeconds() {
        return occupancy.active * seconds;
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
        return occupancy.active >= HIGH_UTILIZATION * size || shortOfThreads();
    }

    /** Returns whether work waited or was turned away for want of a thread. */
    boolean shortOfThreads() {
        // Tasks that wait for their key or their time can fill a queue while threads are idle.
        if (flow.turnedAway > 0 && occupancy.activePeak >= size) {
            return true;
        }
        boolean queueing = occupancy.backlog > 0 || (occupancy.queueFull && occupancy.active >= size);
        boolean passing =
                occupancy.oldestWaitSeconds < LONG_WAIT_SECONDS && flow.runSeconds < HIGH_UTILIZATION * size * seconds;
        return queueing && !passing;
    }
}
