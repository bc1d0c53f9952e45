package dev.pools.engine;

import dev.pools.FailureLogging;
import dev.pools.Outcome;
import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.stats.Failures;
import dev.pools.engine.task.Job;
import dev.pools.engine.task.ScheduledTask;
import dev.pools.engine.task.TaskFuture;
import java.lang.invoke.VarHandle;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Takes a job through its time on a worker: starts it unless it is too late, times it, counts its outcome, and lets the
 * next job of its key or its next run follow. Once a job has started, every step is completed, if need be after waiting
 * for memory.
 */
final class TaskRunner {

    /** For how long a worker stays with one key's tasks before the other ready tasks get their turn. */
    private static final long SAME_KEY_NANOS = 50_000;

    private final PoolState state;
    private final Backlog backlog;
    private final Outcomes outcomes;
    private final PoolTimer.Alarm overrun;

    /** The alarm is set to ring when a task may have passed {@code run-timeout}. */
    TaskRunner(PoolState state, Backlog backlog, Outcomes outcomes, PoolTimer.Alarm overrun) {
        this.state = state;
        this.backlog = backlog;
        this.outcomes = outcomes;
        this.overrun = overrun;
    }

    /** Runs a job on the calling thread. Under a backlog one task's end is the next one's start, which saves a clock read. */
    void run(Worker worker, Job job) {
        EffectiveSettings settings = state.settings;
        boolean limited = settings.runTimeoutNanos() != EffectiveSettings.NEVER;
        boolean paused = state.paused && awaitResume(worker);
        TaskClock clock = worker.clock;
        if (job.polledSlowly || limited || paused) {
            clock.restart();
        }
        boolean exact = settings.needsExactTime(job) || job.options.tenant() != null;
        long now = clock.last(exact ? TaskClock.EXACT : job.name.index());
        long waited = Math.max(0, now - job.queuedAt);
        if (exact && waited > settings.longestWait(job) && job.canDrop()) {
            skip(job, Outcome.EXPIRED, clock);
            return;
        }
        if (job.future != null && job.future.skipsTaskOnceEnded() && job.future.hasEnded()) {
            skip(job, Outcome.CANCELLED, clock);
            return;
        }

        long start = job.queuedAt + waited;
        worker.counters.recordWait(job.name, waited);
        Thread.interrupted();
        worker.begin(job, start);
        if (limited) {
            // The timer must see the task if this thread sees the alarm still set.
            VarHandle.fullFence();
            overrun.ringBy(start + settings.runTimeoutNanos());
        }
        if (state.stopping) {
            Thread.currentThread().interrupt();
        }
        Throwable thrown = null;
        try {
            job.start();
        } catch (Throwable failure) {
            thrown = failure;
        }
        int ending = worker.end();
        long end = clock.next();
        long ran = Math.max(0, end - start);

        if (thrown == null
                && ending == Worker.RUNNING
                && worker.reportedFailure == null
                && job.future == null
                && job.options.tenant() == null
                && !job.probe
                && !job.isTracked()) {
            worker.counters.recordRun(job.name, ran, Outcome.SUCCEEDED);
            return;
        }
        while (true) {
            try {
                boolean slow = job.outcome == null && recordOutcome(worker, job, thrown, ending, waited, ran);
                slow |= backlog.ended(job, Math.max(1, ran), end);
                moveOn(worker, job, ran);
                if (slow) {
                    clock.restart();
                }
                return;
            } catch (OutOfMemoryError _) {
                worker.occupied = true;
                Outcomes.awaitMemory();
                worker.occupied = false;
            }
        }
    }

    private boolean awaitResume(Worker worker) {
        worker.occupied = true;
        while (state.paused) {
            Thread.interrupted();
            LockSupport.park(this);
        }
        worker.occupied = false;
        return true;
    }

    private void skip(Job job, Outcome outcome, TaskClock clock) {
        outcomes.countNotRun(job, outcome);
        backlog.ended(job, 0, System.nanoTime());
        backlog.passTurn(job, false);
        backlog.releasePlace(job);
        if (outcome == Outcome.EXPIRED) {
            outcomes.finishSoon(job);
        }
        clock.restart();
    }

    /** Counts a job that ran, and returns whether it failed, since reporting that may have taken a while. */
    private boolean recordOutcome(
            Worker worker, Job job, @Nullable Throwable thrown, int ending, long waited, long ran) {
        TaskFuture future = job.future;
        if (thrown != null) {
            outcomes.finish(job, thrown);
        }
        Throwable carried = future == null ? null : future.failure();
        Throwable failure = thrown != null ? thrown : carried != null ? carried : worker.reportedFailure;
        // A future that had its result before the time-out struck keeps it.
        boolean timedOut = ending == Worker.TIMED_OUT && (future == null || !future.hasEnded());
        Outcome outcome = thrown == null && future != null && future.wasCancelled()
                ? Outcome.CANCELLED
                : failure != null || timedOut ? Outcome.FAILED : Outcome.SUCCEEDED;

        // Nothing from here on can throw.
        boolean abandoned = ending == Worker.ABANDONED;
        worker.reportedFailure = null;
        if (outcome == Outcome.FAILED && ending == Worker.RUNNING && failure != null) {
            worker.occupied = true;
            report(job, failure, thrown != null, carried != null);
            worker.occupied = false;
        }
        worker.counters.recordRun(job.name, ran, abandoned ? null : outcome);
        outcomes.record(job, abandoned ? Outcome.ABANDONED : outcome, waited, ran);
        if (backlog.isSorting()) {
            job.name.estimate().record(job.options.tenant(), ran, state.settings.deadlineOf(job));
        }
        if (job.isPeriodic() && carried != null && !abandoned) {
            outcomes.failures.logLastRun(job.name.name(), carried);
        }
        return outcome == Outcome.FAILED;
    }

    /** A failure that was reported from inside the task has been logged by whoever caught it. */
    @SuppressWarnings("ReferenceEquality")
    private void report(Job job, Throwable failure, boolean thrown, boolean carried) {
        boolean ownLine = thrown || !carried || job.isPeriodic();
        outcomes.failures.record(
                job.name.name(),
                job.options.tenant(),
                failure,
                ownLine ? FailureLogging.NONE : state.settings.logFailures());
        if (!thrown) {
            return;
        }
        outcomes.failures.log(Failures.Source.TASK, job.name.name(), failure);
        Thread thread = Thread.currentThread();
        // A thread's own group would print every failure again, with no limit.
        Thread.UncaughtExceptionHandler handler = thread.getUncaughtExceptionHandler();
        if (handler == thread.getThreadGroup()) {
            handler = Thread.getDefaultUncaughtExceptionHandler();
        }
        try {
            if (handler != null) {
                handler.uncaughtException(thread, failure);
            }
        } catch (Throwable handlerFailure) {
            outcomes.failures.log(Failures.Source.EXCEPTION_HANDLER, null, handlerFailure);
        }
    }

    /** Gives up what the job held. If this throws, it can be called again. */
    private void moveOn(Worker worker, Job job, long ran) {
        if (KeyedTasks.hasTurn(job)) {
            worker.sameKeyNanos += ran;
            Job next = backlog.passTurn(job, worker.sameKeyNanos < SAME_KEY_NANOS && !worker.detached);
            if (next == null) {
                worker.sameKeyNanos = 0;
            } else {
                worker.hand(next);
            }
        }
        ScheduledTask<?> task = job.schedule();
        if (task == null || !task.isPeriodic()) {
            backlog.releasePlace(job);
        } else if (task.isDone() || !state.repeating) {
            backlog.releasePlace(job);
            task.finish(null);
        } else {
            repeat(job, task);
        }
    }

    private void repeat(Job job, ScheduledTask<?> task) {
        long lastDueAt = job.queuedAt;
        Outcome counted = job.outcome;
        job.outcome = null;
        try {
            backlog.addDelayed(job, task.advanceFrom(lastDueAt));
        } catch (OutOfMemoryError e) {
            job.queuedAt = lastDueAt;
            job.outcome = counted;
            throw e;
        }
        backlog.watchForDue();
        // A cancellation or a shutdown may have looked for the job while it was in no queue.
        if ((task.isDone() || !state.repeating) && backlog.remove(job)) {
            outcomes.countNotRun(job, Outcome.CANCELLED);
            outcomes.finishNow(job, null);
        }
    }
}
