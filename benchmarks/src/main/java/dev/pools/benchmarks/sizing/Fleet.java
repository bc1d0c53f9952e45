package dev.pools.benchmarks.sizing;

import com.netflix.concurrency.limits.limit.WindowedLimit;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.Supplier;

/**
 * Sixteen pools overload one downstream, whose latency rises with the square of the calls past its capacity. They start
 * two seconds apart, and the third minute after the last start is measured. The arguments are the capacity, a multiple
 * of 16, and the milliseconds that a call takes. Takes four minutes.
 */
public final class Fleet {

    private static final int POOLS = 16;
    private static final int MAX_SIZE = 200;

    private Fleet() {}

    public static void main(String[] args) throws Exception {
        int capacity = args.length > 0 ? Integer.parseInt(args[0]) : 80;
        double millis = args.length > 1 ? Double.parseDouble(args[1]) : 60;
        double equalShare = capacity / millis * 1000 / POOLS;
        try (Contestants pools = new Contestants(MAX_SIZE)) {
            Map<String, List<LoadedPool>> fleets = new LinkedHashMap<>();
            List<Supplier<LoadedPool>> kinds = List.of(
                    () -> pools.adaptive("Adaptive", 1),
                    () -> pools.fixed("Best fixed size", capacity / POOLS),
                    () -> pools.limitedBy("Gradient2", pools.gradient2()),
                    () -> pools.limitedBy(
                            "Gradient2, windowed", WindowedLimit.newBuilder().build(pools.gradient2())),
                    () -> pools.limitedBy("Vegas", pools.vegas()),
                    () -> pools.limitedBy(
                            "Vegas, windowed", WindowedLimit.newBuilder().build(pools.vegas())));
            for (Supplier<LoadedPool> kind : kinds) {
                Work downstream = Work.thrashing(capacity, millis, 2);
                for (int i = 0; i < POOLS; i++) {
                    LoadedPool pool = kind.get().offer(equalShare * (1.2 + 1.8 * (i * 7 % POOLS) / POOLS), downstream);
                    fleets.computeIfAbsent(pool.name, _ -> new ArrayList<>()).add(pool);
                }
            }
            List<LoadedPool> started = new ArrayList<>();
            for (int i = 0; i < POOLS; i++) {
                for (List<LoadedPool> fleet : fleets.values()) {
                    started.add(fleet.get(i));
                }
                LoadedPool.run(i < POOLS - 1 ? 2 : 120 + FleetResult.MEASURED_SECONDS, started);
            }
            Map<String, List<FleetResult>> results = new LinkedHashMap<>();
            fleets.forEach((name, loaded) ->
                    results.put(name, loaded.stream().map(FleetResult::of).toList()));
            FleetResult.print(results, capacity);
        }
    }
}
