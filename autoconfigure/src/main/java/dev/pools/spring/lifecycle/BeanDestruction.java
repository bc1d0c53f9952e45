package dev.pools.spring.lifecycle;

import dev.pools.Pool;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.Set;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.beans.factory.config.DestructionAwareBeanPostProcessor;
import org.springframework.core.PriorityOrdered;

/**
 * Tells the lifecycle when singletons are destroyed, for which Spring has no event: a context that fails to start goes
 * straight to destroying them. As a post-processor, this is made before the application's beans and destroyed after them.
 */
public final class BeanDestruction implements DestructionAwareBeanPostProcessor, PriorityOrdered, DisposableBean {

    /** Hears of the destruction. */
    public interface Listener {

        /** Called before the destroy methods of each singleton. */
        void beforeBean();

        void afterLastBean();
    }

    private final ConfigurableListableBeanFactory beans;
    private final Set<Object> singletons =
            Collections.synchronizedSet(Collections.newSetFromMap(new IdentityHashMap<>()));
    private volatile @Nullable Listener listener;

    public BeanDestruction(ConfigurableListableBeanFactory beans) {
        this.beans = beans;
    }

    public void tell(Listener listener) {
        this.listener = listener;
    }

    /** Beans of other scopes are left alone, since some scopes cannot take a destruction callback. */
    @Override
    public Object postProcessBeforeInitialization(Object bean, String name) {
        if (!(bean instanceof Pool)
                && beans.containsBeanDefinition(name)
                && beans.getMergedBeanDefinition(name).isSingleton()) {
            singletons.add(bean);
        }
        return bean;
    }

    @Override
    public boolean requiresDestruction(Object bean) {
        return singletons.contains(bean);
    }

    @Override
    public void postProcessBeforeDestruction(Object bean, String name) {
        singletons.remove(bean);
        Listener told = listener;
        if (told != null) {
            told.beforeBean();
        }
    }

    @Override
    public void destroy() {
        Listener told = listener;
        if (told != null) {
            told.afterLastBean();
        }
    }

    /** Ahead of the post-processor that calls {@code @PreDestroy} methods. */
    @Override
    public int getOrder() {
        return HIGHEST_PRECEDENCE;
    }
}
