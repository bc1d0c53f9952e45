package dev.pools.benchmarks.sizing;

import java.util.ArrayList;
import java.util.IntSummaryStatistics;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;

/** One pool under Poisson arrivals that take no notice of how it copes, and what it achieved in each second. */
final class LoadedPool {

    private static final long SECOND = 1_000_000_000;

    final String name;
    final ThreadPoolExecutor executor;
    final List<Integer> completed = new ArrayList<>();
    final List<Integer> sizes = new ArrayList<>();

    private final List<Integer> activeCounts = new ArrayList<>();
    private final SplittableRandom random = new SplittableRandom(1);
    private final AtomicInteger completions = new AtomicInteger();
    private volatile Work work = () -> {};
    private double arrivalsPerSecond;
    private long nextArrival;

    LoadedPool(String name, ThreadPoolExecutor executor) {
        this.name = name;
        this.executor = executor;
    }

    /** Sets the load. Tasks that are already queued do the new work, as they would meet a changed downstream. */
    LoadedPool offer(double arrivalsPerSecond, Work work) {
        this.arrivalsPerSecond = arrivalsPerSecond;
        this.work = work;
        return this;
    }

    /** Drives the pools side by side. */
    static void run(int seconds, List<LoadedPool> pools) {
        long start = System.nanoTime();
        for (LoadedPool pool : pools) {
            pool.nextArrival = start;
            pool.completions.set(0);
        }
        for (int second = 1; second <= seconds; second++) {
            while (System.nanoTime() - start < second * SECOND) {
                pools.forEach(LoadedPool::submitWhatIsDue);
                LockSupport.parkNanos(2_000_000);
            }
            for (LoadedPool pool : pools) {
                pool.completed.add(pool.completions.getAndSet(0));
                pool.sizes.add(pool.executor.getCorePoolSize());
                pool.activeCounts.add(pool.executor.getActiveCount());
            }
        }
    }

    private void submitWhatIsDue() {
        for (long now = System.nanoTime(); nextArrival - now <= 0; ) {
            executor.execute(this::task);
            nextArrival += (long) (random.nextExponential() / arrivalsPerSecond * SECOND);
        }
    }

    private void task() {
        try {
            work.run();
            completions.incrementAndGet();
        } catch (InterruptedException stopped) {
            Thread.currentThread().interrupt();
        }
    }

    double throughput(int from, int to) {
        return summary(completed, from, to).getAverage();
    }

    double active(int from, int to) {
        return summary(activeCounts, from, to).getAverage();
    }

    IntSummaryStatistics sizes(int from, int to) {
        return summary(sizes, from, to);
    }

    private static IntSummaryStatistics summary(List<Integer> values, int from, int to) {
        return values.subList(from, to).stream().mapToInt(Integer::intValue).summaryStatistics();
    }
}
