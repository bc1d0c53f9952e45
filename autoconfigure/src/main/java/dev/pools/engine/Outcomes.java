package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.FailureLogging;
import dev.pools.Outcome;
import dev.pools.engine.queue.NodeList;
import dev.pools.engine.stats.Failures;
import dev.pools.engine.stats.PoolCounters;
import dev.pools.engine.task.Job;
import dev.pools.engine.task.TaskFuture;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Counts each job once, and finishes the future of one that will not run. Nothing here throws: a future that cannot be
 * finished for want of memory is kept, and finished when there is some again.
 */
final class Outcomes {

    private static final long RETRY_NANOS = MILLISECONDS.toNanos(10);

    final PoolCounters counters;
    final Failures failures;

    private final Messages messages;
    private final CallbackThreads callbacks;
    private final PoolTimer.Alarm retry;
    private final AtomicInteger unfinished = new AtomicInteger();
    private final NodeList<Job> awaitingMemory = new NodeList<>();

    /** The alarm must outlast the pool, whose last futures may be finished after its end. */
    Outcomes(String pool, PoolCounters counters, Messages messages, CallbackThreads callbacks, PoolTimer.Alarm retry) {
        this.counters = counters;
        this.failures = new Failures(pool);
        this.messages = messages;
        this.callbacks = callbacks;
        this.retry = retry;
        retry.setDuty(this::retry);
    }

    /** Counts a job that has not run on a worker, unless it has been counted. */
    void countNotRun(Job job, Outcome outcome) {
        if (job.outcome == null) {
            job.name.count(outcome);
            record(job, outcome, 0, -1);
        }
    }

    /** Notes the outcome of a job, and counts it for its tenant. A negative run time says that it did not run. */
    void record(Job job, Outcome outcome, long waitNanos, long runNanos) {
        job.outcome = outcome;
        if (job.probe) {
            job.name.estimate().endProbe();
        }
        String tenant = job.options.tenant();
        if (tenant != null) {
            try {
                counters.tenants().record(tenant, waitNanos, runNanos, outcome);
            } catch (OutOfMemoryError _) {
                // A new tenant's entry needs memory. The pool's and the name's counts are right all the same.
            }
        }
    }

    /** Finishes the future of a job that has been counted as not run. Its callbacks run on this thread. */
    void finishNow(Job job, @Nullable Throwable cause) {
        if (job.future != null) {
            try {
                finish(job, cause != null ? cause : causeOf(job));
            } catch (OutOfMemoryError _) {
                unfinished.incrementAndGet();
                keep(job);
            }
        }
    }

    /** The same, for a thread that must not wait for callbacks. */
    void finishSoon(Job job) {
        try {
            if (job.future != null && job.future.hasCallbacks()) {
                new Finishing(job, causeOf(job), null).start();
            } else {
                finishNow(job, null);
            }
        } catch (OutOfMemoryError _) {
            unfinished.incrementAndGet();
            keep(job);
        }
    }

    private @Nullable Throwable causeOf(Job job) {
        if (job.outcome == Outcome.EXPIRED) {
            return messages.expiry(job);
        }
        if (job.outcome == Outcome.DISCARDED) {
            return messages.rejection("discarded the task to make room for a newer one", null);
        }
        return job.outcome == Outcome.ABANDONED ? messages.abandonment() : null;
    }

    /** Throws nothing but an {@link OutOfMemoryError}, after which it can be called again. */
    void finish(Job job, @Nullable Throwable cause) {
        try {
            job.finish(cause);
        } catch (OutOfMemoryError e) {
            throw e;
        } catch (Throwable failure) {
            failures.log(Failures.Source.CALLBACK, null, failure);
        }
    }

    private void keep(Job job) {
        synchronized (awaitingMemory) {
            awaitingMemory.addLast(job);
        }
        retry.ringBy(System.nanoTime() + RETRY_NANOS);
    }

    private void retry() {
        synchronized (awaitingMemory) {
            for (Job job; (job = awaitingMemory.first()) != null; unfinished.decrementAndGet()) {
                Finishing finishing = new Finishing(job, causeOf(job), null);
                awaitingMemory.remove(job);
                finishing.start();
            }
        }
    }

    /**
     * Interrupts a running task and, if asked to, fails its future. If this throws, it has done nothing.
     *
     * @param ending the state in which the worker will find the task when it ends
     * @return false if the task has ended, or has been given that state already
     */
    boolean interrupt(Worker worker, Worker.Running task, int ending, Throwable cause, boolean failsFuture) {
        Job job = task.job();
        TaskFuture future = failsFuture ? job.future : null;
        Runnable interrupt = () -> worker.interrupt(task);
        Finishing afterInterrupt = new Finishing(job, cause, null);
        Finishing beforeInterrupt = new Finishing(job, cause, interrupt);

        int state = worker.hold(task);
        if (state == Worker.BETWEEN_TASKS) {
            return false;
        }
        // Otherwise the task could answer the interrupt with a result, or with an exception that hides the cause.
        boolean forced = state < ending && (future == null || future.forceFailure(cause));
        worker.letGo(Math.max(state, ending));
        if (forced) {
            interrupt.run();
        }
        if (forced && future != null && !future.hasCallbacks()) {
            afterInterrupt.callOrStart();
        } else if (state < ending && future != null) {
            (forced ? afterInterrupt : beforeInterrupt).start();
        }
        return state < ending;
    }

    /** Keeps and logs a failure on a callback thread, since a log may be slow. */
    final class Report extends CallbackThreads.Callback {
        private final Job job;
        private final Throwable failure;
        private final FailureLogging logging;
        private final boolean uncarried;

        Report(Job job, Throwable failure, FailureLogging logging, boolean uncarried) {
            this.job = job;
            this.failure = failure;
            this.logging = logging;
            this.uncarried = uncarried;
        }

        void start() {
            callbacks.execute(this);
        }

        @Override
        void call() {
            failures.record(job.name.name(), job.options.tenant(), failure, logging);
            if (uncarried) {
                failures.log(Failures.Source.TASK, job.name.name(), failure);
            }
        }
    }

    /** Returns how many futures are yet to be finished, or are running their callbacks. */
    int unfinished() {
        return unfinished.get();
    }

    /** Finishes a future on a callback thread. Making one may fail, and starting it cannot. */
    final class Finishing extends CallbackThreads.Callback {
        private final Job job;
        private final @Nullable Throwable cause;
        private final @Nullable Runnable interrupt;

        /** The interrupt, if there is one, comes when the future has ended and before its callbacks. */
        Finishing(Job job, @Nullable Throwable cause, @Nullable Runnable interrupt) {
            this.job = job;
            this.cause = cause;
            this.interrupt = interrupt;
        }

        void start() {
            unfinished.incrementAndGet();
            callbacks.execute(this);
        }

        /** Finishes the future on this thread, unless there is no memory for that now. */
        void callOrStart() {
            try {
                finish(job, cause);
            } catch (OutOfMemoryError _) {
                start();
            }
        }

        @Override
        void call() {
            while (true) {
                try {
                    if (interrupt != null) {
                        requireNonNull(job.future).onWithdrawal(interrupt);
                    }
                    finish(job, cause);
                    unfinished.decrementAndGet();
                    return;
                } catch (OutOfMemoryError _) {
                    awaitMemory();
                }
            }
        }
    }

    /** Pauses before a step that ran out of memory is tried again. */
    static void awaitMemory() {
        Thread.interrupted();
        LockSupport.parkNanos(RETRY_NANOS);
    }
}
