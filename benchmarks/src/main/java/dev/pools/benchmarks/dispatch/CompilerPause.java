package dev.pools.benchmarks.dispatch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.sun.management.OperatingSystemMXBean;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.IterationParams;
import org.openjdk.jmh.profile.InternalProfiler;
import org.openjdk.jmh.results.IterationResult;
import org.openjdk.jmh.results.Result;
import org.openjdk.jmh.runner.IterationType;

/**
 * Lets the compiler finish before each warm-up iteration. With more busy threads than cores it falls behind, and code
 * would be timed before it is optimised. This is a profiler because JMH's other threads spin during a set-up method.
 */
public final class CompilerPause implements InternalProfiler {

    @Override
    public String getDescription() {
        return "Waits for the compiler";
    }

    @Override
    public void beforeIteration(BenchmarkParams benchmark, IterationParams iteration) {
        if (iteration.getType() != IterationType.WARMUP) {
            return;
        }
        OperatingSystemMXBean system = ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class);
        long giveUpAt = System.nanoTime() + SECONDS.toNanos(2);
        long before;
        do {
            before = system.getProcessCpuTime();
            LockSupport.parkNanos(MILLISECONDS.toNanos(50));
        } while (system.getProcessCpuTime() - before > MILLISECONDS.toNanos(20) && System.nanoTime() - giveUpAt < 0);
    }

    @Override
    public List<Result<?>> afterIteration(
            BenchmarkParams benchmark, IterationParams iteration, IterationResult result) {
        return List.of();
    }
}
