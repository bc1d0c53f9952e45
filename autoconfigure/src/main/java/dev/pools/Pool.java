package dev.pools;

import java.util.concurrent.Callable;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;

/**
 * A named, bounded thread pool. Every pool is also a {@link ThreadPoolExecutor}, and one of type {@code scheduled} is a
 * {@link ScheduledThreadPoolExecutor}.
 */
public interface Pool extends ExecutorService, PoolView {

    /** Returns the name under {@code pools.*}. */
    String name();

    /** Returns the settings in force. */
    PoolSettings settings();

    /** Returns the current counts. Reading resets nothing. */
    PoolStats stats();

    @Override
    Future<?> submit(Runnable task);

    @Override
    <T> Future<T> submit(Callable<T> task);
}
