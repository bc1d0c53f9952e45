package dev.pools.adopt;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.GROWTH;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SIZE;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.Setting;
import dev.pools.control.ManagedPool;
import java.time.Duration;
import java.util.Set;
import org.apache.catalina.startup.Tomcat;
import org.apache.coyote.AbstractProtocol;
import org.apache.tomcat.util.threads.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The request threads of a Tomcat connector. Sizes go through the connector, whose own meters then stay right. */
final class TomcatPool extends ForeignPool {

    private final AbstractProtocol<?> protocol;
    private final PoolSettings capacity;
    private volatile ThreadPoolExecutor lastSeen;

    private TomcatPool(AbstractProtocol<?> protocol, ThreadPoolExecutor executor) {
        this.protocol = protocol;
        this.lastSeen = executor;
        this.capacity = QueueBound.capacity(executor.getQueue());
    }

    /** Returns the pool of the application's connector, which comes first, or null unless it has one of its own. */
    static @Nullable ManagedPool of(Tomcat tomcat) {
        return tomcat.getConnector().getProtocolHandler() instanceof AbstractProtocol<?> protocol
                        && protocol.getExecutor() instanceof ThreadPoolExecutor executor
                        // The connector answers -1 when the application gave it its executor.
                        && protocol.getMaxThreads() > 0
                ? new TomcatPool(protocol, executor)
                : null;
    }

    @Override
    public PoolSettings settings() {
        ThreadPoolExecutor executor = executor();
        return capacity.with(CORE_SIZE, executor.getCorePoolSize())
                .with(MAX_SIZE, executor.getMaximumPoolSize())
                .with(KEEP_ALIVE, Duration.ofNanos(executor.getKeepAliveTime(NANOSECONDS)))
                .with(GROWTH, Growth.THREADS_FIRST);
    }

    @Override
    public PoolStats stats() {
        ThreadPoolExecutor executor = executor();
        return new PoolStats(
                executor.getPoolSize(),
                executor.getActiveCount(),
                executor.getQueue().size(),
                executor.getCorePoolSize(),
                executor.getMaximumPoolSize(),
                QueueBound.room(executor.getQueue()),
                executor.getLargestPoolSize(),
                executor.getTaskCount(),
                executor.getCompletedTaskCount(),
                null);
    }

    @Override
    Set<Setting<?>> changeable() {
        return SIZES_AND_KEEP_ALIVE;
    }

    @Override
    boolean isStopped() {
        return executor().isShutdown();
    }

    @Override
    void setCoreSize(int size) {
        protocol.setMinSpareThreads(size);
    }

    @Override
    void setMaxSize(int size) {
        protocol.setMaxThreads(size);
    }

    @Override
    void setKeepAlive(Duration keepAlive) {
        executor().setKeepAliveTime(NANOSECONDS.convert(keepAlive), NANOSECONDS);
    }

    /** A connector has no executor while it is stopped, and makes a new one when it starts again. */
    private ThreadPoolExecutor executor() {
        if (protocol.getExecutor() instanceof ThreadPoolExecutor executor) {
            lastSeen = executor;
        }
        return lastSeen;
    }
}
