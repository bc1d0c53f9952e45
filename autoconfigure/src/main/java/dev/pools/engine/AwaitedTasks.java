package dev.pools.engine;

import dev.pools.AwaitedTask;
import dev.pools.engine.task.Job;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.IdentityHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.FutureTask;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Finds the tasks for which a pool's workers wait. A thread in {@code get} is parked on the future itself, which settles
 * it. One in a {@link CompletableFuture}'s {@code join}, or in a completion service's {@code take}, is parked on an object
 * that does not tell its future. It is taken to wait for the unfinished tasks that its own task has submitted, and on
 * whose futures something depends.
 */
final class AwaitedTasks {

    /** A worker that is parked in a task. */
    private record Parked(Thread thread, long since) {}

    private final IdentityHashMap<Object, List<Thread>> byFuture = new IdentityHashMap<>();
    private final Map<Thread, Parked> byThread = new HashMap<>();
    private final Map<Thread, Boolean> joining = new HashMap<>();
    private final Set<AwaitedTask> found = new LinkedHashSet<>();

    /** Finds the parked ones among these workers. */
    AwaitedTasks(WorkerSet waiters) {
        for (Worker worker : waiters.list()) {
            Worker.Running task = worker.running();
            Thread thread = worker.thread();
            Object blocker = task == null || thread == null ? null : LockSupport.getBlocker(thread);
            if (task == null || thread == null || blocker == null) {
                continue;
            }
            if (blocker instanceof FutureTask) {
                byFuture.computeIfAbsent(blocker, _ -> new ArrayList<>()).add(thread);
            } else {
                byThread.put(thread, new Parked(thread, task.startedAt()));
            }
        }
    }

    /** Looks for their tasks in one pool. */
    void search(String pool, Backlog backlog, WorkerSet workers) {
        if (byFuture.isEmpty() && byThread.isEmpty()) {
            return;
        }
        List<Job> queued = new ArrayList<>();
        backlog.search.forEach(job -> {
            // One that is not yet due waits for its time, and not for a worker.
            boolean due = job.queuedAt - System.nanoTime() <= 0;
            if (job.future != null
                    && due
                    && (byFuture.containsKey(job.future.blocker()) || byThread.containsKey(job.submitter))) {
                queued.add(job);
            }
        });
        queued.forEach(job -> match(job, pool, null));
        for (Worker worker : workers.list()) {
            Worker.Running task = worker.running();
            if (task != null) {
                match(task.job(), pool, worker.thread());
            }
        }
    }

    private void match(Job job, String pool, @Nullable Thread runner) {
        if (job.future == null || job.future.hasEnded()) {
            return;
        }
        for (Thread waiter : byFuture.getOrDefault(job.future.blocker(), List.of())) {
            found.add(new AwaitedTask(waiter, pool, job.name.name(), runner));
        }
        Parked parent = byThread.get(job.submitter);
        if (parent != null
                && job.queuedAt - parent.since() >= 0
                && job.future.hasDependents()
                && joining.computeIfAbsent(parent.thread(), AwaitedTasks::isJoining)) {
            found.add(new AwaitedTask(parent.thread(), pool, job.name.name(), runner));
        }
    }

    /** The JDK's own clients, such as that for HTTP, wait in a future too, but for another system. */
    private static boolean isJoining(Thread thread) {
        boolean inFuture = false;
        for (StackTraceElement frame : thread.getStackTrace()) {
            String type = frame.getClassName();
            if (type.equals(CompletableFuture.class.getName())
                    || type.equals(ExecutorCompletionService.class.getName())) {
                inFuture = true;
            } else if (inFuture) {
                return !type.startsWith("jdk.");
            }
        }
        return false;
    }

    List<AwaitedTask> list() {
        return List.copyOf(found);
    }
}
