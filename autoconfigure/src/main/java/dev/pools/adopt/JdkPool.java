package dev.pools.adopt;

import static dev.pools.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.GROWTH;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.Setting.TYPE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.PoolType;
import dev.pools.RejectionPolicy;
import dev.pools.Setting;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Supplier;

/** A {@link ThreadPoolExecutor}, on its own or inside one of Spring's executors. */
class JdkPool extends ForeignPool {

    private static final Map<Class<?>, RejectionPolicy> POLICIES = Map.of(
            ThreadPoolExecutor.AbortPolicy.class, RejectionPolicy.ABORT,
            ThreadPoolExecutor.CallerRunsPolicy.class, RejectionPolicy.CALLER_RUNS,
            ThreadPoolExecutor.DiscardPolicy.class, RejectionPolicy.DISCARD,
            ThreadPoolExecutor.DiscardOldestPolicy.class, RejectionPolicy.DISCARD_OLDEST);

    /** Spring's executors make a new one each time they are initialized. */
    private final Supplier<ThreadPoolExecutor> current;

    private final PoolSettings capacity;

    JdkPool(Supplier<ThreadPoolExecutor> current) {
        this.current = current;
        this.capacity = QueueBound.capacity(current.get().getQueue());
    }

    ThreadPoolExecutor executor() {
        return current.get();
    }

    @Override
    public PoolSettings settings() {
        ThreadPoolExecutor executor = current.get();
        PoolSettings settings = capacity.with(CORE_SIZE, executor.getCorePoolSize())
                .with(KEEP_ALIVE, Duration.ofNanos(executor.getKeepAliveTime(NANOSECONDS)))
                .with(ALLOW_CORE_THREAD_TIMEOUT, executor.allowsCoreThreadTimeOut());
        RejectionPolicy policy =
                POLICIES.get(executor.getRejectedExecutionHandler().getClass());
        if (policy != null) {
            settings = settings.with(REJECTION_POLICY, policy);
        }
        return isScheduler()
                ? settings.with(TYPE, PoolType.SCHEDULED)
                : settings.with(MAX_SIZE, executor.getMaximumPoolSize()).with(GROWTH, Growth.QUEUE_FIRST);
    }

    @Override
    public PoolStats stats() {
        ThreadPoolExecutor executor = current.get();
        return new PoolStats(
                executor.getPoolSize(),
                executor.getActiveCount(),
                executor.getQueue().size(),
                executor.getCorePoolSize(),
                // A scheduler claims a maximum of Integer.MAX_VALUE, but never grows past its core.
                isScheduler() ? Math.max(1, executor.getCorePoolSize()) : executor.getMaximumPoolSize(),
                QueueBound.room(executor.getQueue()),
                executor.getLargestPoolSize(),
                executor.getTaskCount(),
                executor.getCompletedTaskCount(),
                null);
    }

    @Override
    Set<Setting<?>> changeable() {
        return isScheduler() ? Set.of(CORE_SIZE) : SIZES_AND_KEEP_ALIVE;
    }

    @Override
    boolean isStopped() {
        return current.get().isShutdown();
    }

    @Override
    void setCoreSize(int size) {
        current.get().setCorePoolSize(size);
    }

    @Override
    void setMaxSize(int size) {
        current.get().setMaximumPoolSize(size);
    }

    @Override
    void setKeepAlive(Duration keepAlive) {
        current.get().setKeepAliveTime(NANOSECONDS.convert(keepAlive), NANOSECONDS);
    }

    private boolean isScheduler() {
        return current.get() instanceof ScheduledThreadPoolExecutor;
    }
}
