package dev.pools;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/**
 * Something that is wrong with a pool.
 *
 * @param message what was seen, with the figures
 * @param advice why, and the change that would help
 * @param taskName the work at fault, if one name stands out
 * @param tenant the tenant at fault, likewise
 * @param cure the advised change, ready for {@link PoolRegistry#change}; empty if no setting is known to help
 */
public record Finding(
        Kind kind,
        Instant since,
        String message,
        String advice,
        Cause cause,
        @Nullable String taskName,
        @Nullable String tenant,
        PoolSettings cure) {

    /** Creates a finding that names no cause. */
    public Finding(Kind kind, Instant since, String message, String advice) {
        this(kind, since, message, advice, Cause.UNKNOWN, null, null, PoolSettings.none());
    }

    /** What is wrong, the most urgent first. */
    public enum Kind {
        DEADLOCKED,
        STALLED,
        REJECTING,
        STUCK_TASK,
        FAILING,
        SATURATED,
        UNUSED_MAX_SIZE,
        UNBOUNDED;

        @Override
        public String toString() {
            return Spelling.dashed(this);
        }
    }

    /** Why it is wrong. */
    public enum Cause {
        /** The application's code has shut the pool down, so it refuses every task. */
        SHUT_DOWN,
        /** Workers wait for tasks that are queued behind them. */
        DEADLOCK,
        /** One task name or tenant crowds out the others. */
        HOG,
        /** The processors are the limit. */
        CPU_BOUND,
        /** What the tasks call can take no more, so more threads only wait there. */
        FULL_DOWNSTREAM,
        /** What the tasks call answers more slowly than usual. */
        SLOW_DOWNSTREAM,
        /** Tasks run as usual, but there are more than the threads can do. */
        TOO_SMALL,
        /** The pool has never kept up, so the usual run time is not known. */
        TOO_SMALL_OR_SLOW,
        /** Tasks throw, or run past {@code run-timeout}. */
        FAILING_TASK,
        /** More tasks came at once than the pool had room or time for. */
        BURST,
        /** The trouble is passing, or has passed. */
        CATCHING_UP,
        UNKNOWN;

        @Override
        public String toString() {
            return Spelling.dashed(this);
        }
    }
}
