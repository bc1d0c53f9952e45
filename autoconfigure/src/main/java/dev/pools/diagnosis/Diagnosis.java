package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.seconds;

import dev.pools.Finding;
import dev.pools.Finding.Kind;
import dev.pools.PoolEvent;
import dev.pools.PoolSnapshot;
import dev.pools.history.Series;
import java.time.Duration;
import java.time.Instant;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One pool's findings and size advice. A finding opens when a symptom shows, and closes once the symptom has stayed
 * away. Only the tick evaluates; any thread may read.
 */
final class Diagnosis {
    private static final Log log = LogFactory.getLog(Findings.class);

    private final String pool;
    private final Thresholds thresholds;
    private final WorkerSampler sampler;
    private final Consumer<PoolEvent> events;
    private final Trend trend;
    private final Incidents incidents;
    private final Map<Kind, Finding> open = new EnumMap<>(Kind.class);
    private final Map<Kind, Double> lastSeen = new EnumMap<>(Kind.class);
    private volatile List<Finding> published = List.of();
    private @Nullable SizeAdvice advice;

    Diagnosis(
            double now,
            PoolSnapshot first,
            Series series,
            Thresholds thresholds,
            WorkerSampler sampler,
            Consumer<PoolEvent> events) {
        this.pool = first.name();
        this.thresholds = thresholds;
        this.sampler = sampler;
        this.events = events;
        this.incidents = new Incidents(series);
        this.trend = new Trend(now, first, thresholds);
    }

    List<Finding> findings() {
        return published;
    }

    /** Works the advice out at most once a tick, so that all who ask get the same. */
    synchronized SizeAdvice sizeAdvice() {
        if (advice == null) {
            advice = sampler.advise(trend);
        }
        return advice;
    }

    void evaluate(double now, PoolSnapshot latest) {
        synchronized (this) {
            trend.advance(now, latest);
            advice = null;
        }
        Remedy remedy = new Remedy(trend, thresholds, this::sizeAdvice);
        List<Finding> showing = new Symptoms(trend, thresholds, remedy, open).all();
        incidents.advance(showing, now - trend.overload().seconds() - 1, List.of());
        for (Finding finding : showing) {
            lastSeen.put(finding.kind(), now);
            boolean isNew = open.put(finding.kind(), finding) == null;
            published = List.copyOf(open.values());
            if (isNew) {
                announce(finding);
            }
        }
        for (Finding finding : published) {
            double absent = now - lastSeen.getOrDefault(finding.kind(), now);
            if (absent > 0 && absent >= seconds(thresholds.clearAfter())) {
                close(finding);
            }
        }
    }

    void closeAll() {
        published.forEach(this::close);
    }

    private void announce(Finding finding) {
        String headline = "Pool '" + pool + "' " + finding.kind() + ": " + finding.message();
        // Boot's own executor and Tomcat are unbounded by default: that is worth knowing, but no incident.
        if (finding.kind() == Kind.UNBOUNDED) {
            log.info(headline);
        } else {
            log.warn(headline + " " + finding.advice());
        }
        events.accept(new PoolEvent.FindingOpened(pool, finding));
    }

    private void close(Finding finding) {
        open.remove(finding.kind());
        published = List.copyOf(open.values());
        if (open.keySet().stream().allMatch(Kind.UNBOUNDED::equals)) {
            incidents.end();
        }
        log.info("Pool '" + pool + "' " + finding.kind() + ": cleared after "
                + Figures.time(Duration.between(finding.since(), Instant.now())) + ".");
        events.accept(new PoolEvent.FindingClosed(pool, finding));
    }
}
