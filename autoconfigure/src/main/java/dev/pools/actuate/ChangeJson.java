package dev.pools.actuate;

import dev.pools.PoolChange;
import dev.pools.PoolSnapshot;
import dev.pools.Setting;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.TreeMap;

/** Changes as the endpoint shows them. */
final class ChangeJson {

    private ChangeJson() {}

    static Json historyEntry(PoolChange change) {
        return new Json()
                .put("time", change.time())
                .put("source", change.source())
                .put("principal", change.principal())
                .put("reason", change.reason())
                .putAll(effect(change));
    }

    static Json effect(PoolChange change) {
        return effect(change, change.notes());
    }

    /** Tells the author of an override what it did, and what would make it last. */
    static Json override(PoolChange change, PoolSnapshot pool) {
        List<String> notes = new ArrayList<>(change.notes());
        Json properties = new Json();
        boolean adopted = pool.origin() == PoolSnapshot.Origin.ADOPTED;
        if (!pool.overrides().isEmpty()) {
            notes.add(lifetime(pool.overrides()) + " To keep it, "
                    + (adopted
                            ? "change the code or configuration that creates this executor."
                            : "add the listed properties to the configuration."));
        }
        if (!adopted) {
            // Earlier overrides too: the new values may be valid only together with them.
            for (PoolSnapshot.Overridden override : pool.overrides()) {
                properties.put("pools." + pool.name() + "." + override.setting(), override.value());
            }
        }
        return effect(change, notes).put("persistent", false).put("properties", properties);
    }

    private static String lifetime(List<PoolSnapshot.Overridden> overrides) {
        Map<Instant, List<String>> timed = new TreeMap<>();
        List<String> untimed = new ArrayList<>();
        for (PoolSnapshot.Overridden override : overrides) {
            Instant expiresAt = override.expiresAt();
            List<String> keys = expiresAt == null
                    ? untimed
                    : timed.computeIfAbsent(expiresAt.truncatedTo(ChronoUnit.SECONDS), _ -> new ArrayList<>());
            keys.add(override.setting().key());
        }
        boolean allAlike = timed.size() + (untimed.isEmpty() ? 0 : 1) == 1;
        List<String> ends = new ArrayList<>();
        timed.forEach((time, keys) -> ends.add("undone at " + time + (allAlike ? "" : " " + keys)));
        if (!untimed.isEmpty()) {
            ends.add("lost at a restart" + (allAlike ? "" : " " + untimed));
        }
        return "The change holds for this instance only and is " + String.join(", and ", ends) + ".";
    }

    private static Json effect(PoolChange change, List<String> notes) {
        Json changed = new Json();
        // A reset can leave a setting, such as tenant-key, with no value.
        for (Setting<?> setting : change.before().with(change.after()).keys()) {
            changed.put(
                    setting.camelCaseKey(),
                    new Json()
                            .put("from", change.before().find(setting).orElse(null))
                            .put("to", change.after().find(setting).orElse(null)));
        }
        return new Json().put("changed", changed).put("notes", notes);
    }
}
