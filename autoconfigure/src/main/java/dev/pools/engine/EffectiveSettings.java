package dev.pools.engine;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pools.Setting.BLOCK_TIMEOUT;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.DEADLINE;
import static dev.pools.Setting.FAIR;
import static dev.pools.Setting.GROWTH;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.LOG_FAILURES;
import static dev.pools.Setting.MAX_SHARE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.QUEUE_TIMEOUT;
import static dev.pools.Setting.QUEUE_TYPE;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.Setting.RUN_TIMEOUT;
import static dev.pools.Setting.TENANT_KEY;
import static dev.pools.Setting.TYPE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.FailureLogging;
import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolType;
import dev.pools.QueueType;
import dev.pools.RejectionPolicy;
import dev.pools.Setting;
import dev.pools.engine.task.Job;
import dev.pools.engine.task.TaskOptions;
import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * The settings in force, with those that every task needs unpacked. A time that is off is {@link #NEVER}.
 *
 * @param core the core size, which for an adaptive pool is its current size
 * @param max the maximum, likewise
 * @param sorted whether the settings ask for another order than that of arrival, or for a forecast of each wait
 */
record EffectiveSettings(
        String pool,
        PoolSettings all,
        PoolType type,
        int core,
        int max,
        int capacity,
        boolean threadsFirst,
        boolean coreTimesOut,
        long keepAliveNanos,
        RejectionPolicy policy,
        long queueTimeoutNanos,
        long runTimeoutNanos,
        long deadlineNanos,
        boolean sorted,
        FailureLogging logFailures,
        @Nullable String tenantKey) {

    static final long NEVER = TaskOptions.NO_DEADLINE;

    /** However long a name's tasks take, one may wait for this part of its deadline, or none would ever be timed again. */
    private static final int LEAST_WAIT_DIVISOR = 20;

    static EffectiveSettings of(String pool, PoolSettings settings, int adaptiveSize) {
        int core = settings.get(CORE_SIZE);
        int max = settings.get(MAX_SIZE);
        if (settings.get(ADAPTIVE)) {
            max = Math.min(max, Math.max(adaptiveSize, Math.max(1, core)));
            core = max;
        }
        return new EffectiveSettings(
                pool,
                settings,
                settings.get(TYPE),
                core,
                max,
                settings.get(QUEUE_CAPACITY),
                settings.get(GROWTH) == Growth.THREADS_FIRST,
                settings.get(ALLOW_CORE_THREAD_TIMEOUT),
                NANOSECONDS.convert(settings.get(KEEP_ALIVE)),
                settings.get(REJECTION_POLICY),
                nanosOrNever(settings.get(QUEUE_TIMEOUT)),
                nanosOrNever(settings.get(RUN_TIMEOUT)),
                nanosOrNever(settings.get(DEADLINE)),
                settings.get(QUEUE_TYPE) == QueueType.PRIORITY
                        || !settings.get(DEADLINE).isZero()
                        || isGrouped(settings),
                settings.get(LOG_FAILURES),
                settings.find(TENANT_KEY).orElse(null));
    }

    private static long nanosOrNever(Duration time) {
        return time.isZero() ? NEVER : NANOSECONDS.convert(time);
    }

    private static boolean isGrouped(PoolSettings settings) {
        return settings.get(FAIR) || settings.get(MAX_SHARE) < 1;
    }

    /** Returns whether tenants, or names, each have a share of the pool. */
    boolean isGrouped() {
        return isGrouped(all);
    }

    boolean isVirtual() {
        return type == PoolType.VIRTUAL;
    }

    /** Returns how many threads the pool starts for tasks that it could also queue. */
    int threadsForQueue() {
        return threadsFirst || capacity == 0 ? max : Math.max(1, core);
    }

    /** Returns the bound for ordered tasks that wait for their turn. With no queue, each would have taken a thread. */
    int capacityForOrdered() {
        return capacity == 0 ? max : capacity;
    }

    long blockTimeoutNanos() {
        return NANOSECONDS.convert(all.get(BLOCK_TIMEOUT));
    }

    long deadlineOf(Job job) {
        long own = job.options.deadlineNanos();
        return own == NEVER ? deadlineNanos : own;
    }

    /** Returns whether what becomes of a job depends on the time, so that no estimate of that will do. */
    boolean needsExactTime(Job job) {
        return deadlineOf(job) != NEVER
                || queueTimeoutNanos != NEVER
                || runTimeoutNanos != NEVER
                || type == PoolType.SCHEDULED;
    }

    /** Returns the wait after which a job is no longer to be started. */
    long longestWait(Job job) {
        long deadline = deadlineOf(job);
        if (deadline == NEVER) {
            return queueTimeoutNanos;
        }
        long inTime = job.probe ? deadline : deadline - job.expectedNanos();
        return Math.min(queueTimeoutNanos, Math.max(inTime, deadline / LEAST_WAIT_DIVISOR));
    }

    /** Names a setting as the user writes it. */
    String key(Setting<?> setting) {
        return "pools." + pool + "." + setting;
    }
}
