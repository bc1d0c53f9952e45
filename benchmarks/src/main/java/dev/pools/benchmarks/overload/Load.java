package dev.pools.benchmarks.overload;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.SplittableRandom;

/**
 * A pool's size, its tasks and its callers' patience. Times are in milliseconds.
 *
 * @param spread the standard deviation of the run time's logarithm
 */
record Load(long seed, int threads, double run, double spread, double deadline) {

    /** The load for which the hand-tuned settings were chosen. */
    static final Load REFERENCE = new Load(0, 16, 40, 0.1, 250);

    static final String QUIET = "quiet";
    static final int QUIET_TENANTS = 4;

    /** One task, and when it is submitted whatever became of those before it. */
    record Arrival(double at, double run, String tenant, int priority) {

        boolean isQuiet() {
            return tenant.startsWith(QUIET);
        }
    }

    static Load draw(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int run = random.nextInt(20, 61);
        return new Load(seed, random.nextInt(8, 33), run, random.nextInt(51) / 100.0, run * random.nextInt(5, 11));
    }

    /** Returns the tasks that the threads can do in a millisecond. */
    double capacity() {
        return threads / run;
    }

    /** Returns the median run time. */
    double medianRun() {
        return run * Math.exp(-spread * spread / 2);
    }

    /** Returns Poisson arrivals that would take this share of the threads' time. */
    List<Arrival> steady(double share, double timesAsLong, String tenant, int priority, double until) {
        SplittableRandom random = new SplittableRandom(31 * seed + tenant.hashCode());
        double gap = timesAsLong / (share * capacity());
        List<Arrival> arrivals = new ArrayList<>();
        for (double at = 0; (at += gap * random.nextExponential()) < until; ) {
            arrivals.add(new Arrival(at, timesAsLong * drawRun(random), tenant, priority));
        }
        return arrivals;
    }

    /** Returns bursts, each of five sixths of what the threads can do within a deadline, with time to drain between. */
    List<Arrival> bursts(double until) {
        SplittableRandom random = new SplittableRandom(seed);
        int size = threads * (int) (deadline / run) * 5 / 6;
        List<Arrival> arrivals = new ArrayList<>();
        for (double at = 0; at < until; at += 3 * deadline) {
            for (int i = 0; i < size; i++) {
                arrivals.add(new Arrival(at, drawRun(random), "all", 0));
            }
        }
        return arrivals;
    }

    /** Returns quiet tenants that together take a fifth of the threads' time, beside one that wants this share. */
    List<Arrival> flood(double share, double timesAsLong, double until) {
        List<List<Arrival>> all = new ArrayList<>(List.of(steady(share, timesAsLong, "flood", 0, until)));
        for (int tenant = 0; tenant < QUIET_TENANTS; tenant++) {
            all.add(steady(0.2 / QUIET_TENANTS, 1, QUIET + tenant, 0, until));
        }
        return merge(all);
    }

    static List<Arrival> merge(List<List<Arrival>> streams) {
        return streams.stream()
                .flatMap(List::stream)
                .sorted(Comparator.comparingDouble(Arrival::at))
                .toList();
    }

    private double drawRun(SplittableRandom random) {
        return medianRun() * Math.exp(spread * random.nextGaussian());
    }
}
