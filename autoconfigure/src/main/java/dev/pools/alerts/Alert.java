package dev.pools.alerts;

import dev.pools.Finding;
import dev.pools.PoolChange;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.settings.SettingValues;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/**
 * The latest event about one pool's findings of one kind, or about its settings.
 *
 * @param count how often the finding opened, or the settings changed, since the last message on this topic
 */
record Alert(PoolEvent event, int count) {

    private static final int MAX_USER_TEXT = 200;

    /** Returns the finding that an event opens or closes. */
    static @Nullable Finding findingOf(PoolEvent event) {
        if (event instanceof PoolEvent.FindingOpened opened) {
            return opened.finding();
        }
        return event instanceof PoolEvent.FindingClosed closed ? closed.finding() : null;
    }

    /** Returns the kind of finding that this announces, or null for any other event. */
    Finding.@Nullable Kind opens() {
        return event instanceof PoolEvent.FindingOpened opened
                ? opened.finding().kind()
                : null;
    }

    /** Returns one line for a chat. */
    String text() {
        Finding finding = findingOf(event);
        String news;
        if (finding == null) {
            news = "changed: " + describe(((PoolEvent.Changed) event).change());
        } else if (event instanceof PoolEvent.FindingOpened) {
            news = finding.kind() + (count == 0 ? ", new diagnosis: " : ": ") + finding.message() + " "
                    + finding.advice();
        } else {
            news = finding.kind() + ": cleared.";
        }
        boolean unannounced = count > (event instanceof PoolEvent.FindingClosed ? 0 : 1);
        String repeats = (finding == null ? " Changes" : " Times opened") + " since the last message: " + count + ".";
        return ("Pool '" + event.pool() + "' " + news + (unannounced ? repeats : "")).replaceAll("\\R|\\p{Cc}", " ");
    }

    private static String describe(PoolChange change) {
        return SettingValues.changed(change) + " (" + change.source()
                + (change.principal() == null ? "" : ", by " + StringUtils.truncate(change.principal(), MAX_USER_TEXT))
                + (change.reason() == null ? "" : ": " + StringUtils.truncate(change.reason(), MAX_USER_TEXT))
                + ").";
    }

    /** Returns the fields of the generic JSON format. */
    Map<String, @Nullable Object> fields() {
        Map<String, @Nullable Object> fields = new LinkedHashMap<>();
        fields.put("pool", event.pool());
        Finding finding = findingOf(event);
        if (finding == null) {
            PoolChange change = ((PoolEvent.Changed) event).change();
            fields.put("event", "changed");
            fields.put("time", change.time().toString());
            fields.put("source", change.source().toString());
            fields.put("principal", change.principal());
            fields.put("reason", change.reason());
            fields.put("before", values(change.before()));
            fields.put("after", values(change.after()));
        } else {
            fields.put("event", event instanceof PoolEvent.FindingOpened ? "opened" : "closed");
            fields.put("kind", finding.kind().toString());
            fields.put("since", finding.since().toString());
            fields.put("message", finding.message());
            fields.put("advice", finding.advice());
        }
        fields.put("count", count);
        return fields;
    }

    private static Map<String, Object> values(PoolSettings settings) {
        Map<String, Object> values = new LinkedHashMap<>();
        settings.keys().forEach(key -> values.put(key.camelCaseKey(), settings.get(key)));
        return values;
    }
}
