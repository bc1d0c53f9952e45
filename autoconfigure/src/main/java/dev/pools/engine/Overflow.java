package dev.pools.engine;

import static dev.pools.Setting.BLOCK_TIMEOUT;

import dev.pools.Outcome;
import dev.pools.RejectionPolicy;
import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.stats.Failures;
import dev.pools.engine.task.Job;
import java.util.function.BooleanSupplier;

/** What a pool does with a job that it has refused. Each path counts the job once, or gets it admitted. */
final class Overflow {

    /** Others may take the room that an eviction makes; after this many, the new job goes instead. */
    private static final int MAX_EVICTIONS = 4;

    private final PoolState state;
    private final Admission admission;
    private final Backlog backlog;
    private final Workers workers;
    private final Removals removals;
    private final Messages messages;
    private final Failures failures;

    Overflow(
            PoolState state,
            Admission admission,
            Backlog backlog,
            Workers workers,
            Removals removals,
            Messages messages,
            Failures failures) {
        this.state = state;
        this.admission = admission;
        this.backlog = backlog;
        this.workers = workers;
        this.removals = removals;
        this.messages = messages;
        this.failures = failures;
    }

    /** Applies the rejection policy. If this throws and the job has no outcome, the caller counts it as rejected. */
    void apply(Job job, Refusal refusal) {
        RejectionPolicy policy = state.settings.policy();
        if (policy == RejectionPolicy.CALLER_RUNS) {
            runInCaller(job, refusal);
        } else if (policy == RejectionPolicy.BLOCK) {
            block(job, refusal, () -> admission.readmit(job, true));
        } else if (policy == RejectionPolicy.ABORT) {
            throw messages.refusal("", job, refusal);
        } else if (policy == RejectionPolicy.DISCARD || !evictFor(job, refusal)) {
            discard(job, refusal);
        }
    }

    private void runInCaller(Job job, Refusal refusal) {
        if (job.schedule() != null || System.nanoTime() - job.queuedAt >= state.settings.deadlineOf(job)) {
            throw messages.refusal("", job, refusal);
        }
        // The caller may run an ordered job only when it is that job's turn. Until then it waits, as under block.
        if (job.options.key() != null && !awaitTurn(job, refusal)) {
            return;
        }
        // The caller may be a worker, and a failure that this job reports is not that of the caller's own task.
        Worker caller = workers.current();
        Throwable callersFailure = caller == null ? null : caller.reportedFailure;
        try {
            job.start();
        } finally {
            if (caller != null) {
                caller.reportedFailure = callersFailure;
            }
            removals.countNotRun(job, Outcome.CALLER_RAN);
        }
        Throwable carried = job.future == null ? null : job.future.failure();
        if (carried != null) {
            failures.record(job.name.name(), job.options.tenant(), carried, state.settings.logFailures());
        }
    }

    /** Returns false if the job got into the pool instead. */
    private boolean awaitTurn(Job job, Refusal refusal) {
        boolean[] hasTurn = {false};
        block(job, refusal, () -> {
            if (admission.readmit(job, true)) {
                return true;
            }
            hasTurn[0] = backlog.enterLine(job, 0, 0) == KeyedTasks.Entered.WITH_TURN;
            return hasTurn[0];
        });
        return hasTurn[0];
    }

    private void discard(Job job, Refusal refusal) {
        if (!job.canDrop()) {
            throw messages.refusal(
                    "cannot discard a recurring task or one whose future it cannot reach, and ", job, refusal);
        }
        Throwable cause = job.future == null ? null : messages.refusal("discarded the task, because it ", job, refusal);
        removals.countAndFinish(job, Outcome.DISCARDED, cause);
    }

    private boolean evictFor(Job job, Refusal refusal) {
        // An eviction does not make a slow task quick, nor make room in a queue that was shrunk below its size.
        for (int i = 0;
                i < MAX_EVICTIONS && refusal != Refusal.TOO_SLOW && backlog.size() <= state.settings.capacity();
                i++) {
            // Where there is room, it is the job's own key that has too many, and other keys are not to pay for that.
            boolean ownKeyIsFull =
                    job.options.key() != null && refusal == Refusal.FULL && backlog.size() < state.settings.capacity();
            Job oldest = ownKeyIsFull ? backlog.evictInLineOf(job) : backlog.evictFor(job);
            if (oldest != null) {
                removals.countAndFinish(oldest, Outcome.DISCARDED, null);
            }
            if (admission.readmit(job, true)) {
                return true;
            }
            if (oldest == null) {
                break;
            }
        }
        return false;
    }

    private void block(Job job, Refusal refusal, BooleanSupplier attempt) {
        EffectiveSettings settings = state.settings;
        long timeout = settings.blockTimeoutNanos();
        long nanos = refusal == Refusal.TOO_SLOW ? 0 : Math.min(timeout, settings.deadlineOf(job));
        try {
            if (!backlog.blocked.await(attempt, job.isBoundToQueue() || backlog.isSorting(), nanos)) {
                String fate = "had no room within " + BLOCK_TIMEOUT + Messages.inMillis(timeout) + " and ";
                throw messages.refusal(nanos == timeout ? fate : "", job, refusal);
            }
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw messages.rejection("is full, and the submitter was interrupted while it waited for room", e);
        }
    }
}
