package dev.pools.diagnosis;

import dev.pools.Finding;
import dev.pools.Finding.Kind;
import dev.pools.history.Counts;
import dev.pools.history.Incident;
import dev.pools.history.Series;
import java.time.Instant;
import java.util.EnumSet;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** Sums up one pool's findings as incidents, each from the start of the trouble until the last finding closes. */
final class Incidents {

    private final Series series;
    private @Nullable Incident current;
    private Counts atStart;
    private double lastSeen;

    Incidents(Series series) {
        this.series = series;
        this.atStart = series.latest();
        this.lastSeen = Double.NEGATIVE_INFINITY;
    }

    /** Takes a finding whose symptom shows at this tick. */
    void advance(Finding finding, Evidence evidence) {
        List<StackTraceElement> stack = finding.kind() == Kind.FAILING
                ? List.of()
                : evidence.waits()
                        .commonest(finding.taskName())
                        .map(Waits.Place::stack)
                        .orElse(List.of());
        current = with(current == null ? begin(finding, evidence.trend) : current, finding, stack);
        lastSeen = series.latest().seconds();
        series.record(current);
    }

    private Incident begin(Finding finding, Trend trend) {
        double began = finding.kind() == Kind.FAILING ? trend.failuresStart() : trend.troubleStart();
        double start = Math.max(began, lastSeen);
        atStart = series.totalsAt(start);
        Instant time = series.instantAt(start);
        return new Incident(time, null, List.of(), finding, series.peakSince(start), atStart, List.of());
    }

    private Incident with(Incident incident, Finding finding, List<StackTraceElement> stack) {
        Set<Kind> kinds = EnumSet.of(finding.kind());
        kinds.addAll(incident.kinds());
        boolean better = explainsAsWell(finding, incident.finding());
        Counts now = series.latest();
        return new Incident(
                incident.start(),
                null,
                List.copyOf(kinds),
                better ? finding : incident.finding(),
                incident.peaks().peak(series.peakSince(now.seconds())),
                now.since(atStart),
                (better && !stack.isEmpty()) || incident.stack().isEmpty() ? stack : incident.stack());
    }

    /** A firmer cause wins. Between two findings with one cause, the more urgent does, and otherwise the later. */
    private static boolean explainsAsWell(Finding finding, Finding best) {
        if (finding.cause() == best.cause()) {
            // The first words of a recovery tell how large the backlog was, and the last only that it is gone.
            return finding.cause() != Finding.Cause.CATCHING_UP
                    && finding.kind().compareTo(best.kind()) <= 0;
        }
        return Verdict.isFirm(finding.cause())
                || (!Verdict.isFirm(best.cause()) && finding.cause().compareTo(best.cause()) < 0);
    }

    /** Ends the incident, if one is going on. */
    void end() {
        Incident last = current;
        if (last != null) {
            Instant end = series.instantAt(lastSeen);
            series.record(new Incident(
                    last.start(), end, last.kinds(), last.finding(), last.peaks(), last.counts(), last.stack()));
            current = null;
        }
    }
}
