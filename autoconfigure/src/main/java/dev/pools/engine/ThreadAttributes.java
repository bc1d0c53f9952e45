package dev.pools.engine;

import org.jspecify.annotations.Nullable;

/** What a task can change about its thread, as it was before the first task. */
record ThreadAttributes(
        Thread thread,
        String name,
        int priority,
        @Nullable ClassLoader classLoader,
        Thread.UncaughtExceptionHandler handler) {

    ThreadAttributes(Thread thread) {
        this(
                thread,
                thread.getName(),
                thread.getPriority(),
                thread.getContextClassLoader(),
                thread.getUncaughtExceptionHandler());
    }

    @SuppressWarnings({"ReferenceEquality", "ThreadPriorityCheck"}) // It is only a cheap test for a change.
    void restore() {
        if (thread.getContextClassLoader() != classLoader) {
            thread.setContextClassLoader(classLoader);
        }
        if (thread.getUncaughtExceptionHandler() != handler) {
            thread.setUncaughtExceptionHandler(handler);
        }
        if (thread.getPriority() != priority) {
            thread.setPriority(priority);
        }
        if (thread.getName() != name) {
            thread.setName(name);
        }
    }
}
