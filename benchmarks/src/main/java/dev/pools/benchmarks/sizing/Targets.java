package dev.pools.benchmarks.sizing;

import java.util.List;
import java.util.function.Supplier;

/** The simulator's main scenarios on real threads, each beside the fixed size that suits it. Takes three minutes. */
public final class Targets {

    private static final int CHANGE = 15;
    private static final int END = 135;
    private static final int SLOTS = 16;

    private Targets() {}

    /** An adaptive pool, the fixed size that it is held against, and the seconds in which it is. */
    private record Pair(LoadedPool adaptive, LoadedPool fixed, int from, int to) {

        Pair offer(double arrivalsPerSecond, Supplier<Work> work) {
            both().forEach(pool -> pool.offer(arrivalsPerSecond, work.get()));
            return this;
        }

        List<LoadedPool> both() {
            return List.of(adaptive, fixed);
        }

        void print() {
            System.out.printf(
                    "| %s | %.0f | %.0f on %d | %.0f%% | %.1f | %d |%n",
                    adaptive.name,
                    adaptive.throughput(from, to),
                    fixed.throughput(from, to),
                    fixed.executor.getCorePoolSize(),
                    100 * adaptive.throughput(from, to) / fixed.throughput(from, to),
                    adaptive.sizes(from, to).getAverage(),
                    adaptive.sizes(from, to).getMax());
        }
    }

    public static void main(String[] args) throws Exception {
        System.out.println("| Scenario | Adaptive, tasks/s | Fixed | Share | Mean threads | Most threads |");
        System.out.println("|---|---|---|---|---|---|");
        try (Contestants pools = new Contestants(Contestants.MAX_SIZE)) {
            waitingTasks(pools);
        }
        try (Contestants pools = new Contestants(Contestants.MAX_SIZE)) {
            int processors = Runtime.getRuntime().availableProcessors();
            Pair cpu = pair(pools, "CPU-bound overload", 1, processors, 5, 15)
                    .offer(400.0 * processors, () -> Work.computing(5));
            for (LoadedPool pool : cpu.both()) {
                LoadedPool.run(15, List.of(pool));
                pool.executor.getQueue().clear();
            }
            cpu.print();
        }
    }

    private static void waitingTasks(Contestants pools) {
        Pair load = pair(pools, "Load rises tenfold", 1, 100, CHANGE + 15, CHANGE + 25)
                .offer(100, () -> Work.waiting(50));
        Pair latency = pair(pools, "Latency rises fivefold", 1, 150, CHANGE + 15, CHANGE + 25)
                .offer(400, () -> Work.waiting(50));
        List<Pair> pairs = List.of(
                load,
                latency,
                pair(pools, "16 slots", 1, SLOTS, 60, END).offer(800, () -> Work.slots(SLOTS, 40)),
                pair(pools, "Thrashes past 16", 1, SLOTS, 60, END).offer(800, () -> Work.thrashing(SLOTS, 40, 1.5)),
                pair(pools, "The same, starting on 160", 160, SLOTS, 60, END)
                        .offer(800, () -> Work.thrashing(SLOTS, 40, 1.5)));
        List<LoadedPool> loaded =
                pairs.stream().flatMap(pair -> pair.both().stream()).toList();

        LoadedPool.run(CHANGE, loaded);
        load.offer(1000, () -> Work.waiting(50));
        latency.offer(400, () -> Work.waiting(250));
        LoadedPool.run(END - CHANGE, loaded);
        pairs.forEach(Pair::print);
    }

    private static Pair pair(Contestants pools, String name, int startingSize, int fixedSize, int from, int to) {
        return new Pair(pools.adaptive(name, startingSize), pools.fixed(name, fixedSize), from, to);
    }
}
