package dev.pools;

import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.regex.Pattern;

/**
 * One key under {@code pools.<name>}.
 *
 * @param <T> the type of its value
 */
public final class Setting<T> {

    public static final Setting<PoolType> TYPE = fixed("type", PoolType.class);
    public static final Setting<Integer> CORE_SIZE = live("core-size", Integer.class);
    public static final Setting<Integer> MAX_SIZE = live("max-size", Integer.class);
    public static final Setting<Duration> KEEP_ALIVE = live("keep-alive", Duration.class);
    public static final Setting<Boolean> ALLOW_CORE_THREAD_TIMEOUT = live("allow-core-thread-timeout", Boolean.class);
    public static final Setting<Boolean> PRESTART_CORE_THREADS = fixed("prestart-core-threads", Boolean.class);
    public static final Setting<Integer> QUEUE_CAPACITY = live("queue-capacity", Integer.class);
    public static final Setting<QueueType> QUEUE_TYPE = fixed("queue-type", QueueType.class);
    public static final Setting<String> THREAD_NAME_PREFIX = fixed("thread-name-prefix", String.class);
    public static final Setting<Boolean> DAEMON = fixed("daemon", Boolean.class);
    public static final Setting<Integer> THREAD_PRIORITY = fixed("thread-priority", Integer.class);
    public static final Setting<String> THREAD_FACTORY = fixed("thread-factory", String.class);
    public static final Setting<RejectionPolicy> REJECTION_POLICY = live("rejection-policy", RejectionPolicy.class);
    public static final Setting<Duration> BLOCK_TIMEOUT = live("block-timeout", Duration.class);
    public static final Setting<String> REJECTION_HANDLER = fixed("rejection-handler", String.class);
    public static final Setting<Workload> WORKLOAD = fixed("workload", Workload.class);
    public static final Setting<Double> BLOCKING_COEFFICIENT = fixed("blocking-coefficient", Double.class);
    public static final Setting<Growth> GROWTH = live("growth", Growth.class);
    public static final Setting<Boolean> ADAPTIVE = live("adaptive", Boolean.class);
    /** Zero is off. */
    public static final Setting<Duration> QUEUE_TIMEOUT = live("queue-timeout", Duration.class);
    /** Zero is off. */
    public static final Setting<Duration> RUN_TIMEOUT = live("run-timeout", Duration.class);

    public static final Setting<Duration> STUCK_AFTER = live("stuck-after", Duration.class);
    public static final Setting<Boolean> PROPAGATE_CONTEXT = fixed("propagate-context", Boolean.class);

    /** Zero is off. */
    public static final Setting<Duration> DEADLINE = live("deadline", Duration.class);

    public static final Setting<Boolean> FAIR = live("fair", Boolean.class);
    public static final Setting<Double> MAX_SHARE = live("max-share", Double.class);
    public static final Setting<String> TENANT_KEY = live("tenant-key", String.class);
    public static final Setting<FailureLogging> LOG_FAILURES = live("log-failures", FailureLogging.class);
    public static final Setting<Boolean> AWAIT_TERMINATION = fixed("await-termination", Boolean.class);

    private static final List<Setting<?>> ALL = List.of(
            TYPE,
            CORE_SIZE,
            MAX_SIZE,
            KEEP_ALIVE,
            ALLOW_CORE_THREAD_TIMEOUT,
            PRESTART_CORE_THREADS,
            QUEUE_CAPACITY,
            QUEUE_TYPE,
            THREAD_NAME_PREFIX,
            DAEMON,
            THREAD_PRIORITY,
            THREAD_FACTORY,
            REJECTION_POLICY,
            BLOCK_TIMEOUT,
            REJECTION_HANDLER,
            WORKLOAD,
            BLOCKING_COEFFICIENT,
            GROWTH,
            ADAPTIVE,
            QUEUE_TIMEOUT,
            RUN_TIMEOUT,
            STUCK_AFTER,
            PROPAGATE_CONTEXT,
            DEADLINE,
            FAIR,
            MAX_SHARE,
            TENANT_KEY,
            LOG_FAILURES,
            AWAIT_TERMINATION);

    private final String key;
    private final String camelCaseKey;
    private final Class<T> type;
    private final boolean live;

    private Setting(String key, Class<T> type, boolean live) {
        this.key = key;
        this.camelCaseKey = Pattern.compile("-(.)")
                .matcher(key)
                .replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT));
        this.type = type;
        this.live = live;
    }

    private static <T> Setting<T> live(String key, Class<T> type) {
        return new Setting<>(key, type, true);
    }

    private static <T> Setting<T> fixed(String key, Class<T> type) {
        return new Setting<>(key, type, false);
    }

    /** Returns every setting, in the order in which they are shown. */
    public static List<Setting<?>> all() {
        return ALL;
    }

    /** Returns the key as configuration files spell it, such as {@code core-size}. */
    public String key() {
        return key;
    }

    /** Returns the key as the endpoint spells it, such as {@code coreSize}. */
    public String camelCaseKey() {
        return camelCaseKey;
    }

    /** Returns the type of the value. */
    public Class<T> type() {
        return type;
    }

    /** Returns whether the value can change while the pool runs. */
    public boolean isLive() {
        return live;
    }

    @Override
    public String toString() {
        return key;
    }
}
