package dev.pools.control;

import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jspecify.annotations.Nullable;

/** Makes the daemon threads of our own background work, which inherit nothing from the thread that starts them. */
public final class BackgroundThreads implements ThreadFactory {

    private static final long PAUSE_AFTER_ERROR_NANOS = 100_000_000;

    private final String prefix;
    private final AtomicInteger count = new AtomicInteger();
    private final @Nullable ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

    /** Call this on the thread that starts the application, whose class loader the threads get. */
    public BackgroundThreads(String prefix) {
        this.prefix = prefix;
    }

    /** One round of work that repeats, with the wait that comes before it. */
    @FunctionalInterface
    public interface Round {
        void run() throws InterruptedException;
    }

    @Override
    @SuppressWarnings("ThreadPriorityCheck")
    public Thread newThread(Runnable work) {
        Thread thread = new Thread(group, work, prefix + count.incrementAndGet(), 0, false);
        thread.setDaemon(true);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(classLoader);
        return thread;
    }

    /**
     * Repeats a round, which logs its own failures, until the work is done. The JDK's scheduler would end the repetition
     * for good at one {@link OutOfMemoryError}, in the logging or in its own wait.
     */
    public static void repeat(Round round, BooleanSupplier done) {
        while (!done.getAsBoolean()) {
            try {
                round.run();
            } catch (Throwable unloggable) {
                if (!done.getAsBoolean()) {
                    LockSupport.parkNanos(PAUSE_AFTER_ERROR_NANOS);
                }
            }
        }
    }
}
