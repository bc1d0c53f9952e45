package dev.pools.adopt;

import dev.pools.Pool;
import dev.pools.PoolView;
import dev.pools.control.ManagedPool;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** Knows which executors can be observed, and how. */
public final class ForeignPools {

    private ForeignPools() {}

    /**
     * Returns a view of the executor.
     *
     * @throws IllegalArgumentException if it is of a kind that cannot be observed
     */
    public static ManagedPool of(Executor executor) {
        if (inner(executor) instanceof Pool pool) {
            throw new IllegalArgumentException("This executor is in the registry already, as '" + pool.name() + "'.");
        }
        ManagedPool pool = find(executor);
        if (pool == null) {
            throw new IllegalArgumentException("A " + executor.getClass().getName() + " cannot be observed. "
                    + "Pass a ThreadPoolExecutor, ThreadPoolTaskExecutor or ThreadPoolTaskScheduler.");
        }
        return pool;
    }

    static @Nullable ManagedPool find(Object candidate) {
        if (isBackedByPool(candidate)) {
            return null;
        }
        if (candidate instanceof ThreadPoolTaskExecutor executor) {
            return new SpringPool(executor);
        }
        if (candidate instanceof ThreadPoolTaskScheduler scheduler) {
            return new JdkPool(scheduler::getScheduledThreadPoolExecutor);
        }
        return candidate instanceof ThreadPoolExecutor executor ? new JdkPool(() -> executor) : null;
    }

    /** Returns whether this is one of our pools, or one of Spring's types that hands its tasks to one. */
    static boolean isBackedByPool(Object candidate) {
        return inner(candidate) instanceof PoolView;
    }

    private static Object inner(Object candidate) {
        try {
            if (candidate instanceof ThreadPoolTaskExecutor executor) {
                return executor.getThreadPoolExecutor();
            }
            if (candidate instanceof ThreadPoolTaskScheduler scheduler) {
                return scheduler.getScheduledExecutor();
            }
        } catch (IllegalStateException notInitialized) {
            return candidate;
        }
        return candidate instanceof ConcurrentTaskExecutor wrapper ? wrapper.getConcurrentExecutor() : candidate;
    }
}
