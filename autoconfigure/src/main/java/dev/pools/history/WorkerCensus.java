package dev.pools.history;

import dev.pools.WorkerSnapshot;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.lang.management.ThreadMXBean;
import java.util.List;

/**
 * What a pool's busy workers are doing at one moment. Taking it stops no thread.
 *
 * @param computing in Java code: on a processor, or waiting for one
 * @param waiting asleep, parked or at a monitor
 * @param inNative in native code, which Java calls runnable whether it reads a socket or compresses a file. Also the
 *     runnable workers that the JVM cannot describe, as in a native image
 */
public record WorkerCensus(int computing, int waiting, int inNative) {

    public static WorkerCensus of(List<WorkerSnapshot> workers) {
        return of(workers, ManagementFactory.getThreadMXBean());
    }

    public static WorkerCensus of(List<WorkerSnapshot> workers, ThreadMXBean threads) {
        int computing = 0;
        int waiting = 0;
        int inNative = 0;
        for (WorkerSnapshot worker : workers) {
            if (worker.runningFor() == null) {
                continue;
            }
            if (worker.thread().getState() != Thread.State.RUNNABLE) {
                waiting++;
            } else if (isInJavaCode(worker.thread(), threads)) {
                computing++;
            } else {
                inNative++;
            }
        }
        return new WorkerCensus(computing, waiting, inNative);
    }

    private static boolean isInJavaCode(Thread runnable, ThreadMXBean threads) {
        // A virtual thread parks when it reads a socket.
        if (runnable.isVirtual()) {
            return true;
        }
        ThreadInfo info = threads.getThreadInfo(runnable.threadId());
        return info != null && !info.isInNative();
    }

    /** Returns how many workers have a task. */
    public int busy() {
        return computing + waiting + inNative;
    }
}
