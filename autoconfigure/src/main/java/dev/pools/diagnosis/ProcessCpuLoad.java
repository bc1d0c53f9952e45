package dev.pools.diagnosis;

import java.time.Duration;
import java.util.function.DoubleSupplier;

/**
 * The share of its processors that this process used since the call before; negative where the platform cannot say.
 *
 * <p>It is not {@code OperatingSystemMXBean.getCpuLoad}. That measures from its last call by anyone, so calling it
 * would falsify Micrometer's {@code system.cpu.usage}, and it needs the module {@code jdk.management}.
 */
final class ProcessCpuLoad implements DoubleSupplier {

    private long cpuNanos = -1;
    private long nanos;

    @Override
    public double getAsDouble() {
        long cpuBefore = cpuNanos;
        long before = nanos;
        cpuNanos = ProcessHandle.current()
                .info()
                .totalCpuDuration()
                .map(Duration::toNanos)
                .orElse(-1L);
        nanos = System.nanoTime();
        if (cpuBefore < 0 || cpuNanos < 0 || nanos == before) {
            return -1;
        }
        return (double) (cpuNanos - cpuBefore)
                / (nanos - before)
                / Runtime.getRuntime().availableProcessors();
    }
}
