package dev.pools.actuate;

import dev.pools.PoolStats;
import dev.pools.history.Counts;
import dev.pools.history.Incident;
import dev.pools.history.Levels;
import dev.pools.history.Series;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** A pool's last hour and last incidents as the endpoint shows them. What cannot be known of a pool is left out. */
final class TimelineJson {

    private final boolean timed;
    private final boolean countsCompletions;

    TimelineJson(PoolStats stats) {
        this.timed = stats.tasks() != null;
        this.countsCompletions = stats.completedTaskCount() != null;
    }

    /** @param series null before the pool's first tick */
    Json of(@Nullable Series series) {
        if (series == null) {
            return new Json().put("samples", List.of()).put("incidents", List.of());
        }
        // Read first, so that a tick in between cannot show an incident with losses that the rest does not have.
        List<Incident> incidents = series.incidents();
        return new Json()
                .put("totals", counts(series.latest()))
                .put("samples", series.steps().stream().map(this::sample).toList())
                .put("incidents", incidents.stream().map(this::incident).toList());
    }

    /** Returns enough of an incident to mark it in a list of pools. */
    static Json brief(Incident incident) {
        return new Json()
                .put("start", incident.start())
                .put("end", incident.end())
                .put("kind", incident.kinds().getFirst())
                .put("cause", incident.finding().cause());
    }

    private Json incident(Incident incident) {
        return brief(incident)
                .put("kinds", incident.kinds())
                .put("task", incident.finding().taskName())
                .put("tenant", incident.finding().tenant())
                .put("message", incident.finding().message())
                .put("advice", incident.finding().advice())
                .put("peaks", levels(incident.peaks()))
                .put("totals", counts(incident.counts()))
                .putAll(StackJson.of(incident.stack()));
    }

    private Json sample(Series.Step step) {
        Counts counts = step.counts();
        return new Json()
                .put("time", step.end())
                .put("seconds", toMillis(counts.seconds()))
                .putAll(levels(step.levels()))
                .putAll(counts(counts))
                .put("wait", mean(counts.waitSeconds(), counts.started()))
                .put("run", mean(counts.runSeconds(), counts.finished()));
    }

    private Json levels(Levels levels) {
        return new Json()
                .put("busy", levels.busy())
                .put("started", levels.threads())
                .put("max", levels.max() == Integer.MAX_VALUE ? null : levels.max())
                .put("queued", levels.queued())
                .put("oldestWaiting", timed ? toMillis(levels.oldestWaiting()) : null)
                .put("oldestRunning", timed ? toMillis(levels.oldestRunning()) : null);
    }

    private Json counts(Counts counts) {
        if (!timed) {
            return new Json().put("completed", countsCompletions ? counts.finished() : null);
        }
        return new Json()
                .put("succeeded", counts.succeeded())
                .put("failed", counts.failed())
                .put("rejected", counts.rejected())
                .put("discarded", counts.discarded())
                .put("expired", counts.expired())
                .put("caller-ran", counts.callerRan())
                .put("lost", counts.lost());
    }

    private @Nullable Double mean(double seconds, long count) {
        return timed && count > 0 ? Math.rint(1e6 * seconds / count) / 1e6 : null;
    }

    private static double toMillis(double seconds) {
        return Math.rint(1e3 * seconds) / 1e3;
    }
}
