package dev.pools.settings;

import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.settings.SettingsRules.Problem;
import java.util.List;
import java.util.Map;
import java.util.stream.Collectors;

/**
 * All that {@code pools.*} says.
 *
 * @param defaults what is written under {@code pools.defaults}
 */
public record PoolsConfiguration(Map<String, ConfiguredPool> pools, PoolSettings defaults) {

    public static final PoolsConfiguration EMPTY = new PoolsConfiguration(Map.of(), PoolSettings.none());

    /**
     * Completes the settings of a pool that is made from code, as if they were written under its name.
     *
     * @throws IllegalArgumentException if the name or the settings are invalid
     */
    public ConfiguredPool complete(String name, PoolSettings own) {
        SettingsRules.checkName(name);
        requireNone(
                name,
                Inheritance.contradictions(defaults.only(Setting.TYPE::equals).with(own)));
        PoolSettings settings =
                new Inheritance(defaults, Runtime.getRuntime().availableProcessors()).complete(name, own);
        requireNone(name, SettingsRules.check(settings));
        return new ConfiguredPool(settings, own.has(Setting.MAX_SIZE) || defaults.has(Setting.MAX_SIZE));
    }

    private static void requireNone(String name, List<Problem> problems) {
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException("Pool '" + name + "' cannot be made: "
                    + problems.stream().map(Problem::message).collect(Collectors.joining(" ")));
        }
    }
}
