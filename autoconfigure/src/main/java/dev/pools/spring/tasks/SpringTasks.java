package dev.pools.spring.tasks;

import dev.pools.engine.task.Framework;
import dev.pools.engine.task.TaskNames;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.aop.interceptor.AsyncExecutionInterceptor;
import org.springframework.scheduling.support.DelegatingErrorHandlingRunnable;
import org.springframework.scheduling.support.ScheduledMethodRunnable;
import org.springframework.util.ClassUtils;

/** Names the tasks that Spring makes of {@code @Async} and {@code @Scheduled} methods, and reads the MDC. */
public final class SpringTasks implements Framework {

    private static final boolean HAS_MDC = ClassUtils.isPresent("org.slf4j.MDC", SpringTasks.class.getClassLoader());

    /** A task's own {@code toString} may say anything, and must not fill the memory. */
    private static final int MOST_REMEMBERED = 10_000;

    /**
     * The {@code @Async} method that the calling thread is submitting. The array of one spares a call the look-ups of
     * setting and restoring it, and unlike a class of ours does not pin the class loader.
     */
    @SuppressWarnings("ThreadLocalUsage")
    final ThreadLocal<@Nullable String[]> asyncMethod = ThreadLocal.withInitial(() -> new String[1]);

    private final Map<String, String> scheduledNames = new ConcurrentHashMap<>();

    @Override
    public @Nullable Function<Object, @Nullable String> namerFor(Class<?> type) {
        if (type.getNestHost() == AsyncExecutionInterceptor.class) {
            return _ -> asyncMethod.get()[0];
        }
        boolean scheduled =
                DelegatingErrorHandlingRunnable.class.isAssignableFrom(type) || type == ScheduledMethodRunnable.class;
        return scheduled ? this::nameOfScheduled : null;
    }

    /** Spring's wrappers have no getter for the task, but each one's text ends in that of the task. */
    private @Nullable String nameOfScheduled(Object task) {
        String text = task.toString();
        int hash = text.lastIndexOf('@');
        String inner = text.substring(
                text.lastIndexOf(' ', hash < 0 ? text.length() : hash) + 1, hash < 0 ? text.length() : hash);
        int dot = inner.lastIndexOf('.');
        if (dot <= 0 || (scheduledNames.size() >= MOST_REMEMBERED && !scheduledNames.containsKey(inner))) {
            return null;
        }
        // A method is Class.method, and any other task is Class@hash.
        return scheduledNames.computeIfAbsent(
                inner,
                _ -> hash < 0
                        ? TaskNames.of(inner.substring(0, dot), inner.substring(dot + 1))
                        : TaskNames.ofClass(inner, () -> null));
    }

    @Override
    public @Nullable String mdc(String key) {
        return HAS_MDC ? MDC.get(key) : null;
    }
}
