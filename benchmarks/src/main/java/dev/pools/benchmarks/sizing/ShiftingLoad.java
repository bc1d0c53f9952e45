package dev.pools.benchmarks.sizing;

import com.netflix.concurrency.limits.limit.WindowedLimit;
import dev.pools.settings.Formulas;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.Supplier;

/**
 * A steady stream of tasks that first compute, then wait on slow calls, then call a downstream that thrashes. Prints a
 * table, and writes a plot to the file that the first argument names. A second is a seed, to draw another load. Takes four minutes.
 */
public final class ShiftingLoad {

    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
    private static final int ARRIVALS_PER_SECOND = 1000;

    record Phase(String name, int seconds, int bestSize, Supplier<Work> work) {}

    /** The task lengths of the three phases, and the capacity of the downstream in the last. */
    private record Load(double computingMillis, int waitingMillis, int callMillis, int capacity) {

        static Load drawn(long seed) {
            SplittableRandom random = new SplittableRandom(seed);
            return new Load(
                    random.nextInt(2, 6) * PROCESSORS,
                    random.nextInt(80, 350),
                    random.nextInt(25, 60),
                    random.nextInt(6, 24));
        }

        List<Phase> phases() {
            int enoughToWait = (int) (1.25 * ARRIVALS_PER_SECOND * waitingMillis / 1000);
            return List.of(
                    new Phase("CPU-bound", 10, PROCESSORS, () -> Work.computing(computingMillis)),
                    new Phase("Slow I/O", 60, enoughToWait, () -> Work.waiting(waitingMillis)),
                    new Phase("Thrashing downstream", 75, capacity, () -> Work.thrashing(capacity, callMillis, 1.5)));
        }
    }

    private ShiftingLoad() {}

    public static void main(String[] args) throws Exception {
        Load load = args.length > 1 ? Load.drawn(Long.parseLong(args[1])) : new Load(2.5 * PROCESSORS, 200, 25, 10);
        List<Phase> phases = load.phases();
        System.out.println(load);
        try (Contestants pools = new Contestants(Contestants.MAX_SIZE)) {
            LoadedPool best = pools.fixed("Best fixed size per phase", PROCESSORS);
            List<LoadedPool> loaded = List.of(
                    best,
                    pools.fixed("N+1", Formulas.cpuBound(PROCESSORS)),
                    pools.fixed("2N+1", Formulas.ioBound(PROCESSORS)),
                    pools.fixed("N/(1−0.9)", Formulas.blocking(PROCESSORS, 0.9)),
                    pools.limitedBy("Gradient2", pools.gradient2()),
                    pools.limitedBy(
                            "Gradient2, windowed", WindowedLimit.newBuilder().build(pools.gradient2())),
                    pools.limitedBy("Vegas", pools.vegas()),
                    pools.limitedBy(
                            "Vegas, windowed", WindowedLimit.newBuilder().build(pools.vegas())),
                    // Last, because its clock runs on while the others take their turn on the processors.
                    pools.adaptive("Adaptive", 1));
            for (Phase phase : phases) {
                Contestants.resize(best.executor, phase.bestSize);
                loaded.forEach(pool -> pool.offer(ARRIVALS_PER_SECOND, phase.work.get()));
                if (phase.equals(phases.getFirst())) {
                    runInTurn(phase.seconds, loaded);
                } else {
                    LoadedPool.run(phase.seconds, loaded);
                }
            }
            print(phases, loaded, loaded.subList(0, 4));
            Path file = Path.of(args.length > 0 ? args[0] : "shifting-load.svg");
            Files.writeString(file, new Plot(phases, best).of(loaded.subList(1, loaded.size())));
        }
    }

    private static void runInTurn(int seconds, List<LoadedPool> loaded) {
        for (LoadedPool pool : loaded) {
            LoadedPool.run(seconds, List.of(pool));
            pool.executor.getQueue().clear();
        }
    }

    private static void print(List<Phase> phases, List<LoadedPool> loaded, List<LoadedPool> fixed) {
        System.out.println("Tasks a second (share of the best: whole phase, its second half), and mean threads");
        phases.forEach(phase -> System.out.print("| " + phase.name + " "));
        System.out.println("| Mean of the phases |");
        for (LoadedPool pool : loaded) {
            System.out.print("| " + pool.name + " ");
            double sum = 0;
            int from = 0;
            for (Phase phase : phases) {
                int half = from + phase.seconds / 2;
                int to = from + phase.seconds;
                System.out.printf(
                        "| %.0f (%.0f%%, %.0f%%) on %.0f ",
                        pool.throughput(from, to),
                        100 * pool.throughput(from, to) / highest(fixed, from, to),
                        100 * pool.throughput(half, to) / highest(fixed, half, to),
                        pool.sizes(from, to).getAverage());
                sum += pool.throughput(from, to);
                from = to;
            }
            System.out.printf("| %.0f |%n", sum / phases.size());
        }
    }

    // A formula's size can edge out the one that is best in theory.
    private static double highest(List<LoadedPool> loaded, int from, int to) {
        return loaded.stream()
                .mapToDouble(pool -> pool.throughput(from, to))
                .max()
                .orElseThrow();
    }
}
