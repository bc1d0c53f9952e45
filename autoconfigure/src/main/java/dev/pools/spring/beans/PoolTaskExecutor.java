package dev.pools.spring.beans;

import dev.pools.Pool;
import dev.pools.Setting;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** A pool with the type of Spring's executor. It has no threads and no copy of the settings. */
@SuppressWarnings("serial") // Spring's class is serializable in name only.
final class PoolTaskExecutor extends ThreadPoolTaskExecutor {

    private final Pool pool;
    private final ThreadPoolExecutor executor;
    private volatile @Nullable TaskDecorator decorator;

    PoolTaskExecutor(Pool pool) {
        this.pool = pool;
        this.executor = (ThreadPoolExecutor) pool;
        setThreadNamePrefix(pool.settings().get(Setting.THREAD_NAME_PREFIX));
        initialize();
    }

    @Override
    protected ExecutorService initializeExecutor(ThreadFactory unusedFactory, RejectedExecutionHandler unusedHandler) {
        return pool;
    }

    @Override
    public ThreadPoolExecutor getThreadPoolExecutor() {
        return executor;
    }

    @Override
    public void setTaskDecorator(@Nullable TaskDecorator decorator) {
        this.decorator = decorator;
    }

    @Override
    public void execute(Runnable task) {
        TaskDecorator own = decorator;
        pool.execute(own == null ? task : own.decorate(task));
    }

    @Override
    public Future<?> submit(Runnable task) {
        return decorator == null ? pool.submit(task) : start(new FutureTask<@Nullable Void>(task, null));
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return decorator == null ? pool.submit(task) : start(new FutureTask<>(task));
    }

    private <T extends @Nullable Object> Future<T> start(FutureTask<T> task) {
        execute(task);
        return task;
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return decorator == null ? pool.submitCompletable(task) : super.submitCompletable(task);
    }

    @Override
    public <T> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return decorator == null ? pool.submitCompletable(task) : super.submitCompletable(task);
    }

    @Override
    public int getCorePoolSize() {
        return executor.getCorePoolSize();
    }

    @Override
    public void setCorePoolSize(int size) {
        executor.setCorePoolSize(size);
    }

    @Override
    public int getMaxPoolSize() {
        return executor.getMaximumPoolSize();
    }

    @Override
    public void setMaxPoolSize(int size) {
        executor.setMaximumPoolSize(size);
    }

    @Override
    public int getKeepAliveSeconds() {
        return (int) Math.min(Integer.MAX_VALUE, executor.getKeepAliveTime(TimeUnit.SECONDS));
    }

    @Override
    public void setKeepAliveSeconds(int seconds) {
        executor.setKeepAliveTime(seconds, TimeUnit.SECONDS);
    }

    @Override
    public int getQueueCapacity() {
        return pool.settings().get(Setting.QUEUE_CAPACITY);
    }

    @Override
    public int getPoolSize() {
        return executor.getPoolSize();
    }

    @Override
    public int getActiveCount() {
        return executor.getActiveCount();
    }

    @Override
    public int getQueueSize() {
        return executor.getQueue().size();
    }

    /** Spring calls this if a {@code @Bean} method returns the adapter, but the pools shut down together. */
    @Override
    public void destroy() {}

    @Override
    public String toString() {
        return pool.toString();
    }
}
