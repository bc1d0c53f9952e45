package dev.pools.adopt;

import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.beans.factory.config.BeanPostProcessor;

/** Adopts executor beans as the context makes them, so that a lazy one stays lazy. */
public final class BeanAdopter implements BeanPostProcessor, SmartInitializingSingleton {

    private final BeanFactory beans;
    private final Supplier<Adoption> adoption;
    private final Map<String, Object> found = new ConcurrentHashMap<>();
    /** Adoption waits for this, because the registry may itself depend on the bean that is being made. */
    private volatile boolean singletonsMade;

    public BeanAdopter(BeanFactory beans, Supplier<Adoption> adoption) {
        this.beans = beans;
        this.adoption = adoption;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String name) {
        // Reading a scope's proxy would create its executor, on a thread that the scope may not expect.
        if (bean instanceof Executor
                && !(bean instanceof ScopedObject)
                && beans.containsBean(name)
                && beans.isSingleton(name)) {
            found.put(name, bean);
            if (singletonsMade) {
                adopt(name);
            }
        }
        return bean;
    }

    @Override
    public void afterSingletonsInstantiated() {
        singletonsMade = true;
        found.keySet().forEach(this::adopt);
    }

    private void adopt(String name) {
        Object bean = found.remove(name);
        if (bean != null) {
            adoption.get().offer(name, () -> ForeignPools.find(bean));
        }
    }
}
