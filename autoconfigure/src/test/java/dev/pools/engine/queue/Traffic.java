package dev.pools.engine.queue;

import java.util.Arrays;
import java.util.Random;
import java.util.function.LongPredicate;
import java.util.stream.LongStream;

/** One stream of tasks in a {@link SimulatedPool}, and what became of them. Times are in milliseconds. */
final class Traffic {

    final String name;
    final double perMilli;
    double runMillis;

    String taskName = "work";
    int rank;

    /** How many arrive together. Batches come at even intervals, and single tasks at random. */
    int batch = 1;

    /** The standard deviation of the run time's logarithm. */
    double spread;

    /** Whether each task has a tenant of its own. */
    boolean strangers;

    double fromMillis;
    double untilMillis = Double.MAX_VALUE;

    long offered;
    long served;
    long inTime;
    long expired;
    double busyMillis;
    private final LongStream.Builder waits = LongStream.builder();
    private final LongStream.Builder latencies = LongStream.builder();

    /** Makes traffic that would keep this many threads busy. */
    Traffic(String name, double threads, double runMillis) {
        this.name = name;
        this.perMilli = threads / runMillis;
        this.runMillis = runMillis;
    }

    double drawGap(Random random) {
        return batch > 1 ? batch / perMilli : random.nextExponential() / perMilli;
    }

    double drawRun(Random random) {
        return runMillis * Math.exp(spread * random.nextGaussian() - spread * spread / 2);
    }

    void ran(long waitNanos, long runNanos, LongPredicate isInTime) {
        served++;
        inTime += isInTime.test(waitNanos + runNanos) ? 1 : 0;
        waits.add(waitNanos);
        latencies.add(waitNanos + runNanos);
    }

    double servedShare() {
        return (double) served / offered;
    }

    double inTimeShare() {
        return (double) inTime / offered;
    }

    /** Returns the median latency over that of a pool with no queue. It can be asked once. */
    double slowdown() {
        return quantile(latencies, 0.5) / (runMillis * Math.exp(-spread * spread / 2));
    }

    /** It can be asked once. */
    double p99WaitMillis() {
        return quantile(waits, 0.99);
    }

    private static double quantile(LongStream.Builder nanos, double quantile) {
        long[] sorted = nanos.build().toArray();
        Arrays.sort(sorted);
        return sorted[(int) (quantile * (sorted.length - 1))] / 1e6;
    }
}
