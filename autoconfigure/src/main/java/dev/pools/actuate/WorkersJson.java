package dev.pools.actuate;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;

import dev.pools.WorkerSnapshot;
import dev.pools.history.WorkerStack;
import java.time.Duration;
import java.util.List;

/** A pool's workers as the endpoint shows them. Taking stacks pauses the application, so only some are listed. */
final class WorkersJson {

    private static final int MAX_THREADS = 100;
    private static final int MAX_FRAMES = 100;

    private WorkersJson() {}

    static Json of(List<WorkerSnapshot> workers) {
        List<WorkerSnapshot> longest = workers.stream()
                .sorted(comparing(WorkerSnapshot::runningFor, nullsLast(reverseOrder())))
                .limit(MAX_THREADS)
                .toList();
        return new Json()
                .put("total", workers.size())
                .put("omitted", workers.size() - longest.size())
                .put(
                        "threads",
                        WorkerStack.of(longest).stream()
                                .map(WorkersJson::worker)
                                .toList());
    }

    private static Json worker(WorkerStack stack) {
        WorkerSnapshot worker = stack.worker();
        Duration runningFor = worker.runningFor();
        int frames = Math.min(stack.frames().size(), MAX_FRAMES);
        return new Json()
                .put("name", worker.thread().getName())
                .put("state", stack.state())
                .put("runningSeconds", runningFor == null ? null : PoolJson.seconds(runningFor))
                .put("task", worker.taskName())
                .put("tenant", worker.tenant())
                .putAll(StackJson.of(stack.frames().subList(0, frames)))
                .put("omittedFrames", stack.frames().size() - frames);
    }
}
