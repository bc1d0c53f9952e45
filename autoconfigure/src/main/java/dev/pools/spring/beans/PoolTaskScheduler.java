package dev.pools.spring.beans;

import dev.pools.Pool;
import dev.pools.Setting;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;
import org.springframework.scheduling.Trigger;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ErrorHandler;

/** A scheduled pool with the type of Spring's scheduler, whose triggers and error handling it keeps. */
@SuppressWarnings("serial") // Spring's class is serializable in name only.
final class PoolTaskScheduler extends ThreadPoolTaskScheduler {

    private final Pool pool;
    private final Consumer<Throwable> reportFailure;
    private volatile @Nullable TaskDecorator decorator;

    /** Until it is, a task that is to run at once needs no wrapper, which would hide its name from the pool. */
    private volatile boolean customized;

    PoolTaskScheduler(Pool pool, Consumer<Throwable> reportFailure) {
        this.pool = pool;
        this.reportFailure = reportFailure;
        setThreadNamePrefix(pool.settings().get(Setting.THREAD_NAME_PREFIX));
        initialize();
    }

    @Override
    protected ScheduledExecutorService createExecutor(
            int unusedSize, ThreadFactory unusedFactory, RejectedExecutionHandler unusedHandler) {
        return (ScheduledExecutorService) pool;
    }

    @Override
    public void setErrorHandler(ErrorHandler handler) {
        super.setErrorHandler(handler);
        customized = true;
    }

    @Override
    public void setTaskDecorator(TaskDecorator decorator) {
        this.decorator = decorator;
        customized = true;
    }

    @Override
    public void execute(Runnable task) {
        if (customized) {
            super.execute(watched(task));
        } else {
            pool.execute(task);
        }
    }

    @Override
    public Future<?> submit(Runnable task) {
        return customized ? super.submit(watched(task)) : pool.submit(task);
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return customized ? super.submit(task) : pool.submit(task);
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return customized ? super.submitCompletable(task) : pool.submitCompletable(task);
    }

    @Override
    public <T> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return customized ? super.submitCompletable(task) : pool.submitCompletable(task);
    }

    @Override
    public @Nullable ScheduledFuture<?> schedule(Runnable task, Trigger trigger) {
        return super.schedule(watched(task), trigger);
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, Instant start) {
        return super.schedule(watched(task), start);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Instant start, Duration period) {
        return super.scheduleAtFixedRate(watched(task), start, period);
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, Duration period) {
        return super.scheduleAtFixedRate(watched(task), period);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Instant start, Duration delay) {
        return super.scheduleWithFixedDelay(watched(task), start, delay);
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, Duration delay) {
        return super.scheduleWithFixedDelay(watched(task), delay);
    }

    /** Tells the pool of an exception that Spring's error handler is about to swallow. */
    private Runnable watched(Runnable task) {
        TaskDecorator own = decorator;
        Runnable decorated = own == null ? task : own.decorate(task);
        return new Runnable() {
            @Override
            public void run() {
                try {
                    decorated.run();
                } catch (Throwable failure) {
                    reportFailure.accept(failure);
                    throw failure;
                }
            }

            // The pool takes the task's name from this.
            @Override
            public String toString() {
                return task.toString();
            }
        };
    }

    /** Spring calls this and the next if a {@code @Bean} method returns the adapter, but the pools shut down together. */
    @Override
    protected void initiateEarlyShutdown() {}

    @Override
    public void destroy() {}

    @Override
    public String toString() {
        return pool.toString();
    }
}
