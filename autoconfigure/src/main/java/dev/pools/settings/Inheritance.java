package dev.pools.settings;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.BLOCKING_COEFFICIENT;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.DAEMON;
import static dev.pools.Setting.GROWTH;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.QUEUE_TYPE;
import static dev.pools.Setting.REJECTION_HANDLER;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.Setting.THREAD_FACTORY;
import static dev.pools.Setting.THREAD_NAME_PREFIX;
import static dev.pools.Setting.THREAD_PRIORITY;
import static dev.pools.Setting.TYPE;
import static dev.pools.Setting.WORKLOAD;

import dev.pools.FailureLogging;
import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolType;
import dev.pools.QueueType;
import dev.pools.RejectionPolicy;
import dev.pools.Setting;
import dev.pools.settings.SettingsRules.Problem;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;

/** Completes a pool's own keys from its type, then {@code pools.defaults}, then the built-in values. */
public final class Inheritance {

    private static final PoolSettings BUILT_IN = PoolSettings.of(Setting.KEEP_ALIVE, Duration.ofSeconds(60))
            .with(Setting.ALLOW_CORE_THREAD_TIMEOUT, false)
            .with(Setting.PRESTART_CORE_THREADS, false)
            .with(QUEUE_CAPACITY, 1000)
            .with(QUEUE_TYPE, QueueType.RESIZABLE)
            .with(DAEMON, false)
            .with(THREAD_PRIORITY, Thread.NORM_PRIORITY)
            .with(REJECTION_POLICY, RejectionPolicy.ABORT)
            .with(Setting.BLOCK_TIMEOUT, Duration.ofSeconds(5))
            .with(GROWTH, Growth.QUEUE_FIRST)
            .with(ADAPTIVE, false)
            .with(Setting.QUEUE_TIMEOUT, Duration.ZERO)
            .with(Setting.RUN_TIMEOUT, Duration.ZERO)
            .with(Setting.STUCK_AFTER, Duration.ofMinutes(5))
            .with(Setting.PROPAGATE_CONTEXT, false)
            .with(Setting.DEADLINE, Duration.ZERO)
            .with(Setting.FAIR, false)
            .with(Setting.MAX_SHARE, 1.0)
            .with(Setting.LOG_FAILURES, FailureLogging.FIRST)
            .with(Setting.AWAIT_TERMINATION, true);

    /** Pairs of keys that set the same thing, so that only one of them may be written. */
    private static final Map<Setting<?>, Setting<?>> EXCLUDES = Map.of(
            REJECTION_POLICY, REJECTION_HANDLER,
            WORKLOAD, BLOCKING_COEFFICIENT,
            THREAD_NAME_PREFIX, THREAD_FACTORY,
            DAEMON, THREAD_FACTORY,
            THREAD_PRIORITY, THREAD_FACTORY);

    private final PoolSettings defaults;
    private final int processors;

    public Inheritance(PoolSettings defaults, int processors) {
        this.defaults = defaults;
        this.processors = processors;
    }

    /** Returns what is wrong with keys that were written together, before anything is filled in. */
    public static List<Problem> contradictions(PoolSettings written) {
        List<Problem> problems = new ArrayList<>();
        for (Setting<?> key : written.keys()) {
            Setting<?> excluded = EXCLUDES.get(key);
            if (excluded != null && written.has(excluded)) {
                problems.add(new Problem(key, key + " and " + excluded + " exclude each other: keep one."));
            }
        }
        return problems.isEmpty() ? SettingsRules.check(written) : problems;
    }

    public PoolSettings complete(String name, PoolSettings own) {
        PoolType inheritedType = defaults.find(TYPE).orElse(PoolType.STANDARD);
        PoolType type = own.find(TYPE).orElse(inheritedType);
        PoolSettings preset = preset(type);
        // If the defaults were written for another type of pool, this type's preset takes precedence over them.
        PoolSettings inherited = type == inheritedType
                ? defaults
                : defaults.only(key -> !preset.has(key) && !(preset.has(MAX_SIZE) && Sizes.isFormula(key)));

        boolean adaptive = inherited.with(own).find(ADAPTIVE).orElse(false);
        PoolSettings settings =
                own.with(TYPE, type).with(new Sizes(type, processors).of(preset, inherited, own, adaptive));
        for (Setting<?> key : inherited.keys()) {
            PoolSettings with = inherited.only(key::equals).with(settings);
            if (contradictions(with).isEmpty()) {
                settings = with;
            }
        }

        PoolSettings builtIn = BUILT_IN.with(THREAD_NAME_PREFIX, name + "-").with(preset);
        boolean handOff = settings.find(QUEUE_TYPE).orElse(null) == QueueType.SYNCHRONOUS;
        return SettingValues.withoutCleared((handOff ? builtIn.with(QUEUE_CAPACITY, 0) : builtIn).with(settings));
    }

    private static PoolSettings preset(PoolType type) {
        return switch (type) {
            case STANDARD, FIXED -> PoolSettings.none();
            case SINGLE -> PoolSettings.of(CORE_SIZE, 1).with(MAX_SIZE, 1);
            case CACHED -> PoolSettings.of(CORE_SIZE, 0).with(MAX_SIZE, 256).with(QUEUE_CAPACITY, 0);
            case SCHEDULED -> PoolSettings.of(QUEUE_TYPE, QueueType.DELAY);
            case VIRTUAL ->
                PoolSettings.of(CORE_SIZE, 0)
                        .with(MAX_SIZE, 1000)
                        .with(GROWTH, Growth.THREADS_FIRST)
                        .with(DAEMON, true);
        };
    }
}
