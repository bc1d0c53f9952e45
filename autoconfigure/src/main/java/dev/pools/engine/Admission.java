package dev.pools.engine;

import dev.pools.PoolType;
import dev.pools.RejectionPolicy;
import dev.pools.engine.queue.Forecast;
import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.queue.SortedQueue.Start;
import dev.pools.engine.stats.Failures;
import dev.pools.engine.task.Job;
import dev.pools.engine.task.ScheduledTask;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskRejectedException;

/** The one decision on where a new job goes: to an idle worker, a new thread or the backlog, or nowhere. */
final class Admission {

    /** At most this part of the threads may be probing one name that is too slow for its deadline. */
    private static final int THREADS_PER_PROBE = 4;

    private final PoolState state;
    private final WorkerSet set;
    private final Workers workers;
    private final Backlog backlog;
    private final Removals removals;
    private final Messages messages;
    private final Failures failures;
    private final BusyCheck busyCheck;
    private final TaskClock clock;

    Admission(
            PoolState state,
            WorkerSet set,
            Workers workers,
            Backlog backlog,
            Removals removals,
            Messages messages,
            Failures failures) {
        this.state = state;
        this.set = set;
        this.workers = workers;
        this.backlog = backlog;
        this.removals = removals;
        this.messages = messages;
        this.failures = failures;
        this.clock = new TaskClock(state.ticker);
        this.busyCheck = new BusyCheck(set);
    }

    /**
     * Admits a job and returns null, or returns why not. If this throws, the job is not in the pool.
     *
     * @param mayGrow whether a full queue may lead to a thread beyond the core
     * @throws TaskRejectedException if the pool has stopped, or can start no thread
     */
    @Nullable
    Refusal admit(Job job, boolean mayGrow) {
        job.queuedAt = state.settings.needsExactTime(job) ? System.nanoTime() : clock.next();
        Refusal refusal = attempt(job, mayGrow, true);
        if (refusal == Refusal.FULL
                && state.settings.policy() != RejectionPolicy.BLOCK
                && !hasItsShare(job)
                && busyCheck.retry(() -> attempt(job, mayGrow, false) == null)) {
            return null;
        }
        return refusal;
    }

    /** Returns whether it is the job's own key or group that has no room, which a free worker would not change. */
    private boolean hasItsShare(Job job) {
        return backlog.hasLine(job)
                || (backlog.isSorting() && backlog.size() + set.count() < state.settings.capacity());
    }

    /** Tries a job again that was refused. Its wait starts anew, unless it has a deadline to keep. */
    boolean readmit(Job job, boolean mayGrow) {
        backlog.awaitPolls();
        if (state.settings.deadlineOf(job) == EffectiveSettings.NEVER) {
            job.queuedAt = System.nanoTime();
        }
        return attempt(job, mayGrow, false) == null;
    }

    private @Nullable Refusal attempt(Job job, boolean mayGrow, boolean isNew) {
        checkOpen();
        EffectiveSettings settings = state.settings;
        if (settings.type() == PoolType.SCHEDULED) {
            ScheduledTask<?> schedule = job.schedule();
            if (schedule != null) {
                return schedule(job, schedule);
            }
            if (backlog.releaseDue(job.queuedAt)) {
                workers.serveBacklog();
            }
        }
        return job.options.key() == null ? place(job, settings, mayGrow, isNew) : order(job, settings, isNew);
    }

    private @Nullable Refusal place(Job job, EffectiveSettings settings, boolean mayGrow, boolean isNew) {
        Refusal late = checkDeadline(job, settings, isNew);
        if (late == Refusal.TOO_SLOW) {
            return late;
        }
        Throwable noThread = null;
        if (late == null && mayGrow && set.count() < (settings.threadsFirst() ? settings.max() : settings.core())) {
            try {
                if (settings.threadsFirst()
                        ? handOff(job) || start(job, settings.max(), Start.IN_ORDER)
                        : start(job, settings.core(), Start.IN_ORDER)) {
                    return null;
                }
            } catch (Throwable failure) {
                noThread = failure;
            }
        }
        if (late == null && enqueue(job, settings)) {
            return null;
        }
        try {
            if (mayGrow && grow(job, settings)) {
                return null;
            }
        } catch (Throwable failure) {
            noThread = failure;
        }
        if (noThread != null) {
            throw noThread(noThread);
        }
        // A pool that has just stopped must not be taken for a full one.
        checkOpen();
        return late == null ? Refusal.FULL : late;
    }

    private boolean enqueue(Job job, EffectiveSettings settings) {
        // A burst can fill the queue faster than workers wake, and that is no reason to refuse a task.
        do {
            if (backlog.offer(job, settings)) {
                confirmOpen(job);
                confirmServed(job, workers.serveOffer(settings));
                return true;
            }
        } while (workers.idle.handOffNext());
        return handOff(job);
    }

    private boolean handOff(Job job) {
        if (workers.idle.isEmpty() || !backlog.tryStart(job, Start.IN_ORDER)) {
            return false;
        }
        boolean handed = workers.idle.handOff(job);
        if (!handed) {
            undoStart(job);
        }
        return handed;
    }

    /** Starts a thread for a job that the queue does not take. As in the JDK, it overtakes those that wait. */
    private boolean grow(Job job, EffectiveSettings settings) {
        if (settings.threadsForQueue() == settings.max()) {
            return start(job, settings.max(), Start.IN_ORDER);
        }
        while (!start(job, settings.max(), Start.WITHIN_SHARE)) {
            // A group's share is one of the threads that there are, so it takes more of those to give it another.
            if (!settings.sorted() || state.isShutdown() || !workers.start(null, settings.max())) {
                return false;
            }
            backlog.updateShares(System.nanoTime());
            workers.idle.signalIfReady();
        }
        return true;
    }

    private boolean start(Job job, int limit, Start rule) {
        // A single pool's thread may have retired just as a job was queued, which this one must not overtake.
        if (set.count() >= limit
                || (state.settings.type() == PoolType.SINGLE && backlog.hasReady())
                || !backlog.tryStart(job, rule)) {
            return false;
        }
        boolean started = false;
        try {
            started = workers.start(job, limit);
            return started;
        } catch (Throwable failure) {
            failures.log(Failures.Source.THREAD_START, null, failure);
            throw failure;
        } finally {
            if (!started) {
                undoStart(job);
            }
        }
    }

    /** While the job counted towards its group's share, a worker may have passed over another of that group. */
    private void undoStart(Job job) {
        if (backlog.isSorting() || job.isTracked()) {
            backlog.ended(job, 0, job.queuedAt);
            workers.idle.signalIfReady();
        }
    }

    private @Nullable Refusal checkDeadline(Job job, EffectiveSettings settings, boolean isNew) {
        long deadline = settings.deadlineOf(job);
        if (deadline == EffectiveSettings.NEVER) {
            return null;
        }
        long now = isNew ? job.queuedAt : System.nanoTime();
        if (now - job.queuedAt >= deadline) {
            return Refusal.TOO_SLOW;
        }
        long expected = job.expectedNanos();
        if (expected > deadline && !job.probe) {
            job.probe = job.name.estimate().tryProbe(now, deadline, Math.max(1, settings.max() / THREADS_PER_PROBE));
            if (!job.probe) {
                return Refusal.TOO_SLOW;
            }
        }
        Forecast forecast = backlog.forecast(job, job.probe ? deadline + expected : deadline, isNew, now);
        if (forecast == Forecast.IN_TIME) {
            return null;
        }
        return forecast == Forecast.TOO_LATE ? Refusal.TOO_LATE : Refusal.OVERLOADED;
    }

    private @Nullable Refusal order(Job job, EffectiveSettings settings, boolean isNew) {
        long deadline = settings.deadlineOf(job);
        // Besides those in the line, the one that has the turn and the job itself must end in time.
        long longest =
                deadline == EffectiveSettings.NEVER ? Long.MAX_VALUE : deadline / Math.max(1, job.expectedNanos()) - 1;
        KeyedTasks.Entered entered = backlog.enterLine(job, settings.capacityForOrdered(), longest);
        if (entered == KeyedTasks.Entered.IN_LINE) {
            confirmOpen(job);
            return null;
        }
        if (entered != KeyedTasks.Entered.WITH_TURN) {
            return entered == KeyedTasks.Entered.NO_ROOM ? Refusal.FULL : Refusal.TOO_LATE;
        }
        Refusal refusal = Refusal.FULL;
        try {
            refusal = place(job, settings, true, isNew);
            return refusal;
        } finally {
            if (refusal != null) {
                backlog.returnTurn(job);
                workers.serveBacklog();
            }
        }
    }

    private @Nullable Refusal schedule(Job job, ScheduledTask<?> task) {
        Worker caller = workers.current();
        Job parent = caller != null && caller.pool == state ? caller.ownJob() : null;
        ScheduledTask<?> parentTask = parent == null ? null : parent.schedule();
        if (parentTask != null) {
            if (state.gate() != PoolState.Gate.OPEN) {
                // Tasks that schedule each other would keep a drain going until its deadline.
                throw messages.stopped();
            }
            task.setParent(parentTask);
        }
        // A trigger's next run inherits the place of the run that schedules it, so that a full queue cannot end it.
        if (parent != null && parent.keepsPlace && !parent.isPeriodic() && job.isRecurring()) {
            parent.keepsPlace = false;
        } else if (!backlog.reserve()) {
            return Refusal.FULL;
        }
        job.keepsPlace = job.isRecurring();
        try {
            backlog.addDelayed(job, task.dueAt());
        } catch (OutOfMemoryError e) {
            backlog.release();
            throw e;
        }
        confirmOpen(job);
        backlog.releaseDue(System.nanoTime());
        backlog.watchForDue();
        confirmServed(job, workers.serveSchedule());
        if (task.isDone() || (task.repeats() && !state.repeating)) {
            removals.withdraw(job);
        }
        return null;
    }

    /** The pool may have stopped, and its last worker left, while the job was being queued. */
    private void confirmOpen(Job job) {
        if (state.isShutdown() && backlog.remove(job)) {
            throw messages.stopped();
        }
    }

    /** A pool that cannot grow keeps a job for the workers that it has. */
    private void confirmServed(Job job, @Nullable Throwable noThread) {
        if (noThread != null && set.count() == 0 && backlog.remove(job)) {
            throw noThread(noThread);
        }
    }

    private TaskRejectedException noThread(Throwable cause) {
        return messages.rejection("could not start a thread for the task", cause);
    }

    private void checkOpen() {
        PoolState.Gate gate = state.gate();
        if (gate != PoolState.Gate.OPEN && (gate == PoolState.Gate.CLOSED || workers.current() == null)) {
            throw messages.stopped();
        }
    }
}
