package dev.pools.alerts;

import dev.pools.Finding;
import dev.pools.PoolEvent;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * The alerts that one webhook has yet to receive. It holds one for each topic, however many events come, so it stays
 * small while the receiver is down. Each {@link #takeDue} is followed by {@link #delivered} or {@link #putBack}.
 */
final class Outbox {

    /** One pool's findings of one kind, or its changes of settings. */
    private static final class Topic {
        @Nullable
        Alert pending;

        @Nullable
        Alert sending;

        /** When the quiet period began. */
        @Nullable
        Long announcedAt;

        boolean open;
        boolean receiverKnowsOpen;

        /** A change, and the end or the new diagnosis of a finding that was announced, never wait. */
        boolean skipsQuietPeriod(Alert alert) {
            return alert.event() instanceof PoolEvent.Changed
                    || (receiverKnowsOpen && (alert.opens() == null || alert.count() == 0));
        }
    }

    private final long quietNanos;
    private final Map<String, Topic> topics = new LinkedHashMap<>();

    Outbox(Duration quietPeriod) {
        this.quietNanos = quietPeriod.toNanos();
    }

    synchronized void add(PoolEvent event) {
        Finding finding = Alert.findingOf(event);
        Topic topic = topics.computeIfAbsent(
                event.pool() + " " + (finding == null ? "changed" : finding.kind()), _ -> new Topic());
        boolean opens = event instanceof PoolEvent.FindingOpened;
        // An open finding is published again when its diagnosis changes, which is not another opening.
        boolean counts = finding == null || (opens && !topic.open);
        topic.open = opens;
        topic.pending = new Alert(event, (topic.pending == null ? 0 : topic.pending.count()) + (counts ? 1 : 0));
    }

    /** Takes out what may be sent now, the most urgent first. */
    synchronized List<Alert> takeDue(long nanos) {
        List<Alert> due = new ArrayList<>();
        for (Topic topic : topics.values()) {
            Alert alert = topic.pending;
            if (alert != null
                    && (topic.skipsQuietPeriod(alert)
                            || topic.announcedAt == null
                            || nanos - topic.announcedAt >= quietNanos)) {
                due.add(alert);
                topic.sending = alert;
                topic.pending = null;
            }
        }
        due.sort(Comparator.comparing(Alert::opens, Comparator.nullsLast(Comparator.naturalOrder())));
        return due;
    }

    /** Takes out everything, and ends the quiet periods. */
    synchronized List<Alert> takeAll() {
        topics.values().forEach(topic -> topic.announcedAt = null);
        return takeDue(0);
    }

    /** Forgets the alerts that were taken out, and starts their quiet periods. */
    synchronized void delivered(long nanos) {
        for (Topic topic : topics.values()) {
            Alert alert = topic.sending;
            if (alert != null) {
                topic.announcedAt = topic.skipsQuietPeriod(alert) ? topic.announcedAt : Long.valueOf(nanos);
                topic.receiverKnowsOpen = alert.opens() != null;
                topic.sending = null;
            }
        }
    }

    /** Keeps the alerts that were taken out for the next message. A newer event on a topic replaces the older one. */
    synchronized void putBack() {
        for (Topic topic : topics.values()) {
            Alert failed = topic.sending;
            Alert newer = topic.pending;
            if (failed != null) {
                topic.pending = newer == null ? failed : new Alert(newer.event(), failed.count() + newer.count());
                topic.sending = null;
            }
        }
    }
}
