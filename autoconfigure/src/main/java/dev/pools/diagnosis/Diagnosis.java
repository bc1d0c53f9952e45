package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.seconds;
import static dev.pools.diagnosis.Figures.time;
import static java.util.Objects.requireNonNull;

import dev.pools.Finding;
import dev.pools.Finding.Kind;
import dev.pools.PoolEvent;
import dev.pools.PoolSnapshot;
import dev.pools.SizeAdvice;
import dev.pools.diagnosis.Symptoms.Symptom;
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
    private final Observations observations;
    private final StackSampler stacks;
    private final Consumer<PoolEvent> events;
    private final Incidents incidents;
    private final Map<Kind, OpenFinding> open = new EnumMap<>(Kind.class);
    private volatile List<Finding> published = List.of();
    private @Nullable SizeAdvice advice;

    Diagnosis(String pool, Observations observations, StackSampler stacks, Consumer<PoolEvent> events) {
        this.pool = pool;
        this.observations = observations;
        this.stacks = stacks;
        this.events = events;
        this.incidents = new Incidents(observations.series());
    }

    List<Finding> findings() {
        return published;
    }

    /** Works the advice out at most once a tick, so that all who ask get the same. */
    synchronized SizeAdvice sizeAdvice(PoolSnapshot latest) {
        if (advice == null) {
            advice = SizeAdvisor.advise(latest, observations.trend(), observations.readings());
        }
        return advice;
    }

    synchronized boolean knowsWhatIsUsual() {
        return observations.baseline().isKnown();
    }

    synchronized void evaluate(PoolSnapshot latest, List<PoolSnapshot> all) {
        observations.advance(latest, all);
        Evidence evidence = new Evidence(latest, observations, stacks);
        if (evidence.trend.isOverloaded() && evidence.trend.overloadedFor() > 0) {
            // Pools often fall behind together and take turns for stacks, so ask before a finding needs them.
            evidence.waits();
        }
        Symptoms symptoms = new Symptoms(evidence, open.keySet());
        for (Kind kind : Kind.values()) {
            Symptom symptom = symptoms.of(kind);
            if (symptom != null) {
                seen(kind, symptom, evidence);
            } else if (open.containsKey(kind)) {
                unseen(requireNonNull(open.get(kind)), symptoms);
            }
        }
        publish();
        Verdict verdict = symptoms.overloadVerdict();
        advice = verdict == null || evidence.isAdopted()
                ? null
                : SizeAdvisor.inLightOf(verdict, latest, evidence.sizeAdvice());
    }

    synchronized void closeAll() {
        List.copyOf(open.values()).forEach(this::close);
    }

    private void seen(Kind kind, Symptom symptom, Evidence evidence) {
        double now = evidence.trend.now();
        OpenFinding earlier = open.get(kind);
        Instant since = earlier == null ? Instant.now() : earlier.present().since();
        Finding finding = symptom.verdict().finding(kind, since, symptom.message());
        if (kind != Kind.UNBOUNDED) {
            incidents.advance(finding, evidence);
        }
        if (earlier == null) {
            open.put(kind, new OpenFinding(finding, now));
            announce(finding, ": ");
        } else if (earlier.seen(finding, now)) {
            announce(finding, ", new diagnosis: ");
        }
    }

    private void unseen(OpenFinding finding, Symptoms symptoms) {
        double absent = finding.absentFor(observations.trend().now());
        Duration clearAfter = observations.thresholds().clearAfter();
        if (absent >= seconds(clearAfter)) {
            close(finding);
        } else {
            finding.unseen(
                    "Not seen for " + time(absent) + ": " + symptoms.load() + ".",
                    "Nothing needs doing unless it returns. The finding closes after " + time(clearAfter) + ".");
        }
    }

    private void announce(Finding finding, String separator) {
        publish();
        String headline = "Pool '" + pool + "' " + finding.kind() + separator + finding.message();
        // Boot's own executor and Tomcat are unbounded by default: that is worth knowing, but no incident.
        if (finding.kind() == Kind.UNBOUNDED) {
            log.info(headline);
        } else {
            log.warn(headline + " " + finding.advice());
        }
        events.accept(new PoolEvent.FindingOpened(pool, finding));
    }

    private void close(OpenFinding closing) {
        Finding finding = closing.explained();
        open.remove(finding.kind());
        publish();
        if (open.keySet().stream().allMatch(Kind.UNBOUNDED::equals)) {
            incidents.end();
        }
        log.info("Pool '" + pool + "' " + finding.kind() + ": cleared after "
                + time(Duration.between(finding.since(), Instant.now())) + ".");
        events.accept(new PoolEvent.FindingClosed(pool, finding));
    }

    private void publish() {
        published = open.values().stream().map(OpenFinding::present).toList();
    }
}
