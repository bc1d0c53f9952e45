package dev.pools.benchmarks.dispatch;

import com.sun.management.ThreadMXBean;
import java.lang.management.ManagementFactory;
import java.util.Collection;
import java.util.List;
import java.util.Map;
import java.util.function.LongUnaryOperator;
import java.util.stream.Collectors;
import java.util.stream.LongStream;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.AggregationPolicy;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.ScalarResult;
import org.openjdk.jmh.runner.IterationType;

/** The CPU time and the allocation of all Java threads together, submitters included, for each operation. */
public final class CostProfiler implements InternalProfiler {

    static final String CPU = "cpuMicros";
    static final String BYTES = "bytes";

    private final ThreadMXBean threads = ManagementFactory.getPlatformMXBean(ThreadMXBean.class);
    private int measured;
    private Map<Long, Long> cpuBefore = Map.of();
    private Map<Long, Long> bytesBefore = Map.of();

    @Override
    public String getDescription() {
        return "CPU time and bytes for each operation";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        cpuBefore = read(threads::getThreadCpuTime);
        bytesBefore = read(threads::getThreadAllocatedBytes);
    }

    @Override
    public Collection<ScalarResult> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        // The last iteration includes stopping the pool, which costs time and takes its threads' clocks with it.
        if (iteration.getType() == IterationType.MEASUREMENT && ++measured == iteration.getCount()) {
            return List.of();
        }
        double operations = (double) result.getMetadata().getAllOps();
        return List.of(
                new ScalarResult(
                        CPU,
                        growth(cpuBefore, threads::getThreadCpuTime) / 1e3 / operations,
                        "us",
                        AggregationPolicy.AVG),
                new ScalarResult(
                        BYTES,
                        growth(bytesBefore, threads::getThreadAllocatedBytes) / operations,
                        "B",
                        AggregationPolicy.AVG));
    }

    private double growth(Map<Long, Long> before, LongUnaryOperator reading) {
        return read(reading).entrySet().stream()
                .mapToDouble(now -> (double) Math.max(0, now.getValue() - before.getOrDefault(now.getKey(), 0L)))
                .sum();
    }

    /** Leaves out the calling thread, which is JMH's own. */
    private Map<Long, Long> read(LongUnaryOperator reading) {
        long self = Thread.currentThread().threadId();
        return LongStream.of(threads.getAllThreadIds())
                .filter(id -> id != self)
                .boxed()
                .collect(Collectors.toMap(id -> id, reading::applyAsLong));
    }
}
