package dev.pools.engine;

import org.jspecify.annotations.Nullable;

/** Makes the engine's own threads, which inherit nothing from the thread that happens to need them. */
final class HelperThreads {

    private final @Nullable ThreadGroup group = Thread.currentThread().getThreadGroup();
    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();

    @SuppressWarnings("ThreadPriorityCheck")
    void start(String name, boolean daemon, Runnable work) {
        Thread thread = new Thread(group, work, name, 0, false);
        thread.setDaemon(daemon);
        thread.setPriority(Thread.NORM_PRIORITY);
        thread.setContextClassLoader(classLoader);
        thread.start();
    }
}
