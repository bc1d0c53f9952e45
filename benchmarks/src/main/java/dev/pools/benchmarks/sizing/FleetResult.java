package dev.pools.benchmarks.sizing;

import java.util.List;
import java.util.Map;

/** What one pool of a fleet achieved at the end of a run. */
record FleetResult(double throughput, double calls) {

    static final int MEASURED_SECONDS = 60;

    static FleetResult of(LoadedPool pool) {
        int end = pool.completed.size();
        return new FleetResult(pool.throughput(end - MEASURED_SECONDS, end), pool.active(end - MEASURED_SECONDS, end));
    }

    /** Prints a row for each fleet, beside the one with the highest rate. */
    static void print(Map<String, List<FleetResult>> fleets, int capacity) {
        double best =
                fleets.values().stream().mapToDouble(FleetResult::rate).max().orElseThrow();
        System.out.println("| Sized by | Tasks/s | Of the best | Calls at once | Least pool, of an equal share |");
        System.out.println("|---|---|---|---|---|");
        fleets.forEach((name, pools) -> {
            double calls = pools.stream().mapToDouble(FleetResult::calls).sum();
            double least =
                    pools.stream().mapToDouble(FleetResult::throughput).min().orElseThrow();
            System.out.printf(
                    "| %s | %.0f | %.0f%% | %.0f (%.1f K) | %.0f%% |%n",
                    name,
                    rate(pools),
                    100 * rate(pools) / best,
                    calls,
                    calls / capacity,
                    100 * least * pools.size() / best);
        });
    }

    private static double rate(List<FleetResult> pools) {
        return pools.stream().mapToDouble(FleetResult::throughput).sum();
    }
}
