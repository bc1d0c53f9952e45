package dev.pools.engine;

import static dev.pools.Setting.AWAIT_TERMINATION;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.Outcome;
import dev.pools.Pool;
import dev.pools.engine.queue.NodeList;
import dev.pools.engine.queue.Picker;
import dev.pools.engine.task.Job;
import dev.pools.engine.task.TaskFuture;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.StringJoiner;
import java.util.concurrent.Executor;
import java.util.concurrent.locks.LockSupport;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** The ways in which one pool stops: {@code shutdown}, {@code shutdownNow}, and its part in a {@link Drain}. */
final class PoolShutdown {

    private static final Log log = LogFactory.getLog(Pool.class);

    private final PoolState state;
    private final WorkerSet set;
    private final Workers workers;
    private final Backlog backlog;
    private final Removals removals;
    private final Outcomes outcomes;
    private final Messages messages;

    /** What {@code setExecuteExistingDelayedTasksAfterShutdownPolicy} was given. */
    volatile boolean runsDelayedTasks = true;

    private volatile boolean abandoned;
    private int abandonedRunning;
    private int abandonedQueued;
    private int unreachable;

    PoolShutdown(
            PoolState state,
            WorkerSet set,
            Workers workers,
            Backlog backlog,
            Removals removals,
            Outcomes outcomes,
            Messages messages) {
        this.state = state;
        this.set = set;
        this.workers = workers;
        this.backlog = backlog;
        this.removals = removals;
        this.outcomes = outcomes;
        this.messages = messages;
    }

    void setGate(PoolState.Gate gate) {
        state.setGate(gate);
        backlog.blocked.signalAll();
    }

    void setPaused(boolean paused) {
        synchronized (state) {
            state.paused = paused && !state.isShutdown();
        }
        set.unparkIdle();
    }

    /** Code that once made its own executor often still shuts it down, and the tasks that then fail should say where. */
    void noteCaller() {
        if (state.isShutdown()) {
            return;
        }
        try {
            state.shutDownBy = StackWalker.getInstance(StackWalker.Option.RETAIN_CLASS_REFERENCE)
                    .walk(frames -> frames.skip(1)
                            .filter(frame -> !Executor.class.isAssignableFrom(frame.getDeclaringClass())
                                    && frame.getDeclaringClass().getClassLoader() != null)
                            .findFirst())
                    .map(frame -> frame.toStackTraceElement().toString())
                    .orElse(null);
        } catch (OutOfMemoryError | LinkageError | SecurityException _) {
            // The shutdown matters more than who asked for it.
        }
    }

    void shutdown() {
        setGate(PoolState.Gate.CLOSED);
        setPaused(false);
        workers.terminateIfDone();
    }

    /** Also fails the futures of the tasks that it returns, since most callers ignore them. They can still be run. */
    List<Runnable> shutdownNow() {
        NodeList<Job> queued = stop();
        for (Worker worker : set.list()) {
            Thread thread = worker.thread();
            if (thread != null) {
                thread.interrupt();
            }
        }
        List<Runnable> tasks = new ArrayList<>();
        List<TaskFuture> failing = new ArrayList<>();
        try {
            for (Job job = queued.first(), next; job != null; job = next) {
                next = queued.after(job);
                tasks.add(job.future == null ? job.task : job.future.keepRunnable(job.task));
                if (job.future != null && job.future.canFail()) {
                    failing.add(job.future);
                } else {
                    // Another's future can only be cancelled, which would keep its task from running.
                    queued.remove(job);
                    removals.countNotRun(job, Outcome.ABANDONED);
                }
            }
        } finally {
            removals.countAndFinishAll(queued, Outcome.ABANDONED);
        }
        awaitFailed(failing);
        return tasks;
    }

    /** Futures with callbacks fail on other threads, since one's callback may wait for the next. */
    private static void awaitFailed(List<TaskFuture> futures) {
        long start = System.nanoTime();
        for (TaskFuture future : futures) {
            while (!future.hasEnded() && System.nanoTime() - start < SECONDS.toNanos(1)) {
                LockSupport.parkNanos(100_000);
            }
        }
    }

    /** Takes out every job, for which the caller must account. A job that a worker has just taken starts interrupted. */
    private NodeList<Job> stop() {
        NodeList<Job> queued = new NodeList<>();
        Picker<Job> all = _ -> true;
        state.repeating = false;
        setGate(PoolState.Gate.CLOSED);
        backlog.search.scan(all, queued);
        state.stopping = true;
        shutdown();
        return queued;
    }

    /** Cancels the tasks that repeat. One that is running finishes that run. */
    void endRepetition() {
        state.repeating = false;
        removals.cancelAll(job -> job.schedule() != null && job.schedule().repeats());
    }

    /** Cancels the tasks that run once and are not yet due. */
    void cancelDelayed() {
        long now = System.nanoTime();
        removals.cancelAll(job -> job.schedule() != null && !job.isPeriodic() && job.queuedAt - now > 0);
    }

    /** Has another worker take the place of one whose task waits for the drain, and so cannot be waited for. */
    void detach(Worker worker) {
        Worker.Running task = worker.pool == state ? worker.running() : null;
        if (task != null) {
            set.detach(worker);
            worker.whileHeld(task, removals::giveUp);
            workers.serveBacklog();
        }
    }

    /** A task that has called {@code System.exit} waits for the shutdown hooks, one of which is the drain. */
    void detachExitingWorkers() {
        for (Worker worker : set.list()) {
            Thread thread = worker.thread();
            if (thread != null
                    && worker.isActive()
                    && (thread.getState() == Thread.State.WAITING || thread.getState() == Thread.State.BLOCKED)
                    && Stream.of(thread.getStackTrace())
                            .anyMatch(frame -> frame.getClassName().equals("java.lang.Shutdown"))) {
                detach(worker);
            }
        }
    }

    /**
     * Returns a negative number if the pool has work to finish by this time. Otherwise returns one that is the same for two
     * calls only if nothing happened between them.
     */
    long activityIfIdle(long until) {
        Job delayed = backlog.nextDelayed();
        // In the order in which a job moves, so that it cannot slip past.
        if ((delayed != null && delayed.queuedAt - until <= 0) || backlog.readyCount() > 0 || backlog.hasReady()) {
            return -1;
        }
        long activity = set.changes();
        for (Worker worker : set.list()) {
            if (!worker.isIdle() && !worker.detached) {
                return -1;
            }
            activity += worker.activity();
        }
        return outcomes.unfinished() > 0 ? -1 : activity & Long.MAX_VALUE;
    }

    /** Returns whether no task is running in a paused pool, other than the caller's, and none is about to. */
    boolean isQuiet() {
        return set.list().stream().noneMatch(worker -> worker.thread() != Thread.currentThread() && mayRunTask(worker));
    }

    /** A worker that is between two tasks may have looked for a pause just before it began. */
    private static boolean mayRunTask(Worker worker) {
        return worker.thread() != null && !worker.isIdle() && !worker.occupied;
    }

    /** Says what a drain is waiting for. */
    String describeWork() {
        StringJoiner running = new StringJoiner(", ", " (", ")").setEmptyValue("");
        Map<String, Integer> byName = messages.runningByName();
        byName.entrySet().stream()
                .sorted(Map.Entry.<String, Integer>comparingByValue().reversed())
                .limit(5)
                .forEach(name -> running.add(name.getValue() + " × " + name.getKey()));
        return "pool '" + state.settings.pool() + "' has "
                + byName.values().stream().mapToInt(Integer::intValue).sum() + " running" + running + " and "
                + backlog.size() + " queued";
    }

    /** Stops the pool, interrupts its tasks and fails their futures. */
    void abandon() {
        abandoned = true;
        cancelDelayed();
        NodeList<Job> queued = stop();
        for (Job job = queued.first(); job != null; job = queued.after(job)) {
            unreachable += job.future == null || job.future.canFinish() ? 0 : 1;
        }
        abandonRunning();
        abandonedQueued += removals.countAndFinishAll(queued, Outcome.ABANDONED);
    }

    private void abandonRunning() {
        for (Worker worker : set.list()) {
            Worker.Running task = worker.detached ? null : worker.running();
            if (task != null
                    && outcomes.interrupt(
                            worker, task, Worker.ABANDONED, messages.abandonment(), task.job().future != null)) {
                task.job().name.count(Outcome.ABANDONED);
                abandonedRunning++;
            }
        }
    }

    boolean isAbandoned() {
        return abandoned;
    }

    /** Returns whether the interrupted tasks, and the callbacks of the failed futures, have ended. */
    boolean hasCleanedUp() {
        return set.count() == 0 && outcomes.unfinished() == 0;
    }

    void reportLosses(String why) {
        // A worker that was between two tasks the first time has started one since.
        abandonRunning();
        int lost = abandonedRunning + abandonedQueued;
        if (lost > 0) {
            log.warn("Pool '" + state.settings.pool() + "' abandoned " + lost + (lost == 1 ? " task" : " tasks")
                    + " at shutdown: " + abandonedRunning + " running and " + abandonedQueued + " queued. "
                    + (awaitsTermination() ? why : state.settings.key(AWAIT_TERMINATION) + " is false")
                    + (unreachable > 0 ? ". " + unreachable + " have a future that the pool cannot reach" : ""));
        }
    }

    boolean awaitsTermination() {
        return state.settings.all().get(AWAIT_TERMINATION);
    }

    boolean isTerminated() {
        return set.isTerminated();
    }
}
