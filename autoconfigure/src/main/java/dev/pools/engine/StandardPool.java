package dev.pools.engine;

import static dev.pools.Setting.ALLOW_CORE_THREAD_TIMEOUT;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.REJECTION_POLICY;
import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElseGet;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.Pool;
import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.PoolView;
import dev.pools.RejectionPolicy;
import dev.pools.engine.task.PoolFuture;
import dev.pools.engine.task.TaskOptions;
import java.time.Duration;
import java.util.Collection;
import java.util.List;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.RunnableFuture;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.Consumer;
import org.springframework.scheduling.SchedulingTaskExecutor;

/**
 * The executor that the application is given. It has the JDK's type and none of its workings: every method goes to the
 * pool's own parts. It is not final, so that Spring can proxy it for an aspect.
 */
public class StandardPool extends ThreadPoolExecutor implements Pool, SchedulingTaskExecutor {

    private final PoolParts parts;
    private final Intake intake;
    private final View view;
    private final QueueView queue;
    private final Consumer<PoolSettings> setters;

    StandardPool(PoolParts parts, Consumer<PoolSettings> setters) {
        super(0, 1, 0, SECONDS, new SynchronousQueue<>());
        this.parts = parts;
        this.intake = parts.intake;
        this.view = new View(intake, TaskOptions.NONE);
        this.queue = new QueueView(parts);
        this.setters = setters;
    }

    @Override
    public String name() {
        return parts.state.settings.pool();
    }

    @Override
    public PoolSettings settings() {
        return parts.state.settings.all();
    }

    @Override
    public PoolStats stats() {
        return parts.reader.stats();
    }

    @Override
    public PoolView named(String name) {
        return view.named(name);
    }

    @Override
    public PoolView forTenant(Object tenant) {
        return view.forTenant(tenant);
    }

    @Override
    public PoolView within(Duration deadline) {
        return view.within(deadline);
    }

    @Override
    public PoolView withPriority(int priority) {
        return view.withPriority(priority);
    }

    @Override
    public PoolView ordered(Object key) {
        return view.ordered(key);
    }

    @Override
    public void execute(Runnable task) {
        intake.execute(task, TaskOptions.NONE);
    }

    @Override
    public Future<?> submit(Runnable task) {
        return view.submit(task);
    }

    @Override
    public <T> Future<T> submit(Runnable task, T result) {
        return view.submit(Executors.callable(task, result), task);
    }

    @Override
    public <T> Future<T> submit(Callable<T> task) {
        return view.submit(task);
    }

    @Override
    public CompletableFuture<Void> submitCompletable(Runnable task) {
        return view.submitCompletable(task);
    }

    @Override
    public <T> CompletableFuture<T> submitCompletable(Callable<T> task) {
        return view.submitCompletable(task);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks) throws InterruptedException {
        return Batches.invokeAll(view, tasks, Batches.UNTIMED);
    }

    @Override
    public <T> List<Future<T>> invokeAll(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException {
        return Batches.invokeAll(view, tasks, unit.toNanos(timeout));
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks) throws InterruptedException, ExecutionException {
        try {
            return invokeAny(tasks, Batches.UNTIMED, NANOSECONDS);
        } catch (TimeoutException e) {
            throw new AssertionError("A wait with no end timed out", e);
        }
    }

    @Override
    public <T> T invokeAny(Collection<? extends Callable<T>> tasks, long timeout, TimeUnit unit)
            throws InterruptedException, ExecutionException, TimeoutException {
        return Batches.invokeAny(new ExecutorCompletionService<>(this), tasks, unit.toNanos(timeout));
    }

    /** Only a completion service calls this. */
    @Override
    protected <T> RunnableFuture<T> newTaskFor(Runnable task, T result) {
        return intake.jobs.expectEnvelope(new PoolFuture<>(Executors.callable(task, result), task, intake.resultSpin));
    }

    @Override
    protected <T> RunnableFuture<T> newTaskFor(Callable<T> task) {
        return intake.jobs.expectEnvelope(new PoolFuture<>(task, task, intake.resultSpin));
    }

    @Override
    public BlockingQueue<Runnable> getQueue() {
        return queue;
    }

    @Override
    public boolean remove(Runnable task) {
        return queue.remove(task);
    }

    @Override
    public void purge() {
        queue.removeIf(task -> task instanceof Future<?> future && future.isCancelled());
    }

    @Override
    public int getPoolSize() {
        return parts.set.length();
    }

    @Override
    public int getActiveCount() {
        return parts.reader.activeCount();
    }

    @Override
    public int getLargestPoolSize() {
        return parts.set.largest();
    }

    @Override
    public long getTaskCount() {
        return requireNonNull(stats().taskCount());
    }

    @Override
    public long getCompletedTaskCount() {
        return requireNonNull(stats().completedTaskCount());
    }

    @Override
    public int getCorePoolSize() {
        return parts.state.settings.core();
    }

    @Override
    public void setCorePoolSize(int size) {
        if (size > settings().get(MAX_SIZE)) {
            throw new IllegalArgumentException(parts.state.settings.key(CORE_SIZE) + " cannot be " + size + ", above "
                    + MAX_SIZE + " " + settings().get(MAX_SIZE) + ". Call setMaximumPoolSize first");
        }
        setters.accept(PoolSettings.of(CORE_SIZE, size));
    }

    @Override
    public int getMaximumPoolSize() {
        return parts.state.settings.max();
    }

    @Override
    public void setMaximumPoolSize(int size) {
        if (size < settings().get(CORE_SIZE)) {
            throw new IllegalArgumentException(parts.state.settings.key(MAX_SIZE) + " cannot be " + size + ", below "
                    + CORE_SIZE + " " + settings().get(CORE_SIZE) + ". Call setCorePoolSize first");
        }
        setters.accept(PoolSettings.of(MAX_SIZE, size));
    }

    @Override
    public long getKeepAliveTime(TimeUnit unit) {
        return unit.convert(settings().get(KEEP_ALIVE));
    }

    @Override
    public void setKeepAliveTime(long time, TimeUnit unit) {
        setters.accept(PoolSettings.of(KEEP_ALIVE, Duration.ofNanos(unit.toNanos(time))));
    }

    @Override
    public boolean allowsCoreThreadTimeOut() {
        return parts.state.settings.coreTimesOut();
    }

    @Override
    public void allowCoreThreadTimeOut(boolean allow) {
        setters.accept(PoolSettings.of(ALLOW_CORE_THREAD_TIMEOUT, allow));
    }

    /** A virtual pool keeps no thread that has no task, and so has none to prestart. */
    @Override
    public boolean prestartCoreThread() {
        return !parts.state.settings.isVirtual()
                && !(isShutdown() && queue.isEmpty())
                && parts.workers.start(null, getCorePoolSize());
    }

    @Override
    public int prestartAllCoreThreads() {
        int started = 0;
        while (started < getCorePoolSize() && prestartCoreThread()) {
            started++;
        }
        return started;
    }

    @Override
    public ThreadFactory getThreadFactory() {
        return parts.workers.factory;
    }

    @Override
    public void setThreadFactory(ThreadFactory factory) {
        parts.workers.factory = requireNonNull(factory, "threadFactory");
    }

    @Override
    public RejectedExecutionHandler getRejectedExecutionHandler() {
        return requireNonNullElseGet(intake.handler, () -> JdkPolicies.handlerFor(parts.state.settings.policy()));
    }

    @Override
    public void setRejectedExecutionHandler(RejectedExecutionHandler handler) {
        RejectionPolicy policy = JdkPolicies.policyOf(requireNonNull(handler, "handler"));
        if (policy != null) {
            setters.accept(PoolSettings.of(REJECTION_POLICY, policy));
        }
        intake.handler = policy == null ? handler : null;
    }

    @Override
    public void shutdown() {
        parts.shutdown.noteCaller();
        parts.shutdown.shutdown();
    }

    @Override
    public List<Runnable> shutdownNow() {
        parts.shutdown.noteCaller();
        return parts.shutdown.shutdownNow();
    }

    @Override
    public boolean isShutdown() {
        return parts.state.isShutdown();
    }

    @Override
    public boolean isTerminating() {
        return isShutdown() && !isTerminated();
    }

    @Override
    public boolean isTerminated() {
        return parts.set.isTerminated();
    }

    @Override
    public boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        return isTerminated() || parts.set.awaitTermination(timeout, unit);
    }

    @Override
    public String toString() {
        String state = isTerminated() ? "Terminated" : isShutdown() ? "Shutting down" : "Running";
        PoolStats stats = stats();
        return "Pool '" + name() + "' [" + state + ", pool size = " + stats.poolSize() + ", active threads = "
                + stats.activeCount() + ", queued tasks = " + stats.queueSize() + ", completed tasks = "
                + stats.completedTaskCount() + "]";
    }
}
