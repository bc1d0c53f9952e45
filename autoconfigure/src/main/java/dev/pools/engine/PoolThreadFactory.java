package dev.pools.engine;

import static dev.pools.Setting.DAEMON;
import static dev.pools.Setting.THREAD_NAME_PREFIX;
import static dev.pools.Setting.THREAD_PRIORITY;
import static dev.pools.Setting.TYPE;

import dev.pools.PoolSettings;
import dev.pools.PoolType;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicLong;
import org.jspecify.annotations.Nullable;

/** The thread factory that a pool's settings describe. Its threads inherit nothing from whoever makes them start. */
final class PoolThreadFactory implements ThreadFactory {

    private final String prefix;
    private final boolean daemon;
    private final int priority;
    private final @Nullable ThreadFactory virtual;
    private final @Nullable ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private final AtomicLong count = new AtomicLong();

    PoolThreadFactory(PoolSettings settings) {
        this.prefix = settings.get(THREAD_NAME_PREFIX);
        this.daemon = settings.get(DAEMON);
        this.priority = settings.get(THREAD_PRIORITY);
        this.virtual = settings.get(TYPE) == PoolType.VIRTUAL
                ? Thread.ofVirtual().inheritInheritableThreadLocals(false).factory()
                : null;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public Thread newThread(Runnable runnable) {
        String name = prefix + count.incrementAndGet();
        Thread thread;
        if (virtual == null) {
            thread = new Thread(group, runnable, name, 0, false);
            thread.setDaemon(daemon);
            thread.setPriority(priority);
        } else {
            thread = virtual.newThread(runnable);
            thread.setName(name);
        }
        thread.setContextClassLoader(classLoader);
        return thread;
    }
}
