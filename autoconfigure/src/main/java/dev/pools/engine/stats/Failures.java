package dev.pools.engine.stats;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.FailureLogging;
import dev.pools.Pool;
import dev.pools.TaskFailure;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Collections;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.Stream;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A pool's recent failures by task name and type, and their way into the log, where they never become a flood. */
public final class Failures {

    private static final Log log = LogFactory.getLog(Pool.class);
    private static final int KINDS_KEPT = 20;
    private static final int FRAMES_KEPT = 16;
    private static final int LONGEST_MESSAGE = 500;
    private static final long SAMPLE_INTERVAL_NANOS = SECONDS.toNanos(1);
    private static final long REMINDER_INTERVAL_NANOS = SECONDS.toNanos(60);
    private static final long LOG_INTERVAL_NANOS = SECONDS.toNanos(10);
    private static final int LOGS_PER_INTERVAL = 5;

    /** What failed. These are constants because the first use of a string literal needs memory, which may have run out. */
    public enum Source {
        TASK("task"),
        EXCEPTION_HANDLER("the uncaught exception handler"),
        CALLBACK("a future's callback"),
        THREAD_START("starting a thread"),
        WORKER("a worker");

        private final String text;

        Source(String text) {
            this.text = text;
        }
    }

    private record Kind(String taskName, String type) {}

    /** The failures of one kind. It keeps nothing of the exception, which may hold on to a great deal. */
    private static final class Seen {
        long count;
        long millis;
        long sampledAt;
        boolean logged;
        long loggedAt;
        long loggedCount;

        @Nullable
        String tenant;

        @Nullable
        String message;

        List<StackTraceElement> stack = List.of();
    }

    private final String pool;

    /** The least recent first. */
    private final Map<Kind, Seen> kinds = new LinkedHashMap<>(4, 0.75f, true);

    private long intervalStart = System.nanoTime();
    private long inInterval;

    public Failures(String pool) {
        this.pool = pool;
    }

    /**
     * Keeps the failure of a task and, if the setting asks for it, logs it as one that a future carries. It never throws.
     */
    public void record(String taskName, @Nullable String tenant, Throwable failure, FailureLogging logging) {
        try {
            long now = System.nanoTime();
            Seen seen;
            boolean sample;
            long sinceLogged = 0;
            synchronized (this) {
                seen = count(new Kind(taskName, failure.getClass().getName()));
                sample = seen.count == 1 || now - seen.sampledAt > SAMPLE_INTERVAL_NANOS;
                seen.sampledAt = sample ? now : seen.sampledAt;
                boolean due = !seen.logged || now - seen.loggedAt > REMINDER_INTERVAL_NANOS;
                if (logging == FailureLogging.ALL
                        || (logging == FailureLogging.FIRST && due && unloggedBefore(now) >= 0)) {
                    sinceLogged = seen.count - seen.loggedCount;
                    seen.logged = true;
                    seen.loggedAt = now;
                    seen.loggedCount = seen.count;
                }
            }
            if (sinceLogged > 0) {
                String times = sinceLogged > 1 ? " (" + sinceLogged + " like it since the last line)" : "";
                write(false, "task " + taskName + " failed, and its future has the exception" + times, failure);
            }
            if (sample) {
                sample(seen, tenant, failure);
            }
        } catch (Throwable _) {
            // No memory, or an exception whose own methods throw. The task has been counted as failed all the same.
        }
    }

    private Seen count(Kind kind) {
        Seen seen = kinds.computeIfAbsent(kind, _ -> new Seen());
        if (kinds.size() > KINDS_KEPT) {
            kinds.remove(kinds.keySet().iterator().next());
        }
        seen.count++;
        seen.millis = System.currentTimeMillis();
        return seen;
    }

    /** Calls the exception's methods outside the lock, since they are the application's code. */
    private void sample(Seen seen, @Nullable String tenant, Throwable failure) {
        List<StackTraceElement> stack =
                Stream.of(failure.getStackTrace()).limit(FRAMES_KEPT).toList();
        String message = failure.getMessage();
        synchronized (this) {
            seen.tenant = tenant;
            seen.stack = stack;
            seen.message = message == null ? null : message.substring(0, Math.min(message.length(), LONGEST_MESSAGE));
        }
    }

    /** Returns the kinds of failure, the latest first. */
    public synchronized List<TaskFailure> recent() {
        List<TaskFailure> recent = new ArrayList<>();
        kinds.forEach((kind, seen) -> recent.add(new TaskFailure(
                kind.taskName(),
                kind.type(),
                seen.count,
                Instant.ofEpochMilli(seen.millis),
                seen.tenant,
                seen.message,
                seen.stack)));
        Collections.reverse(recent);
        return Collections.unmodifiableList(recent);
    }

    /**
     * Logs a failure that no future carries: a few in every interval, and the number of the rest. It never throws.
     *
     * @param taskName the task that failed, if it was a task
     */
    public void log(Source source, @Nullable String taskName, Throwable failure) {
        try {
            long unlogged = unloggedBefore(System.nanoTime());
            if (unlogged >= 0) {
                write(
                        true,
                        source.text + (taskName == null ? "" : " " + taskName) + " failed"
                                + (unlogged > 0 ? " (" + unlogged + " earlier failures were not logged)" : ""),
                        failure);
            }
        } catch (Throwable _) {
            // There is nowhere else to say it.
        }
    }

    /** Logs the end of a periodic task, however many failures came before. It never throws. */
    public void logLastRun(String taskName, Throwable failure) {
        try {
            write(true, "periodic task " + taskName + " failed and will not run again", failure);
        } catch (Throwable _) {
            // There is nowhere else to say it.
        }
    }

    /** Returns -1 if the interval has had its lines, and otherwise how many were left out before this one. */
    private synchronized long unloggedBefore(long now) {
        long unlogged = 0;
        if (now - intervalStart >= LOG_INTERVAL_NANOS) {
            unlogged = Math.max(0, inInterval - LOGS_PER_INTERVAL);
            intervalStart = now;
            inInterval = 0;
        }
        return ++inInterval <= LOGS_PER_INTERVAL ? unlogged : -1;
    }

    private void write(boolean error, String what, Throwable failure) {
        String message = "Pool '" + pool + "': " + what;
        try {
            if (error) {
                log.error(message, failure);
            } else {
                log.warn(message, failure);
            }
        } catch (RuntimeException | StackOverflowError unprintable) {
            // Printing an exception runs its getMessage, which is the application's code too.
            log.error(message + " with " + failure.getClass().getName());
        }
    }
}
