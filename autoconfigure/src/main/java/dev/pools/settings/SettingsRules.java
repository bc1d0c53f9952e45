package dev.pools.settings;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pools.Setting.BLOCKING_COEFFICIENT;
import static dev.pools.Setting.BLOCK_TIMEOUT;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.DAEMON;
import static dev.pools.Setting.DEADLINE;
import static dev.pools.Setting.FAIR;
import static dev.pools.Setting.GROWTH;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SHARE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.QUEUE_TIMEOUT;
import static dev.pools.Setting.QUEUE_TYPE;
import static dev.pools.Setting.REJECTION_HANDLER;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.Setting.RUN_TIMEOUT;
import static dev.pools.Setting.STUCK_AFTER;
import static dev.pools.Setting.THREAD_FACTORY;
import static dev.pools.Setting.THREAD_NAME_PREFIX;
import static dev.pools.Setting.THREAD_PRIORITY;
import static dev.pools.Setting.TYPE;

import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolType;
import dev.pools.QueueType;
import dev.pools.RejectionPolicy;
import dev.pools.Setting;
import java.time.Duration;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.regex.Pattern;

/** Which values, and which combinations of them, a pool can have: at start-up and on every later change. */
public final class SettingsRules {

    public static final int MAX_PLATFORM_THREADS = 10_000;
    public static final int MAX_VIRTUAL_THREADS = 1_000_000;
    static final int MAX_QUEUE_CAPACITY = 10_000_000;
    public static final int MAX_POOLS = 1_000;
    public static final int MAX_NAME_LENGTH = 100;
    /** Far enough from the range of {@link System#nanoTime()} that no deadline overflows. */
    public static final Duration MAX_DURATION = Duration.ofDays(365);

    private static final Pattern NAME = Pattern.compile("[A-Za-z0-9][\\w.-]*");
    private static final Pattern CONTROL_CHARACTER = Pattern.compile("\\p{Cc}");

    /**
     * One broken rule.
     *
     * @param message a sentence with the key, the value and the fix
     */
    public record Problem(Setting<?> setting, String message) {}

    private final PoolSettings settings;
    private final Map<Setting<?>, Problem> problems = new LinkedHashMap<>();

    private SettingsRules(PoolSettings settings) {
        this.settings = settings;
    }

    /** Returns at most one problem for each setting. A rule is skipped if a setting that it needs is absent. */
    public static List<Problem> check(PoolSettings settings) {
        SettingsRules rules = new SettingsRules(settings);
        rules.checkRanges();
        if (rules.problems.isEmpty() && settings.has(TYPE)) {
            rules.checkType(settings.get(TYPE));
        }
        if (rules.problems.isEmpty()) {
            rules.checkCombinations();
        }
        return List.copyOf(rules.problems.values());
    }

    /**
     * Checks that a pool's name can stand in a URL, a meter tag and a log line.
     *
     * @throws IllegalArgumentException if it cannot
     */
    public static void checkName(String name) {
        if (name.length() > MAX_NAME_LENGTH || !NAME.matcher(name).matches()) {
            throw new IllegalArgumentException("'" + SettingValues.printable(name) + "' cannot name a pool: use 1 to "
                    + MAX_NAME_LENGTH + " ASCII letters, digits and dashes, a letter first.");
        }
    }

    static int maxThreads(PoolType type) {
        return type == PoolType.VIRTUAL ? MAX_VIRTUAL_THREADS : MAX_PLATFORM_THREADS;
    }

    private void checkRanges() {
        int threads = maxThreads(settings.find(TYPE).orElse(PoolType.STANDARD));
        between(CORE_SIZE, 0, threads, "use 0 to " + threads);
        between(MAX_SIZE, 1, threads, "use 1 to " + threads);
        between(
                QUEUE_CAPACITY,
                0,
                MAX_QUEUE_CAPACITY,
                "there is no unbounded queue, so use 0 (direct hand-off) to " + MAX_QUEUE_CAPACITY);
        between(THREAD_PRIORITY, Thread.MIN_PRIORITY, Thread.MAX_PRIORITY, "use 1 to 10");
        between(
                BLOCKING_COEFFICIENT,
                0.0,
                Math.nextDown(1.0),
                "use the share of its time that a task waits, from 0 to below 1, such as 0.9");
        between(MAX_SHARE, Double.MIN_VALUE, 1.0, "use a share of the threads above 0 and up to 1, such as 0.75");
        for (Setting<Duration> time :
                List.of(KEEP_ALIVE, BLOCK_TIMEOUT, QUEUE_TIMEOUT, RUN_TIMEOUT, STUCK_AFTER, DEADLINE)) {
            Duration value = settings.find(time).orElse(Duration.ZERO);
            refuse(time, value.isNegative(), "is negative: use a duration such as 30s");
            refuse(time, value.compareTo(MAX_DURATION) > 0, "is too long: use at most 365d");
        }
        forbid(BLOCK_TIMEOUT, Duration.ZERO, "would never wait: use more, or rejection-policy abort");
        forbid(STUCK_AFTER, Duration.ZERO, "would call every task stuck: use more, such as 5m");
        String prefix = settings.find(THREAD_NAME_PREFIX).orElse("");
        refuse(
                THREAD_NAME_PREFIX,
                prefix.length() > 2 * MAX_NAME_LENGTH,
                "is too long: use at most " + 2 * MAX_NAME_LENGTH + " characters");
        refuse(
                THREAD_NAME_PREFIX,
                CONTROL_CHARACTER.matcher(prefix).find(),
                "has control characters: remove them. Boot reads a .properties file as ISO-8859-1, so escape other letters there");
    }

    private void checkType(PoolType type) {
        if (type != PoolType.SCHEDULED) {
            forbid(QUEUE_TYPE, QueueType.DELAY, "belongs to scheduled pools: set type to scheduled");
        }
        switch (type) {
            case STANDARD -> {}
            case FIXED -> checkFixed();
            case SINGLE -> checkSingle();
            case CACHED -> checkCached();
            case SCHEDULED -> checkScheduled();
            case VIRTUAL -> checkVirtual();
        }
    }

    private void checkFixed() {
        forbid(ADAPTIVE, true, "does not suit a fixed pool, which has one size: use type standard");
        if (settings.has(CORE_SIZE)) {
            int core = settings.get(CORE_SIZE);
            require(
                    MAX_SIZE,
                    core,
                    "differs from core-size " + core + ", but a fixed pool has one size: set both to it");
        }
    }

    private void checkSingle() {
        String reason = "would break the strict order of a single pool: remove it, or use type standard";
        require(CORE_SIZE, 1, "does not suit a single pool, which has one thread: use type standard");
        require(MAX_SIZE, 1, reason);
        refuse(Setting.WORKLOAD, true, reason);
        refuse(BLOCKING_COEFFICIENT, true, reason);
        forbid(ADAPTIVE, true, reason);
        forbid(REJECTION_POLICY, RejectionPolicy.CALLER_RUNS, reason);
        forbid(QUEUE_TYPE, QueueType.PRIORITY, reason);
        forbid(FAIR, true, reason);
        require(MAX_SHARE, 1.0, reason);
    }

    private void checkCached() {
        String reason = "does not suit a cached pool, which has no queue and no core: remove it, or use type standard";
        require(CORE_SIZE, 0, reason);
        forbid(FAIR, true, reason);
        require(QUEUE_CAPACITY, 0, reason);
        refuse(QUEUE_TYPE, !canHandOff(), reason);
    }

    private void checkScheduled() {
        String reason = "does not suit a scheduled pool, where every task waits in a delay queue until it is due: ";
        require(QUEUE_TYPE, QueueType.DELAY, reason + "remove it");
        forbid(QUEUE_CAPACITY, 0, reason + "use at least 1");
        forbid(REJECTION_POLICY, RejectionPolicy.CALLER_RUNS, reason + "use abort or block");
        forbid(GROWTH, Growth.THREADS_FIRST, reason + "remove it and raise core-size");
        require(DEADLINE, Duration.ZERO, reason + "use queue-timeout");
        forbid(FAIR, true, reason + "remove it");
        require(MAX_SHARE, 1.0, reason + "remove it");
    }

    private void checkVirtual() {
        String reason = "cannot apply to virtual threads, which the JVM makes, as daemons of one priority: remove it";
        require(DAEMON, true, reason);
        require(THREAD_PRIORITY, Thread.NORM_PRIORITY, reason);
        refuse(THREAD_FACTORY, true, reason);
    }

    private void checkCombinations() {
        if (settings.has(CORE_SIZE) && settings.has(MAX_SIZE)) {
            int core = settings.get(CORE_SIZE);
            int max = settings.get(MAX_SIZE);
            refuse(CORE_SIZE, core > max, "is above max-size " + max + ": lower it, or raise max-size too");
            if (core == max) {
                forbid(ADAPTIVE, true, "has no room to move: set max-size above core-size, which is " + max);
            }
        }
        if (is(ALLOW_CORE_THREAD_TIMEOUT, true)) {
            forbid(KEEP_ALIVE, Duration.ZERO, "cannot go with allow-core-thread-timeout: use more, such as 60s");
        }
        if (is(QUEUE_TYPE, QueueType.SYNCHRONOUS)) {
            require(
                    QUEUE_CAPACITY,
                    0,
                    "does not suit queue-type synchronous, which holds nothing: use 0, or queue-type resizable");
        } else if (settings.has(QUEUE_TYPE) && !canHandOff()) {
            forbid(
                    QUEUE_CAPACITY,
                    0,
                    "does not suit queue-type " + settings.get(QUEUE_TYPE)
                            + ": use at least 1, or queue-type resizable for hand-off");
        }
        if (is(QUEUE_CAPACITY, 0) || is(QUEUE_TYPE, QueueType.SYNCHRONOUS)) {
            forbid(FAIR, true, "chooses among queued tasks, and this pool has no queue: give it one, or use max-share");
        }
        if (settings.has(REJECTION_HANDLER)) {
            require(
                    REJECTION_POLICY,
                    RejectionPolicy.ABORT,
                    "would have no effect, because rejection-handler decides: keep one of the two");
        }
    }

    private boolean canHandOff() {
        return is(QUEUE_TYPE, QueueType.RESIZABLE) || is(QUEUE_TYPE, QueueType.SYNCHRONOUS);
    }

    private <T> boolean is(Setting<T> setting, T value) {
        return value.equals(settings.find(setting).orElse(null));
    }

    private <T extends Comparable<T>> void between(Setting<T> setting, T least, T most, String fix) {
        T value = settings.find(setting).orElse(least);
        refuse(setting, value.compareTo(least) < 0 || value.compareTo(most) > 0, "is out of range: " + fix);
    }

    private <T> void forbid(Setting<T> setting, T value, String reasonAndFix) {
        refuse(setting, is(setting, value), reasonAndFix);
    }

    private <T> void require(Setting<T> setting, T value, String reasonAndFix) {
        refuse(setting, !is(setting, value), reasonAndFix);
    }

    private void refuse(Setting<?> setting, boolean wrong, String reasonAndFix) {
        if (wrong && settings.has(setting)) {
            String value = SettingValues.printable(settings.get(setting));
            problems.putIfAbsent(setting, new Problem(setting, setting + " " + value + " " + reasonAndFix + "."));
        }
    }
}
