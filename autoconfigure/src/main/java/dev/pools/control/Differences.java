package dev.pools.control;

import dev.pools.PoolSettings;
import dev.pools.Setting;
import java.util.List;

/** Compares settings. */
final class Differences {

    private Differences() {}

    /** Returns the settings that have different values in the two, or a value in only one. */
    static List<Setting<?>> between(PoolSettings one, PoolSettings other) {
        if (one.equals(other)) {
            return List.of();
        }
        return Setting.all().stream()
                .filter(key -> !one.find(key).equals(other.find(key)))
                .toList();
    }
}
