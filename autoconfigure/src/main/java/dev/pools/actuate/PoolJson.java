package dev.pools.actuate;

import dev.pools.Finding;
import dev.pools.Outcome;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.Setting;
import dev.pools.SizeAdvice;
import dev.pools.TaskStats;
import dev.pools.Timing;
import java.time.Duration;
import java.util.List;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** One pool as the endpoint shows it. What cannot be known of a pool is left out. */
final class PoolJson {

    private PoolJson() {}

    static Json of(PoolSnapshot pool, List<Finding> findings, @Nullable SizeAdvice advice) {
        Json json = new Json()
                .put("name", pool.name())
                .put("origin", pool.origin())
                .put("settings", settings(pool.settings()))
                .put("configured", settings(pool.configured()))
                .put("overrides", overrides(pool))
                .put(
                        "awaitingRestart",
                        pool.awaitingRestart().stream()
                                .map(Setting::camelCaseKey)
                                .toList())
                .put("stats", stats(pool.stats()));
        TaskStats tasks = pool.stats().tasks();
        if (tasks != null) {
            json.put("outcomes", outcomes(tasks::count))
                    .put("waitTime", timing(tasks.waitTime()))
                    .put("runTime", timing(tasks.runTime()));
        }
        return json.put("findings", findings(findings)).put("sizeAdvice", advice == null ? null : advice(advice));
    }

    /** Returns the little that the page needs of every pool every second. A limit that does not exist is left out. */
    static Json brief(PoolSnapshot pool, List<Finding> findings) {
        PoolStats stats = pool.stats();
        Json now = new Json()
                .put("busy", stats.activeCount())
                .put("started", stats.poolSize())
                .put("max", stats.maximumPoolSize() == Integer.MAX_VALUE ? null : stats.maximumPoolSize())
                .put("queued", stats.queueSize())
                .put("capacity", pool.settings().find(Setting.QUEUE_CAPACITY).orElse(null));
        Json json = new Json()
                .put("name", pool.name())
                .put("origin", pool.origin())
                .put("findings", findings.stream().map(Finding::kind).toList())
                .put("now", now);
        TaskStats tasks = stats.tasks();
        if (tasks == null) {
            return json.put("totals", new Json().put("completed", stats.completedTaskCount()));
        }
        now.put("oldestWaiting", seconds(tasks.oldestWaiting())).put("oldestRunning", seconds(tasks.oldestRunning()));
        return json.put("totals", outcomes(tasks::count))
                .put("wait", List.of(tasks.waitTime().count(), tasks.waitTime().totalSeconds()))
                .put("run", List.of(tasks.runTime().count(), tasks.runTime().totalSeconds()));
    }

    static double seconds(Duration duration) {
        return duration.toNanos() / 1e9;
    }

    private static Json settings(PoolSettings settings) {
        Json json = new Json();
        settings.keys().forEach(setting -> json.put(setting.camelCaseKey(), settings.get(setting)));
        return json;
    }

    private static Json overrides(PoolSnapshot pool) {
        Json json = new Json();
        for (PoolSnapshot.Overridden override : pool.overrides()) {
            json.put(
                    override.setting().camelCaseKey(),
                    new Json()
                            .put("value", override.value())
                            .put(
                                    "configured",
                                    pool.configured().find(override.setting()).orElse(null))
                            .put("expiresAt", override.expiresAt())
                            .put("reason", override.reason()));
        }
        return json;
    }

    private static Json stats(PoolStats stats) {
        Json json = new Json()
                .put("poolSize", stats.poolSize())
                .put("activeCount", stats.activeCount())
                .put("queueSize", stats.queueSize())
                .put("queueRemaining", stats.queueRemaining())
                .put("corePoolSize", stats.corePoolSize())
                .put("maximumPoolSize", stats.maximumPoolSize())
                .put("largestPoolSize", stats.largestPoolSize())
                .put("taskCount", stats.taskCount())
                .put("completedTaskCount", stats.completedTaskCount());
        TaskStats tasks = stats.tasks();
        return tasks == null
                ? json
                : json.put("readyCount", tasks.readyCount())
                        .put("queuePeak", tasks.queuePeak())
                        .put("activePeak", tasks.activePeak())
                        .put("oldestWaitingSeconds", seconds(tasks.oldestWaiting()))
                        .put("oldestRunningSeconds", seconds(tasks.oldestRunning()));
    }

    static Json outcomes(ToLongFunction<Outcome> count) {
        Json json = new Json();
        for (Outcome outcome : Outcome.values()) {
            json.put(outcome.toString(), count.applyAsLong(outcome));
        }
        return json;
    }

    static Json timing(Timing timing) {
        return new Json()
                .put("count", timing.count())
                .put("totalSeconds", timing.totalSeconds())
                .put("meanSeconds", timing.meanSeconds())
                .put("p50Seconds", timing.quantileSeconds(0.5))
                .put("p95Seconds", timing.quantileSeconds(0.95))
                .put("p99Seconds", timing.quantileSeconds(0.99));
    }

    static List<Json> findings(List<Finding> findings) {
        return findings.stream().map(PoolJson::finding).toList();
    }

    private static Json finding(Finding finding) {
        return new Json()
                .put("kind", finding.kind())
                .put("since", finding.since())
                .put("message", finding.message())
                .put("advice", finding.advice())
                .put("cause", finding.cause())
                .put("task", finding.taskName())
                .put("tenant", finding.tenant())
                .put("cure", finding.cure().isEmpty() ? null : settings(finding.cure()));
    }

    private static Json advice(SizeAdvice advice) {
        return new Json()
                .put("arrivalsPerSecond", advice.arrivalsPerSecond())
                .put("meanRunSeconds", advice.meanRunSeconds())
                .put("blockingCoefficient", advice.blockingCoefficient())
                .put("recommendedSize", advice.recommendedSize())
                .put("reasoning", advice.reasoning());
    }
}
