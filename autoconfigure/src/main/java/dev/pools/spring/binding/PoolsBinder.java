package dev.pools.spring.binding;

import static java.util.Objects.requireNonNull;

import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.settings.ConfiguredPool;
import dev.pools.settings.Inheritance;
import dev.pools.settings.PoolsConfiguration;
import dev.pools.settings.SettingValues;
import dev.pools.settings.SettingsRules;
import dev.pools.settings.SettingsRules.Problem;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.core.env.ConfigurableEnvironment;

/** Turns {@code pools.*} into complete, valid settings. */
public final class PoolsBinder {

    /** A pool's settings, and where they were written. */
    public record Bound(String name, PoolSettings settings, Declaration own, Map<Setting<?>, Property> defaults) {

        public Property originOf(Setting<?> setting) {
            boolean size = setting == Setting.CORE_SIZE || setting == Setting.MAX_SIZE;
            Setting<?> source = size ? Setting.BLOCKING_COEFFICIENT : setting;
            for (Map<Setting<?>, Property> written : List.of(own.properties(), defaults)) {
                Property property = written.getOrDefault(setting, written.get(source));
                if (property != null) {
                    return property;
                }
            }
            return own.first();
        }
    }

    private final ConfigurableEnvironment environment;
    private final Problems problems = new Problems();
    private final Declarations declarations;
    private final PoolSettings defaults;
    private final List<Bound> pools = new ArrayList<>();

    /**
     * Reads the environment afresh.
     *
     * @throws IllegalArgumentException with the key, value, origin and fix of each mistake
     */
    public PoolsBinder(ConfigurableEnvironment environment) {
        this(environment, Runtime.getRuntime().availableProcessors());
    }

    public PoolsBinder(ConfigurableEnvironment environment, int processors) {
        this.environment = environment;
        this.declarations = new Declarations(environment, problems);
        this.defaults = read(declarations.defaults(), PoolSettings.none());
        PoolSettings inheritedType = defaults.only(Setting.TYPE::equals);
        Inheritance inheritance = new Inheritance(defaults, processors);
        for (Declaration pool : declarations.pools()) {
            String name = pool.name();
            PoolSettings settings = inheritance.complete(name, read(pool.properties(), inheritedType));
            add(new Bound(name, settings, pool, declarations.defaults()));
        }
        problems.throwIfAny();
    }

    public SortedMap<String, ConfiguredPool> byName() {
        SortedMap<String, ConfiguredPool> byName = new TreeMap<>();
        for (Bound pool : pools) {
            boolean maxSizeGiven = pool.own().properties().containsKey(Setting.MAX_SIZE)
                    || pool.defaults().containsKey(Setting.MAX_SIZE);
            byName.put(pool.name(), new ConfiguredPool(pool.settings(), maxSizeGiven));
        }
        return byName;
    }

    public PoolsConfiguration configuration() {
        return new PoolsConfiguration(byName(), defaults);
    }

    public List<Bound> pools() {
        return pools;
    }

    public Declarations declarations() {
        return declarations;
    }

    private void add(Bound pool) {
        try {
            SettingsRules.checkName(pool.name());
        } catch (IllegalArgumentException e) {
            problems.add(pool.own().first(), String.valueOf(e.getMessage()));
            return;
        }
        for (Problem problem : SettingsRules.check(pool.settings())) {
            problems.add(pool.originOf(problem.setting()), problem.message());
        }
        pools.add(pool);
    }

    /** Returns the keys that were written; none if they are wrong, so that one mistake is not reported as several. */
    private PoolSettings read(Map<Setting<?>, Property> properties, PoolSettings inheritedType) {
        PoolSettings written = parse(properties);
        List<Problem> wrong = Inheritance.contradictions(inheritedType.with(written));
        for (Problem problem : wrong) {
            // The type, if it is inherited, has been checked with the defaults.
            problems.add(requireNonNull(properties.get(problem.setting())), problem.message());
        }
        return wrong.isEmpty() ? written : PoolSettings.none();
    }

    private PoolSettings parse(Map<Setting<?>, Property> properties) {
        PoolSettings settings = PoolSettings.none();
        for (Map.Entry<Setting<?>, Property> entry : properties.entrySet()) {
            try {
                String text = resolve(entry.getValue().text());
                if (!text.isBlank() || SettingValues.canBeCleared(entry.getKey())) {
                    settings = settings.with(SettingValues.parse(entry.getKey(), text));
                }
            } catch (IllegalArgumentException e) {
                problems.add(entry.getValue(), String.valueOf(e.getMessage()));
            }
        }
        return settings;
    }

    private String resolve(String text) {
        try {
            return environment.resolveRequiredPlaceholders(text);
        } catch (IllegalArgumentException unresolved) {
            // Spring quotes the whole value.
            throw new IllegalArgumentException(SettingValues.printable(unresolved.getMessage()), unresolved);
        }
    }
}
