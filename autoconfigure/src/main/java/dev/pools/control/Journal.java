package dev.pools.control;

import dev.pools.PoolChange;
import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.settings.SettingValues;
import java.util.ArrayList;
import java.util.Iterator;
import java.util.List;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;

/** Makes one pool's changes known: in its history, in the log and as events. */
final class Journal {

    static final int MAX_CHANGES = 100;
    /** Adaptive decisions have a limit of their own, so they never push out the other changes. */
    static final int MAX_DECISIONS = 50;

    private static final Log LOG = LogFactory.getLog(PoolRegistry.class);
    private static final Pattern CONTROL_CHARACTERS = Pattern.compile("[\\p{Cc}\\p{Zl}\\p{Zp}]");

    private final List<PoolChange> newestFirst = new ArrayList<>();
    private final Consumer<PoolEvent> events;

    Journal(Consumer<PoolEvent> events) {
        this.events = events;
    }

    void add(PoolChange change) {
        remember(change);
        if (!isDecision(change)) {
            LOG.info(line(change));
        } else if (LOG.isDebugEnabled()) {
            LOG.debug(line(change));
        }
        if (isDecision(change) || !change.after().isEmpty() || !change.before().isEmpty()) {
            events.accept(new PoolEvent.Changed(change));
        }
    }

    List<PoolChange> newestFirst() {
        return List.copyOf(newestFirst);
    }

    private void remember(PoolChange change) {
        newestFirst.add(0, change);
        int room = isDecision(change) ? MAX_DECISIONS : MAX_CHANGES;
        for (Iterator<PoolChange> older = newestFirst.iterator(); older.hasNext(); ) {
            if (isDecision(older.next()) == isDecision(change) && --room < 0) {
                older.remove();
            }
        }
    }

    private static boolean isDecision(PoolChange change) {
        return change.source() == PoolChange.Source.ADAPTIVE;
    }

    private static String line(PoolChange change) {
        String line = "Pool '" + change.pool() + "': " + SettingValues.changed(change) + " (source: " + change.source()
                + (change.principal() == null ? "" : ", by: " + change.principal())
                + (change.reason() == null ? "" : ", reason: " + change.reason())
                + ") " + String.join(" ", change.notes());
        return CONTROL_CHARACTERS.matcher(line).replaceAll(" ").strip();
    }
}
