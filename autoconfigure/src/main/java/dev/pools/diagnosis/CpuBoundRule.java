package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.quote;

import dev.pools.Finding.Cause;
import dev.pools.diagnosis.WorkerReadings.TimeSplit;
import java.util.Optional;

/** The tasks use all the processor time that there is, or queue for it. */
final class CpuBoundRule {

    private CpuBoundRule() {}

    static Optional<Verdict> cpuBound(Evidence evidence) {
        if (!isCpuBound(evidence)) {
            return Optional.empty();
        }
        String name = evidence.dominantName();
        String work = name == null
                ? ""
                : " " + quote(name) + " " + evidence.holds(evidence.named(name)) + "; " + Slowdown.rise(evidence, name)
                        + ".";
        return Optional.of(Verdict.of(
                        Cause.CPU_BOUND,
                        "The processors are full, so more threads would not help." + work
                                + evidence.waits().describe(name)
                                + " Look at what the tasks compute and at what else uses the processors, or add instances."
                                + evidence.shedding())
                .byTask(name));
    }

    private static boolean isCpuBound(Evidence evidence) {
        WorkerReadings readings = evidence.readings;
        int busy = evidence.pool.stats().activeCount();
        TimeSplit split = readings.timeSplit(evidence.pool.name());
        if (split == null) {
            return readings.processorsFull() && busy >= readings.processors();
        }
        boolean fillsThem = busy * split.computing() >= 0.85 * readings.processors();
        // A few looks at one or two workers can find them running by chance, but not every time.
        boolean queuesForThem =
                split.waitingForProcessor() >= 0.3 && (busy > readings.processors() || split.blocked() <= 0.1);
        return fillsThem || queuesForThem;
    }
}
