package dev.pools.spring.beans;

import dev.pools.Pool;
import java.beans.PropertyEditorSupport;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.PropertyEditorRegistrar;
import org.springframework.beans.PropertyEditorRegistry;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * Gives a pool the types of Spring's executor and scheduler, which are classes that it cannot extend. The adapters are
 * no beans, so the bean factory finds none by type. The bean factory converts a pool to one where it is asked for the pool's name
 * with such a type, as by {@code @Resource} and {@code getBean}.
 */
final class SpringTypes implements PropertyEditorRegistrar {

    private static final List<Class<?>> TYPES =
            List.of(ThreadPoolTaskExecutor.class, ThreadPoolTaskScheduler.class, TaskScheduler.class);

    private final Consumer<Throwable> reportFailure;
    private final Map<String, Object> executors = new ConcurrentHashMap<>();
    private final Map<String, Object> schedulers = new ConcurrentHashMap<>();

    SpringTypes(Consumer<Throwable> reportFailure) {
        this.reportFailure = reportFailure;
    }

    static boolean includes(Class<?> wanted) {
        return TYPES.contains(wanted);
    }

    /** Returns whether a bean of this class is a pool that can be given the wanted type, which is one of these. */
    static boolean canAdapt(Class<?> bean, Class<?> wanted) {
        return Pool.class.isAssignableFrom(bean)
                && (wanted == ThreadPoolTaskExecutor.class || ScheduledExecutorService.class.isAssignableFrom(bean));
    }

    /** Returns the pool's one adapter of this type, or else the bean as it is. */
    Object adapt(Object bean, Class<?> wanted) {
        if (!(bean instanceof Pool pool) || !canAdapt(bean.getClass(), wanted)) {
            return bean;
        }
        return wanted == ThreadPoolTaskExecutor.class
                ? executors.computeIfAbsent(pool.name(), _ -> new PoolTaskExecutor(pool))
                : schedulers.computeIfAbsent(pool.name(), _ -> new PoolTaskScheduler(pool, reportFailure));
    }

    @Override
    public void registerCustomEditors(PropertyEditorRegistry editors) {
        for (Class<?> type : TYPES) {
            editors.registerCustomEditor(type, new PropertyEditorSupport() {
                @Override
                public void setValue(@Nullable Object bean) {
                    super.setValue(bean == null ? null : adapt(bean, type));
                }
            });
        }
    }
}
