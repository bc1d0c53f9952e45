package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pools.Outcome;
import dev.pools.PoolType;
import dev.pools.engine.stats.NameCounters;
import dev.pools.engine.stats.PoolCounters;
import dev.pools.engine.task.Job;
import dev.pools.engine.task.JobFactory;
import dev.pools.engine.task.TaskNames;
import dev.pools.engine.task.TaskOptions;
import dev.pools.engine.waiting.Spin;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * The one way into a pool. Every task, however it was submitted, becomes a job here and is put to {@link Admission}. One
 * that is refused meets the {@link Overflow} policy or the application's own handler.
 */
final class Intake {

    /** A refused job while the application's handler has its task, and may put it back. */
    private static final class Handover {
        final Job job;
        final RejectedExecutionHandler handler;
        boolean putBack;

        Handover(Job job, RejectedExecutionHandler handler) {
            this.job = job;
            this.handler = handler;
        }
    }

    /** For callers that wait for a result. */
    final Spin resultSpin = new Spin();

    final JobFactory jobs;

    /** The application's handler, if it has one in place of a policy. */
    volatile @Nullable RejectedExecutionHandler handler;

    /** The executor that the application holds, which is what a handler is shown. */
    volatile @Nullable ThreadPoolExecutor executor;

    private final PoolState state;
    private final Admission admission;
    private final Overflow overflow;
    private final Backlog backlog;
    private final Removals removals;
    private final Messages messages;
    private final PoolCounters counters;

    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<@Nullable Handover> handover = new ThreadLocal<>();

    Intake(
            PoolState state,
            JobFactory jobs,
            Admission admission,
            Overflow overflow,
            Backlog backlog,
            Removals removals,
            Messages messages,
            PoolCounters counters) {
        this.state = state;
        this.jobs = jobs;
        this.admission = admission;
        this.overflow = overflow;
        this.backlog = backlog;
        this.removals = removals;
        this.messages = messages;
        this.counters = counters;
    }

    void execute(Runnable task, TaskOptions options) {
        Handover returned = handoverOf(task);
        if (returned != null) {
            returned.putBack = admission.readmit(returned.job, true);
            if (!returned.putBack) {
                returned.handler.rejectedExecution(task, executor);
            }
            return;
        }
        Job job = jobFor(task, options);
        Handover given;
        try {
            Refusal refusal = admission.admit(job, true);
            RejectedExecutionHandler custom = refusal == null ? null : handler;
            if (refusal == null) {
                return;
            } else if (custom == null) {
                overflow.apply(job, refusal);
                return;
            } else if (job.isBoundToQueue()) {
                throw messages.refusal("", job, refusal);
            }
            given = new Handover(job, custom);
        } catch (Throwable failure) {
            removals.countNotRun(job, Outcome.REJECTED);
            throw failure;
        }
        handOver(given);
    }

    /** The handler owns the task and its future. The job is counted afterwards, so that one put back counts once. */
    private void handOver(Handover given) {
        try {
            Handover outer = handover.get();
            handover.set(given);
            try {
                given.handler.rejectedExecution(given.job.task, executor);
            } finally {
                handover.set(outer);
            }
        } finally {
            if (!given.putBack) {
                removals.countNotRun(given.job, Outcome.REJECTED);
            }
        }
    }

    @SuppressWarnings("ReferenceEquality")
    private @Nullable Handover handoverOf(Runnable task) {
        Handover open = handler == null ? null : handover.get();
        return open != null && open.job.task == task && !open.putBack ? open : null;
    }

    /** Adds a task to the queue, waiting this long for room. That never starts a thread beyond the core. */
    boolean offer(Runnable task, long nanos) throws InterruptedException {
        Handover returned = handoverOf(task);
        Job job = returned == null ? jobFor(task, TaskOptions.NONE) : returned.job;
        boolean queued = false;
        try {
            queued = admission.admit(job, false) == null
                    || (nanos > 0 && awaitRoom(job, Math.min(nanos, state.settings.deadlineOf(job)), nanos));
            return queued;
        } finally {
            if (returned != null) {
                returned.putBack = queued;
            } else if (!queued) {
                removals.countNotRun(job, Outcome.REJECTED);
            }
        }
    }

    private boolean awaitRoom(Job job, long nanos, long asked) throws InterruptedException {
        boolean queued = backlog.blocked.await(() -> admission.readmit(job, false), backlog.isSorting(), nanos);
        if (!queued && nanos < asked) {
            // A caller of put has no other way to learn that the task is not in the queue.
            throw messages.refusal("", job, Refusal.TOO_LATE);
        }
        return queued;
    }

    private Job jobFor(Runnable task, TaskOptions options) {
        requireNonNull(task, "task");
        try {
            EffectiveSettings settings = state.settings;
            Job job = jobs.create(
                    task, options, settings.sorted() && settings.type() != PoolType.SINGLE, settings.tenantKey());
            if (job.future != null) {
                job.submitter = Thread.currentThread();
                job.future.onWithdrawal(() -> removals.withdraw(job));
            }
            return job;
        } catch (Throwable failure) {
            requireNonNullElse(options.name(), counters.others()).count(Outcome.REJECTED);
            throw messages.rejection("could not decorate or rank the task", failure);
        }
    }

    NameCounters named(String name) {
        return counters.named(TaskNames.printable(name));
    }

    /** Has the pool go by the priorities and deadlines of views, which its settings alone may not ask for. */
    void sortForViews() {
        backlog.sortForViews();
    }

    boolean isStrictlyOrdered() {
        return state.settings.type() == PoolType.SINGLE;
    }
}
