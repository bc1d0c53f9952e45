package dev.pools.sizing;

import dev.pools.Timing;
import java.util.stream.IntStream;

/**
 * How much the run times of tasks that end at about the same time differ, read from their histogram. The means of
 * samples would tell it only slowly, and they also swing when a fleet overloads its downstream by fits. That slows all
 * tasks of a moment alike, so it does not show here.
 *
 * @param tasks those of the present batch; the next two components sum their run times
 * @param batches how many the variance rests on
 * @param variance the moving average of the batches' variances, as a share of their squared means
 */
record RunTimeSpread(double tasks, double seconds, double secondsSquared, int batches, double variance) {

    static final RunTimeSpread NONE = new RunTimeSpread(0, 0, 0, 1, 1);

    /** A smaller batch would seldom hold a rare, slow task, and a larger one would span the swings. */
    private static final int BATCH_TASKS = 50;

    private static final int BATCHES_REMEMBERED = 40;

    /** The geometric middle of each bucket. Those at the ends are taken to span a factor of two. */
    private static final double[] MIDDLES = IntStream.rangeClosed(0, Timing.BOUNDS.size())
            .mapToDouble(bucket -> Math.sqrt(bound(bucket - 1) * bound(bucket)))
            .toArray();

    private static double bound(int bucket) {
        int nearest = Math.clamp(bucket, 0, Timing.BOUNDS.size() - 1);
        return Math.scalb(Timing.BOUNDS.get(nearest).toNanos() / 1e9, bucket - nearest);
    }

    RunTimeSpread after(Timing runTimes) {
        long ended = runTimes.count();
        long count = 0;
        double sum = seconds;
        double squares = secondsSquared;
        for (int bucket = 0; count < ended; bucket++) {
            long inBucket = runTimes.countUpTo(bucket) - count;
            count += inBucket;
            sum += inBucket * MIDDLES[bucket];
            squares += inBucket * MIDDLES[bucket] * MIDDLES[bucket];
        }
        double all = tasks + count;
        if (all < BATCH_TASKS) {
            return new RunTimeSpread(all, sum, squares, batches, variance);
        }
        int weight = Math.min(BATCHES_REMEMBERED, batches + 1);
        double latest = Math.max(0, all * squares / (sum * sum) - 1);
        return new RunTimeSpread(0, 0, 0, weight, variance + (latest - variance) / weight);
    }

    /** Returns the standard deviation of run times, as a share of their mean. */
    double variation() {
        return Math.sqrt(variance);
    }
}
