package dev.pools.actuate;

import static java.util.Comparator.comparingDouble;

import dev.pools.QueuedTasks;
import dev.pools.TaskFailure;
import dev.pools.TaskGroupStats;
import dev.pools.TaskStats;
import dev.pools.history.Series;
import dev.pools.history.Work;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A pool's tasks by name and by tenant, and their recent failures, as the endpoint shows them. */
final class TasksJson {

    private TasksJson() {}

    /** @param series null before the pool's first tick, when all of its past is recent */
    static Json of(TaskStats tasks, QueuedTasks queued, @Nullable Series series, boolean showMessages) {
        Work ever = Work.of(0, tasks);
        Work recent = series == null ? ever : series.recentWork(tasks);
        return new Json()
                .put(
                        "byName",
                        groups(
                                tasks.byName(),
                                queued.byName(),
                                shares(ever.byName(), ever),
                                shares(recent.byName(), recent)))
                .put(
                        "byTenant",
                        groups(
                                tasks.byTenant(),
                                queued.byTenant(),
                                shares(ever.byTenant(), ever),
                                shares(recent.byTenant(), recent)))
                .put(
                        "failures",
                        tasks.recentFailures().stream()
                                .map(failure -> failure(failure, showMessages))
                                .toList());
    }

    private static ToDoubleFunction<TaskGroupStats> shares(Map<String, Work.Group> groups, Work work) {
        double total = work.total().busySeconds();
        return group -> total == 0
                ? 0
                : Math.min(1, groups.getOrDefault(group.name(), Work.Group.NONE).busySeconds() / total);
    }

    private static List<Json> groups(
            List<TaskGroupStats> groups,
            Map<String, Integer> queued,
            ToDoubleFunction<TaskGroupStats> share,
            ToDoubleFunction<TaskGroupStats> recentShare) {
        return groups.stream()
                .sorted(comparingDouble(recentShare)
                        .thenComparingDouble(share)
                        .reversed()
                        .thenComparing(TaskGroupStats::name))
                .map(group -> new Json()
                        .put("name", group.name())
                        .put("running", group.running())
                        .put("queued", queued.getOrDefault(group.name(), 0))
                        .put("recentShare", recentShare.applyAsDouble(group))
                        .put("share", share.applyAsDouble(group))
                        .put("outcomes", PoolJson.outcomes(group::count))
                        .put("waitTime", PoolJson.timing(group.waitTime()))
                        .put("runTime", PoolJson.timing(group.runTime())))
                .toList();
    }

    private static Json failure(TaskFailure failure, boolean showMessage) {
        return new Json()
                .put("task", failure.taskName())
                .put("type", failure.type())
                .put("count", failure.count())
                .put("time", failure.time())
                .put("tenant", failure.tenant())
                .put("message", showMessage || failure.message() == null ? failure.message() : "******")
                .putAll(StackJson.of(failure.stack()));
    }
}
