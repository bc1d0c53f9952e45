package dev.pools.diagnosis;

import dev.pools.WorkerSnapshot;
import dev.pools.diagnosis.WorkerReadings.TimeSplit;
import dev.pools.history.WorkerCensus;
import java.lang.management.ThreadMXBean;
import java.time.Duration;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Splits the time that one pool's workers spend on tasks into computing, blocking and waiting for a processor. CPU
 * clocks give the first exactly. Only a look at the threads' states tells the other two apart.
 */
final class WorkerTime {

    /** The weight that earlier visits keep at each new one. */
    private static final double MEMORY = 0.8;

    private static final int ENOUGH_SIGHTINGS = 4;

    private final ThreadMXBean threads;
    private @Nullable Map<Long, Long> cpuNanosByThread;
    private double endedSeconds;
    private double taskSecondsAtLastVisit;

    private double taskSeconds;
    private double cpuSeconds;
    private double seenBusy;
    private double seenComputing;
    private double seenInNative;

    WorkerTime(ThreadMXBean threads) {
        this.threads = threads;
    }

    /** Takes the total run time of the tasks that have ended, and returns whether it has grown. */
    boolean advance(double totalSeconds) {
        boolean grew = totalSeconds > endedSeconds;
        endedSeconds = totalSeconds;
        return grew;
    }

    void visit(List<WorkerSnapshot> workers) {
        WorkerCensus census = WorkerCensus.of(workers, threads);
        seenBusy = seenBusy * MEMORY + census.busy();
        seenComputing = seenComputing * MEMORY + census.computing();
        seenInNative = seenInNative * MEMORY + census.inNative();

        double total = endedSeconds;
        Map<Long, Long> clocks = new HashMap<>();
        for (WorkerSnapshot worker : workers) {
            Duration running = worker.runningFor();
            total += running == null ? 0 : Figures.seconds(running);
            long id = worker.thread().threadId();
            long nanos = threads.isThreadCpuTimeSupported() ? threads.getThreadCpuTime(id) : -1;
            if (nanos >= 0) {
                clocks.put(id, nanos);
            }
        }
        if (cpuNanosByThread != null) {
            double spent = Math.max(0, total - taskSecondsAtLastVisit);
            int processors = Runtime.getRuntime().availableProcessors();
            // Virtual threads have no CPU clock, but no more of them compute at once than there are processors.
            double computed = clocks.isEmpty()
                    ? spent * Math.min(census.computing(), processors) / Math.max(1, census.busy())
                    : secondsBetween(cpuNanosByThread, clocks);
            taskSeconds = taskSeconds * MEMORY + spent;
            cpuSeconds = cpuSeconds * MEMORY + computed;
        }
        cpuNanosByThread = clocks;
        taskSecondsAtLastVisit = total;
    }

    private static double secondsBetween(Map<Long, Long> earlier, Map<Long, Long> later) {
        long nanos = 0;
        for (Map.Entry<Long, Long> clock : later.entrySet()) {
            nanos += clock.getValue() - earlier.getOrDefault(clock.getKey(), 0L);
        }
        return nanos / 1e9;
    }

    /** Returns the split, or null if time off the processor could as well be a wait for one as blocking. */
    @Nullable
    TimeSplit split(boolean processorsFull) {
        if (taskSeconds == 0) {
            return null;
        }
        double computing = Math.min(1, cpuSeconds / taskSeconds);
        boolean seldomSeen = seenBusy < ENOUGH_SIGHTINGS;
        // Native code that hardly uses the processor is reading, however full the processors are.
        boolean hasClocks = cpuNanosByThread != null && !cpuNanosByThread.isEmpty();
        boolean mayComputeNatively = seenInNative > seenBusy / 2 && (computing > 0.01 || !hasClocks);
        if (processorsFull && (seldomSeen || mayComputeNatively)) {
            return null;
        }
        double wantsProcessor = seldomSeen ? 0 : seenComputing / seenBusy;
        double blocked = 1 - Math.max(computing, wantsProcessor);
        return blocked + computing > 0 ? new TimeSplit(computing, blocked) : null;
    }
}
