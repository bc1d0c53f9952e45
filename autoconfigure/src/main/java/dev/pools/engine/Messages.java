package dev.pools.engine;

import static dev.pools.Setting.DEADLINE;
import static dev.pools.Setting.FAIR;
import static dev.pools.Setting.MAX_SHARE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.QUEUE_TIMEOUT;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.Setting.RUN_TIMEOUT;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.task.Job;
import java.math.BigDecimal;
import java.util.Map;
import java.util.TreeMap;
import java.util.concurrent.TimeoutException;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskRejectedException;

/** What a submitter or a future is told: which pool, which task, how full, and which setting would help. */
final class Messages {

    /** Finding the busiest name takes a pass over the workers, and a full pool may refuse a million tasks a second. */
    private static final long BUSIEST_NANOS = MILLISECONDS.toNanos(100);

    private record Busiest(long foundAt, String text) {}

    private final PoolState state;
    private final WorkerSet workers;
    private final Backlog backlog;
    private volatile @Nullable Busiest busiest;

    Messages(PoolState state, WorkerSet workers, Backlog backlog) {
        this.state = state;
        this.workers = workers;
        this.backlog = backlog;
    }

    TaskRejectedException rejection(String why, @Nullable Throwable cause) {
        EffectiveSettings settings = state.settings;
        return new TaskRejectedException(
                "Pool '" + settings.pool() + "' " + why + " [threads: " + workers.count() + " of " + settings.max()
                        + ", queued: " + backlog.size() + " of " + settings.capacity() + "]",
                cause);
    }

    TaskRejectedException stopped() {
        String caller = state.shutDownBy;
        return rejection(
                "has been shut down and takes no more tasks" + (caller == null ? "" : ". The call came from " + caller),
                null);
    }

    TaskRejectedException abandonment() {
        return rejection("was stopped before the task could finish", null);
    }

    /** Words a refusal, after what became of the task, which may be empty. */
    TaskRejectedException refusal(String fate, Job job, Refusal refusal) {
        return rejection(fate + reason(job, refusal), null);
    }

    private String reason(Job job, Refusal refusal) {
        EffectiveSettings settings = state.settings;
        String task = job.name.name();
        return switch (refusal) {
            case FULL -> noRoom(job, settings);
            case TOO_LATE ->
                "cannot finish " + task + " within " + deadline(job) + ", because of the tasks ahead of it."
                        + busiest();
            case OVERLOADED ->
                "is overloaded, and refuses " + task + " so that other tasks end well within " + deadline(job) + "."
                        + busiest();
            case TOO_SLOW -> "cannot finish " + task + " within " + deadline(job) + ", because " + tooSlow(job);
        };
    }

    private String tooSlow(Job job) {
        long expected = job.expectedNanos();
        long deadline = state.settings.deadlineOf(job);
        return deadline == 0 || expected <= deadline
                ? "that time is up"
                : "such tasks have lately taken at least " + millis(expected) + " ms";
    }

    private String noRoom(Job job, EffectiveSettings settings) {
        String task = job.name.name();
        // A worker may have taken a task since, which is no sign that the queue was not full.
        boolean roomForOthers = backlog.size() < settings.capacity() - workers.count();
        if (job.options.key() != null && !KeyedTasks.hasTurn(job) && (roomForOthers || settings.capacity() == 0)) {
            return "has no room for " + task + " behind the earlier tasks of its key. Make those quicker, or raise "
                    + settings.key(settings.capacity() == 0 ? MAX_SIZE : QUEUE_CAPACITY);
        }
        boolean capped = settings.all().get(MAX_SHARE) < 1;
        if (settings.isGrouped() && othersHaveRoom(settings)) {
            return "has no room for " + task + ", because "
                    + (job.options.tenant() == null ? "that name" : "its tenant") + " has its share under "
                    + settings.key(capped ? MAX_SHARE : FAIR);
        }
        return "is full, and has no room for " + task + "." + busiest() + " Raise " + settings.key(MAX_SIZE) + " or "
                + QUEUE_CAPACITY + ", or choose another " + REJECTION_POLICY;
    }

    private boolean othersHaveRoom(EffectiveSettings settings) {
        return settings.capacity() > 0
                ? backlog.size() < settings.capacity()
                : workers.count() < settings.max()
                        || workers.list().stream().anyMatch(worker -> worker.running() == null);
    }

    private String busiest() {
        long now = System.nanoTime();
        Busiest known = busiest;
        if (known == null || now - known.foundAt() > BUSIEST_NANOS) {
            String text = runningByName().entrySet().stream()
                    .max(Map.Entry.comparingByValue())
                    .map(most -> " " + most.getKey() + " holds " + most.getValue() + " of " + workers.count()
                            + (workers.count() == 1 ? " worker." : " workers."))
                    .orElse("");
            known = new Busiest(now, text);
            busiest = known;
        }
        return known.text();
    }

    /** Returns how many workers each name holds. */
    Map<String, Integer> runningByName() {
        Map<String, Integer> running = new TreeMap<>();
        for (Worker worker : workers.list()) {
            Worker.Running task = worker.running();
            if (task != null) {
                running.merge(task.job().name.name(), 1, Integer::sum);
            }
        }
        return running;
    }

    private String deadline(Job job) {
        EffectiveSettings settings = state.settings;
        String source =
                job.options.deadlineNanos() == EffectiveSettings.NEVER ? settings.key(DEADLINE) : "its deadline";
        return source + inMillis(settings.deadlineOf(job));
    }

    TimeoutException expiry(Job job) {
        EffectiveSettings settings = state.settings;
        return timeout(
                job,
                settings.longestWait(job) < settings.queueTimeoutNanos()
                        ? "was not run, because it could no longer finish within " + deadline(job)
                        : "was not run, because it waited longer than " + settings.key(QUEUE_TIMEOUT)
                                + inMillis(settings.queueTimeoutNanos()));
    }

    /** The stack is that of the slow task, which is what the reader wants to see. */
    TimeoutException overrun(Job job, long limitNanos, Thread worker) {
        TimeoutException cause = timeout(
                job,
                "was interrupted, because it ran longer than " + state.settings.key(RUN_TIMEOUT)
                        + inMillis(limitNanos));
        cause.setStackTrace(worker.getStackTrace());
        return cause;
    }

    private TimeoutException timeout(Job job, String what) {
        return new TimeoutException("Task " + job.name.name() + " of pool '" + state.settings.pool() + "' " + what);
    }

    static String inMillis(long nanos) {
        return nanos == EffectiveSettings.NEVER ? "" : " (" + millis(nanos) + " ms)";
    }

    /** Whole milliseconds, unless that would round a time to nothing. */
    private static String millis(long nanos) {
        long whole = NANOSECONDS.toMillis(nanos);
        return whole > 0 || nanos == 0
                ? Long.toString(whole)
                : BigDecimal.valueOf(nanos, 6).stripTrailingZeros().toPlainString();
    }
}
