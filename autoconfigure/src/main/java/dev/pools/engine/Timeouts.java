package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.FailureLogging;
import dev.pools.Outcome;
import dev.pools.engine.queue.NodeList;
import dev.pools.engine.queue.Picker;
import dev.pools.engine.task.Job;
import java.util.concurrent.TimeoutException;

/**
 * Ends the jobs that have waited or run for too long, on the timer's thread. There is no timer for each job: a job only
 * makes sure that the pool's alarm rings no later than its own time, and each ring finds the next.
 */
final class Timeouts {

    private static final long MIN_SLEEP_NANOS = MILLISECONDS.toNanos(1);

    /** A scan holds up the workers, so it gets at most a twentieth of the time. */
    private static final int SLEEP_PER_SCAN = 20;

    /** Past this, overdue jobs with callbacks stay in the queue, which is bounded, until those have caught up. */
    private static final int MAX_UNFINISHED = 10_000;

    private final PoolState state;
    private final Backlog backlog;
    private final WorkerSet workers;
    private final Removals removals;
    private final Outcomes outcomes;
    private final Messages messages;
    private final PoolTimer.Alarm expiry;
    private final PoolTimer.Alarm overrun;

    Timeouts(
            PoolState state,
            Backlog backlog,
            WorkerSet workers,
            Removals removals,
            Outcomes outcomes,
            Messages messages,
            PoolTimer.Alarm expiry,
            PoolTimer.Alarm overrun) {
        this.state = state;
        this.backlog = backlog;
        this.workers = workers;
        this.removals = removals;
        this.outcomes = outcomes;
        this.messages = messages;
        this.expiry = expiry;
        this.overrun = overrun;
        expiry.setDuty(this::expireWaiting);
        overrun.setDuty(this::interruptOverdue);
    }

    /** Applies new limits to the jobs that wait and run already. */
    void settingsChanged() {
        EffectiveSettings settings = state.settings;
        if (Math.min(settings.queueTimeoutNanos(), settings.deadlineNanos()) != EffectiveSettings.NEVER) {
            expiry.ringNow();
        }
        if (settings.runTimeoutNanos() != EffectiveSettings.NEVER) {
            // A task that is starting under the old settings sets no alarm, and may be missed by a ring at once.
            overrun.ringBy(System.nanoTime() + MIN_SLEEP_NANOS);
        }
    }

    private void expireWaiting() {
        Overdue overdue = new Overdue();
        NodeList<Job> expired = new NodeList<>();
        long scanNanos;
        try {
            backlog.search.scanWaiting(overdue, expired);
            scanNanos = System.nanoTime() - overdue.now;
        } finally {
            removals.countAndFinishAll(expired, Outcome.EXPIRED);
        }
        if (overdue.untilNext != EffectiveSettings.NEVER) {
            expiry.ringBy(
                    overdue.now + Math.max(overdue.untilNext, Math.max(MIN_SLEEP_NANOS, scanNanos * SLEEP_PER_SCAN)));
        }
    }

    /** Takes the jobs that have waited too long, and finds when the next will have. */
    private final class Overdue implements Picker<Job> {
        final long now = System.nanoTime();
        long untilNext = EffectiveSettings.NEVER;

        private final EffectiveSettings settings = state.settings;
        private int callbacksLeft = MAX_UNFINISHED - outcomes.unfinished();

        /** Only keys and deadlines make a job overdue before one that is ahead of it. */
        private final boolean inOrder = !backlog.hasKeys() && !backlog.isSorting();

        @Override
        public boolean takes(Job job) {
            long longest = settings.longestWait(job);
            if (longest == EffectiveSettings.NEVER || !job.canDrop()) {
                return false;
            }
            long left = longest - (now - job.queuedAt);
            if (left <= 0 && (job.future == null || !job.future.hasCallbacks() || callbacksLeft-- > 0)) {
                return true;
            }
            untilNext = Math.min(untilNext, left);
            return false;
        }

        @Override
        public boolean stopsAt(Job job) {
            return inOrder && untilNext > 0 && untilNext != EffectiveSettings.NEVER;
        }
    }

    private void interruptOverdue() {
        long limit = state.settings.runTimeoutNanos();
        if (limit == EffectiveSettings.NEVER) {
            return;
        }
        long now = System.nanoTime();
        for (Worker worker : workers.list()) {
            Worker.Running task = worker.running();
            if (task == null || task.state() == Worker.TIMED_OUT || task.state() == Worker.ABANDONED) {
                continue;
            }
            if (now - task.startedAt() >= limit) {
                timeOut(worker, task, limit);
            } else {
                overrun.ringBy(task.startedAt() + limit);
            }
        }
    }

    private void timeOut(Worker worker, Worker.Running task, long limit) {
        Job job = task.job();
        TimeoutException cause = messages.overrun(job, limit, requireNonNull(worker.thread()));
        // A periodic task that survives the interrupt goes on to its next run, and another's future is left to its
        // task.
        boolean failsFuture = job.future != null && job.future.canFail() && !job.isPeriodic();
        FailureLogging logging = failsFuture ? state.settings.logFailures() : FailureLogging.NONE;
        Outcomes.Report report = outcomes.new Report(job, cause, logging, !failsFuture);
        if (outcomes.interrupt(worker, task, Worker.TIMED_OUT, cause, failsFuture)) {
            report.start();
        }
    }
}
