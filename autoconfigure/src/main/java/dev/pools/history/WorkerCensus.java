package dev.pools.history;

import dev.pools.WorkerSnapshot;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.List;

/**
 * What a pool's busy workers are doing at one moment. Taking it stops no thread.
 *
 * @param computing in Java code: on a processor, or waiting for one
 * @param waiting asleep, parked or at a monitor
 * @param inNative in native code, which Java calls runnable whether it reads a socket or compresses a file
 */
public record WorkerCensus(int computing, int waiting, int inNative) {

    public static WorkerCensus of(List<WorkerSnapshot> workers) {
        int computing = 0;
        int waiting = 0;
        int inNative = 0;
        for (WorkerSnapshot worker : workers) {
            if (worker.runningFor() == null) {
                continue;
            }
            if (worker.thread().getState() != Thread.State.RUNNABLE) {
                waiting++;
            } else if (isInNative(worker.thread())) {
                inNative++;
            } else {
                computing++;
            }
        }
        return new WorkerCensus(computing, waiting, inNative);
    }

    private static boolean isInNative(Thread thread) {
        // Null for a virtual thread, which parks when it reads a socket.
        ThreadInfo info = ManagementFactory.getThreadMXBean().getThreadInfo(thread.getId());
        return info != null && info.isInNative();
    }

    /** Returns how many workers have a task. */
    public int busy() {
        return computing + waiting + inNative;
    }
}
