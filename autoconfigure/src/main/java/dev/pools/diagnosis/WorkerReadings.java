package dev.pools.diagnosis;

import dev.pools.AwaitedTask;
import dev.pools.QueuedTasks;
import dev.pools.WorkerSnapshot;
import dev.pools.history.WorkerStack;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** What a diagnosis may ask about a pool beyond its snapshot. All but the first four cost a pass over its workers. */
public interface WorkerReadings {

    /** The shares of run time spent on a processor and blocked. The rest is spent waiting for a processor. */
    record TimeSplit(double computing, double blocked) {

        double blockingCoefficient() {
            return blocked / (blocked + computing);
        }

        double waitingForProcessor() {
            return 1 - computing - blocked;
        }
    }

    int processors();

    /** Returns whether this process has lately used all of the processors. */
    boolean processorsFull();

    /** Returns how the workers have lately spent their time; null if that cannot be told. */
    @Nullable
    TimeSplit timeSplit(String pool);

    /** Returns the stack frame of the application's code that shut the pool down; null if none has. */
    default @Nullable String shutDownBy(String pool) {
        return null;
    }

    List<WorkerSnapshot> workers(String pool);

    /** Takes the stacks of these workers, which pauses the application. */
    List<WorkerStack> stacks(List<WorkerSnapshot> workers);

    QueuedTasks queuedTasks(String pool);

    List<AwaitedTask> awaitedTasks(String pool);
}
