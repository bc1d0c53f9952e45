package dev.pools.spring.tasks;

import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.settings.SettingValues;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;

/**
 * The application's beans that pools call: thread factories, rejection handlers and task decorators. Each is looked up
 * on first use or at the end of start-up, not when the pool is made, so it may itself inject a pool.
 */
public final class ApplicationCollaborators implements SmartInitializingSingleton {

    private final ListableBeanFactory beans;
    private final Queue<Deferred<?>> deferred = new ConcurrentLinkedQueue<>();
    private final @Nullable TaskDecorator decorators;
    private final Deferred<Supplier<Executor>> context = new Deferred<>(SubmittersContext::available);
    private volatile boolean started;

    public ApplicationCollaborators(ListableBeanFactory beans, ObjectProvider<TaskDecorator> decorators) {
        this.beans = beans;
        if (BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, TaskDecorator.class, true, false).length == 0) {
            this.decorators = null;
        } else {
            Supplier<TaskDecorator> all = defer(
                    () -> new CompositeTaskDecorator(decorators.orderedStream().toList()));
            this.decorators = task -> all.get().decorate(task);
        }
    }

    /** Returns the bean that {@code thread-factory} names, if it names one. */
    public @Nullable ThreadFactory threadFactory(PoolSettings settings) {
        Supplier<ThreadFactory> factory = named(settings, Setting.THREAD_FACTORY, ThreadFactory.class);
        return factory == null ? null : task -> factory.get().newThread(task);
    }

    /** Returns the bean that {@code rejection-handler} names, if it names one. */
    public @Nullable RejectedExecutionHandler rejectionHandler(PoolSettings settings) {
        Supplier<RejectedExecutionHandler> handler =
                named(settings, Setting.REJECTION_HANDLER, RejectedExecutionHandler.class);
        return handler == null ? null : (task, pool) -> handler.get().rejectedExecution(task, pool);
    }

    /** Returns all that decorates tasks, or null, which spares a pool the call. */
    public @Nullable TaskDecorator decorator() {
        return decorators;
    }

    /** Returns what captures the submitter's context, if the pool propagates that. */
    public @Nullable Supplier<Executor> context(PoolSettings settings) {
        return settings.get(Setting.PROPAGATE_CONTEXT) ? context.get() : null;
    }

    /** Makes a broken bean fail the start, and leaves no look-up for a task or for the shutdown. */
    @Override
    public void afterSingletonsInstantiated() {
        started = true;
        deferred.forEach(Deferred::get);
    }

    private <T> @Nullable Supplier<T> named(PoolSettings settings, Setting<String> setting, Class<T> type) {
        String name = settings.find(setting).orElse(null);
        if (name == null) {
            return null;
        }
        if (!started) {
            return defer(() -> beans.getBean(name, type));
        }
        // A pool that a reload adds has missed the checks of start-up.
        Object bean = beans.containsBean(name) ? beans.getBean(name) : null;
        if (!type.isInstance(bean)) {
            throw new IllegalArgumentException(setting + " " + SettingValues.printable(name) + " names no "
                    + type.getSimpleName() + " bean: correct it, or define the bean and restart.");
        }
        return () -> type.cast(bean);
    }

    private <T> Supplier<T> defer(Supplier<T> lookUp) {
        Deferred<T> bean = new Deferred<>(lookUp);
        deferred.add(bean);
        return bean;
    }

    /** Takes no lock, which could deadlock with the bean factory's; a race only repeats the look-up. */
    private static final class Deferred<T> implements Supplier<T> {

        private final Supplier<T> lookUp;
        private volatile @Nullable T found;

        Deferred(Supplier<T> lookUp) {
            this.lookUp = lookUp;
        }

        @Override
        public T get() {
            T value = found;
            if (value == null) {
                value = lookUp.get();
                found = value;
            }
            return value;
        }
    }
}
