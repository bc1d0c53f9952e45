package dev.pools.engine;

import static dev.pools.Setting.CORE_SIZE;

import dev.pools.Pool;
import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.PoolView;
import dev.pools.engine.task.ScheduledTask;
import dev.pools.engine.waiting.Spin;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.ScheduledFuture;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.springframework.scheduling.SchedulingTaskExecutor;

/**
 * A pool that runs tasks after a delay or periodically. The JDK's class cannot be given another queue, so this one only
 * has its type: a {@link StandardPool} does the work, with the same bound, policies and accounting as any other.
 */
public class ScheduledPool extends ScheduledThreadPoolExecutor implements Pool, SchedulingTaskExecutor {

    private final StandardPool inner;
    private final PoolShutdown shutdown;
    private final Spin spin;
    private final Consumer<PoolSettings> setters;

    ScheduledPool(StandardPool inner, PoolParts parts, Consumer<PoolSettings> setters) {
        super(0);
        this.inner = inner;
        this.shutdown = parts.shutdown;
        this.spin = parts.intake.resultSpin;
        this.setters = setters;
    }

    @Override
    public ScheduledFuture<?> schedule(Runnable task, long delay, TimeUnit unit) {
        return start(new ScheduledTask<>(Executors.callable(task), task, spin, unit.toNanos(delay), null));
    }

    @Override
    public <T> ScheduledFuture<T> schedule(Callable<T> task, long delay, TimeUnit unit) {
        return start(new ScheduledTask<>(task, task, spin, unit.toNanos(delay), null));
    }

    @Override
    public ScheduledFuture<?> scheduleAtFixedRate(Runnable task, long initialDelay, long period, TimeUnit unit) {
        long nanos = positive(unit.toNanos(period));
        return start(new ScheduledTask<>(
                Executors.callable(task),
                task,
                spin,
                unit.toNanos(initialDelay),
                due -> ScheduledTask.after(due, nanos)));
    }

    @Override
    public ScheduledFuture<?> scheduleWithFixedDelay(Runnable task, long initialDelay, long delay, TimeUnit unit) {
        long nanos = positive(unit.toNanos(delay));
        return start(new ScheduledTask<>(
                Executors.callable(task),
                task,
                spin,
                unit.toNanos(initialDelay),
                _ -> ScheduledTask.after(System.nanoTime(), nanos)));
    }

    private static long positive(long periodNanos) {
        if (periodNanos <= 0) {
            throw new IllegalArgumentException("The period of a task must be above zero");
        }
        return periodNanos;
    }

    private <T> ScheduledFuture<T> start(ScheduledTask<T> task) {
        inner.execute(task);
        return task;
    }

    /** The maximum moves too, since the JDK's class has only this one size. */
    @Override
    public void setCorePoolSize(int size) {
        setters.accept(PoolSettings.of(CORE_SIZE, size));
    }

    @Override
    public void shutdown() {
        inner.shutdown();
        applyShutdownPolicies();
    }

    @Override
    public void setContinueExistingPeriodicTasksAfterShutdownPolicy(boolean value) {
        super.setContinueExistingPeriodicTasksAfterShutdownPolicy(value);
        applyShutdownPolicies();
    }

    @Override
    public void setExecuteExistingDelayedTasksAfterShutdownPolicy(boolean value) {
        super.setExecuteExistingDelayedTasksAfterShutdownPolicy(value);
        shutdown.runsDelayedTasks = value;
        applyShutdownPolicies();
    }

    private void applyShutdownPolicies() {
        if (isShutdown() && !getContinueExistingPeriodicTasksAfterShutdownPolicy()) {
            shutdown.endRepetition();
        }
        if (isShutdown() && !getExecuteExistingDelayedTasksAfterShutdownPolicy()) {
            shutdown.cancelDelayed();
        }
    }

    /** Always true: a cancelled task frees its place at once. */
    @Override
    public boolean getRemoveOnCancelPolicy() {
        return true;
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return inner.newTaskFor(task, result);
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return inner.newTaskFor(task);
    }

    @Override
    public String name() {
        return inner.name();
    }

    @Override
    public PoolSettings settings() {
        return inner.settings();
    }

    @Override
    public PoolStats stats() {
        return inner.stats();
    }

    @Override
    public PoolView named(String name) {
        return inner.named(name);
    }

    @Override
    public PoolView forTenant(Object tenant) {
        return inner.forTenant(tenant);
    }

    @Override
    public PoolView within(Duration deadline) {
        return inner.within(deadline);
    }

    @Override
    public PoolView withPriority(int priority) {
        return inner.withPriority(priority);
    }

    @Override
    public PoolView ordered(Object key) {
        return inner.ordered(key);
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return inner.submitCompletable(task);
    }

    @Override
    public <T> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return inner.submitCompletable(task);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return inner.invokeAll(tasks);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return inner.invokeAll(tasks, timeout, unit);
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        return inner.invokeAny(tasks);
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return inner.invokeAny(tasks, timeout, unit);
    }

    @Override
    public void execute(Runnable task) {
        inner.execute(task);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return inner.submit(task);
    }

    @Override
    public <T> Future<T> submit(Runnable task, T result) {
        return inner.submit(task, result);
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return inner.submit(task);
    }

    @Override
    public List<Runnable> shutdownNow() {
        return inner.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return inner.isShutdown();
    }

    @Override
    public boolean isTerminating() {
        return inner.isTerminating();
    }

    @Override
    public boolean isTerminated() {
        return inner.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return inner.awaitTermination(timeout, unit);
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return inner.getQueue();
    }

    @Override
    public boolean remove(Runnable task) {
        return inner.remove(task);
    }

    @Override
    public void purge() {
        inner.purge();
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return inner.getThreadFactory();
    }

    @Override
    public void setThreadFactory(ThreadFactory factory) {
        inner.setThreadFactory(factory);
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return inner.getRejectedExecutionHandler();
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        inner.setRejectedExecutionHandler(handler);
    }

    @Override
    public int getCorePoolSize() {
        return inner.getCorePoolSize();
    }

    @Override
    public int getMaximumPoolSize() {
        return inner.getMaximumPoolSize();
    }

    @Override
    public void setMaximumPoolSize(int size) {
        inner.setMaximumPoolSize(size);
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return inner.getKeepAliveTime(unit);
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        inner.setKeepAliveTime(time, unit);
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return inner.allowsCoreThreadTimeOut();
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allow) {
        inner.allowCoreThreadTimeOut(allow);
    }

    @Override
    public boolean prestartCoreThread() {
        return inner.prestartCoreThread();
    }

    @Override
    public int prestartAllCoreThreads() {
        return inner.prestartAllCoreThreads();
    }

    @Override
    public int getPoolSize() {
        return inner.getPoolSize();
    }

    @Override
    public int getActiveCount() {
        return inner.getActiveCount();
    }

    @Override
    public int getLargestPoolSize() {
        return inner.getLargestPoolSize();
    }

    @Override
    public long getTaskCount() {
        return inner.getTaskCount();
    }

    @Override
    public long getCompletedTaskCount() {
        return inner.getCompletedTaskCount();
    }

    @Override
    public String toString() {
        return inner.toString();
    }
}
