package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.engine.task.Job;
import dev.pools.engine.task.TaskFuture;
import dev.pools.engine.waiting.Spin;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/**
 * Keeps a pool from refusing a task while a worker is about to be free: one that is waking up, is between two tasks, or
 * has just given its caller the result. Four callers that each wait for their result must never fill four workers.
 */
final class BusyCheck {

    /** In a larger pool, a look at every worker would cost more than the refusal. */
    private static final int MOST_WORKERS = 1_024;

    /** Others may be quicker to each worker that becomes free. Then the pool is full after all. */
    private static final int MOST_ROUNDS = 32;

    /** A worker in the pool's own code lacks nothing but a processor. */
    private static final long OWN_CODE_NANOS = MILLISECONDS.toNanos(100);

    // A future's callbacks may take long, so waiting for them gets at most this at once, and a hundredth of the time.
    private static final long MOST_CREDIT_NANOS = MILLISECONDS.toNanos(20);
    private static final int TIME_PER_CREDIT = 100;

    /** A wait for callbacks that ends with a free worker within this time uses no credit. */
    private static final long FREE_WAIT_NANOS = MILLISECONDS.toNanos(2);

    // A look at the workers is a count of their activity, times LOOKS, plus one of these.
    private static final int ALL_BUSY_OR_IDLE = 0;
    private static final int ONE_PERHAPS_NEARLY_FREE = 1;
    private static final int ONE_NEARLY_FREE = 2;
    private static final int LOOKS = 4;

    private final WorkerSet workers;

    /** The credit is the time since this, divided. Threads update it without a lock: a lost update is a little extra. */
    private volatile long creditSince = System.nanoTime() - MOST_CREDIT_NANOS * TIME_PER_CREDIT;

    BusyCheck(WorkerSet workers) {
        this.workers = workers;
    }

    /** Repeats an attempt that has failed, until it succeeds or has failed while no worker started or ended a task. */
    boolean retry(BooleanSupplier attempt) {
        if (workers.length() > MOST_WORKERS) {
            return false;
        }
        long start = System.nanoTime();
        long credit = Math.min(MOST_CREDIT_NANOS, (start - creditSince) / TIME_PER_CREDIT);
        long spent = 0;
        long seen = look();
        for (int rounds = 0; !attempt.getAsBoolean(); ) {
            long before = seen;
            long kind = before % LOOKS;
            long now = System.nanoTime();
            if (now - start > OWN_CODE_NANOS || (kind == ONE_PERHAPS_NEARLY_FREE && spent >= credit)) {
                return charge(start, credit, spent, false);
            }
            // While the workers get through one task after another, there is no need to wait for any.
            if (kind != ALL_BUSY_OR_IDLE && look() == before) {
                pause(now - start);
                spent += kind == ONE_PERHAPS_NEARLY_FREE ? System.nanoTime() - now : 0;
            }
            seen = look();
            if (seen == before ? kind == ALL_BUSY_OR_IDLE : ++rounds > MOST_ROUNDS) {
                return charge(start, credit, spent, false);
            }
        }
        return charge(start, credit, spent < FREE_WAIT_NANOS ? 0 : spent, true);
    }

    private boolean charge(long start, long credit, long spent, boolean result) {
        if (spent > 0) {
            creditSince = start - (credit - Math.min(spent, 2 * MOST_CREDIT_NANOS)) * TIME_PER_CREDIT;
        }
        return result;
    }

    /** A yield does not always reach the worker, which may be waiting for another processor. */
    private static void pause(long waitedNanos) {
        if (waitedNanos < Spin.LIMIT_NANOS) {
            Spin.giveWay();
        } else {
            LockSupport.parkNanos(Spin.LIMIT_NANOS);
        }
    }

    /** Returns a number that is the same for two looks only if nothing happened between them. */
    private long look() {
        long activity = workers.changes();
        int kind = ALL_BUSY_OR_IDLE;
        for (int index = workers.length() - 1; index >= 0; index--) {
            Worker worker = workers.at(index);
            Thread thread = worker == null ? null : worker.thread();
            if (worker == null || thread == Thread.currentThread()) {
                continue;
            }
            boolean settled = worker.isIdle() || worker.occupied;
            activity += worker.activity();
            Job job = worker.peekJob();
            if (!settled && !worker.isActive()) {
                kind = Math.max(kind, thread != null ? ONE_NEARLY_FREE : ONE_PERHAPS_NEARLY_FREE);
            } else if (job != null && job.future != null && hasResult(job.future)) {
                if (!job.mayOutlastFuture()) {
                    kind = ONE_NEARLY_FREE;
                } else if (thread != null && thread.getState() == Thread.State.RUNNABLE) {
                    kind = Math.max(kind, ONE_PERHAPS_NEARLY_FREE);
                }
            }
        }
        return activity % (Long.MAX_VALUE / LOOKS) * LOOKS + kind;
    }

    private static boolean hasResult(TaskFuture future) {
        return future.canFinish() && future.hasEnded() && !future.wasCancelled();
    }
}
