package dev.pools.engine;

import dev.pools.Outcome;
import dev.pools.engine.queue.NodeList;
import dev.pools.engine.queue.Picker;
import dev.pools.engine.task.Job;
import org.jspecify.annotations.Nullable;

/** Takes jobs out of a pool without running them, and leaves the pool as if they had run. */
final class Removals {

    private final Backlog backlog;
    private final Workers workers;
    private final Outcomes outcomes;

    Removals(Backlog backlog, Workers workers, Outcomes outcomes) {
        this.backlog = backlog;
        this.workers = workers;
        this.outcomes = outcomes;
    }

    /** Counts a job that is in no queue and will not run on a worker, and lets others have its place and its turn. */
    void countNotRun(Job job, Outcome outcome) {
        outcomes.countNotRun(job, outcome);
        giveUp(job);
        backlog.blocked.signal();
        workers.terminateIfDone();
    }

    /** Gives up the key's turn and the group's share that a job was given, if it was. */
    void giveUp(Job job) {
        if (job.isTracked()) {
            backlog.ended(job, 0, System.nanoTime());
            backlog.passTurn(job, false);
            workers.serveBacklog();
        }
    }

    /** Also finishes its future, on this thread. With no cause, the outcome says how. */
    void countAndFinish(Job job, Outcome outcome, @Nullable Throwable cause) {
        countNotRun(job, outcome);
        outcomes.finishNow(job, cause);
    }

    /** Counts each job in a list and finishes its future, without waiting for callbacks. Returns how many there were. */
    int countAndFinishAll(NodeList<Job> jobs, Outcome outcome) {
        int count = 0;
        for (Job job; (job = jobs.poll()) != null; count++) {
            countNotRun(job, outcome);
            outcomes.finishSoon(job);
        }
        return count;
    }

    /** Frees the place of a job whose future has been ended from outside, if it is still waiting. */
    void withdraw(Job job) {
        if (job.isTracked() && backlog.remove(job)) {
            countAndFinish(job, Outcome.CANCELLED, null);
        }
    }

    /** Cancels the jobs that a picker takes, and returns whether there were any. */
    boolean cancelAll(Picker<Job> picker) {
        NodeList<Job> taken = new NodeList<>();
        try {
            backlog.search.scan(picker, taken);
            return !taken.isEmpty();
        } finally {
            for (Job job; (job = taken.poll()) != null; ) {
                countAndFinish(job, Outcome.CANCELLED, null);
            }
        }
    }
}
