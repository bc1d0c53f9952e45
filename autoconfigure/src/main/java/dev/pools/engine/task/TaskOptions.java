package dev.pools.engine.task;

import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.stats.NameCounters;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;

/**
 * What a view, or the submitting thread, says about a task.
 *
 * @param name null to work it out from the task
 * @param deadlineNanos {@link #NO_DEADLINE} to use the pool's
 * @param rank null to ask the task
 * @param context runs something in the submitter's context, if the pool propagates that
 */
public record TaskOptions(
        @Nullable NameCounters name,
        @Nullable String tenant,
        long deadlineNanos,
        @Nullable Integer rank,
        KeyedTasks.@Nullable Key key,
        @Nullable Executor context) {

    public static final long NO_DEADLINE = Long.MAX_VALUE;
    public static final TaskOptions NONE = new TaskOptions(null, null, NO_DEADLINE, null, null, null);

    public TaskOptions withName(NameCounters name) {
        return new TaskOptions(name, tenant, deadlineNanos, rank, key, context);
    }

    public TaskOptions withTenant(@Nullable String tenant) {
        return new TaskOptions(name, tenant, deadlineNanos, rank, key, context);
    }

    public TaskOptions withDeadline(long deadlineNanos) {
        return new TaskOptions(name, tenant, deadlineNanos, rank, key, context);
    }

    public TaskOptions withRank(int rank) {
        return new TaskOptions(name, tenant, deadlineNanos, rank, key, context);
    }

    public TaskOptions withKey(KeyedTasks.Key key) {
        return new TaskOptions(name, tenant, deadlineNanos, rank, key, context);
    }

    public TaskOptions withContext(Executor context) {
        return new TaskOptions(name, tenant, deadlineNanos, rank, key, context);
    }
}
