package dev.pools.adopt;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.GROWTH;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;

import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.Setting;
import dev.pools.control.ManagedPool;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.eclipse.jetty.server.Server;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.Environment;

/** Jetty's thread pool. */
final class JettyPool extends ForeignPool {

    private final QueuedThreadPool pool;
    /** Jetty does not show its queue, so this is the bound that Boot gave it; null for none. */
    private final @Nullable Integer capacity;

    private JettyPool(QueuedThreadPool pool, @Nullable Integer capacity) {
        this.pool = pool;
        this.capacity = capacity;
    }

    /** Returns a view of the server's pool, or null unless that runs requests on platform threads. */
    static @Nullable ManagedPool of(Server server, Environment environment) {
        return server.getThreadPool() instanceof QueuedThreadPool pool && pool.getVirtualThreadsExecutor() == null
                ? new JettyPool(pool, environment.getProperty("server.jetty.threads.max-queue-capacity", Integer.class))
                : null;
    }

    @Override
    public PoolSettings settings() {
        PoolSettings queue = capacity == null ? PoolSettings.none() : PoolSettings.of(QUEUE_CAPACITY, capacity);
        return queue.with(CORE_SIZE, pool.getMinThreads())
                .with(MAX_SIZE, pool.getMaxThreads())
                .with(KEEP_ALIVE, Duration.ofMillis(pool.getIdleTimeout()))
                .with(GROWTH, Growth.THREADS_FIRST);
    }

    @Override
    public PoolStats stats() {
        return new PoolStats(
                pool.getThreads(),
                pool.getBusyThreads(),
                pool.getQueueSize(),
                pool.getMinThreads(),
                pool.getMaxThreads(),
                capacity == null ? null : Math.max(0, capacity - pool.getQueueSize()),
                null,
                null,
                null,
                null);
    }

    @Override
    public List<String> caveats() {
        return pool.getThreads() > pool.getMaxThreads()
                ? List.of("Jetty keeps using its %d threads, and retires an idle one every keep-alive."
                        .formatted(pool.getThreads()))
                : List.of();
    }

    @Override
    Set<Setting<?>> changeable() {
        // Jetty throws when its idle time-out is set while it runs.
        return Set.of(CORE_SIZE, MAX_SIZE);
    }

    @Override
    boolean isStopped() {
        return !pool.isRunning();
    }

    @Override
    void setCoreSize(int size) {
        pool.setMinThreads(size);
    }

    @Override
    void setMaxSize(int size) {
        pool.setMaxThreads(size);
    }

    @Override
    void setKeepAlive(Duration keepAlive) {
        throw new UnsupportedOperationException();
    }
}
