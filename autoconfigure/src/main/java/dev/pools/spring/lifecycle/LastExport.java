package dev.pools.spring.lifecycle;

import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.context.ApplicationListener;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.event.ApplicationEventMulticaster;
import org.springframework.context.event.ContextClosedEvent;
import org.springframework.context.support.AbstractApplicationContext;

/**
 * Puts off the closing of the meter registries, and so a push registry's last export, until the pools have drained. Boot
 * closes them as soon as the context begins to close. They still close before any bean that a gauge reads is destroyed.
 */
public final class LastExport implements SmartInitializingSingleton, SmartLifecycle {

    private static final String BOOTS_CLOSER = "meterRegistryCloser";

    private final AbstractApplicationContext context;
    private volatile @Nullable ApplicationListener<ContextClosedEvent> closer;

    public LastExport(AbstractApplicationContext context) {
        this.context = context;
    }

    @Override
    @SuppressWarnings("unchecked") // Boot's class, which is not public, listens for this event.
    public void afterSingletonsInstantiated() {
        if (context.containsLocalBean(BOOTS_CLOSER)
                && context.getBean(BOOTS_CLOSER) instanceof ApplicationListener<?> boots) {
            context.removeApplicationListener(boots);
            context.getBean(
                            AbstractApplicationContext.APPLICATION_EVENT_MULTICASTER_BEAN_NAME,
                            ApplicationEventMulticaster.class)
                    .removeApplicationListenerBean(BOOTS_CLOSER);
            closer = (ApplicationListener<ContextClosedEvent>) boots;
        }
    }

    @Override
    public void start() {}

    /** Spring stops only what is running, and a pause must not close the registries. */
    @Override
    public boolean isRunning() {
        return closer != null && context.isClosed();
    }

    @Override
    public void stop() {
        ApplicationListener<ContextClosedEvent> boots = closer;
        closer = null;
        if (boots != null) {
            boots.onApplicationEvent(new ContextClosedEvent(context));
        }
    }

    @Override
    public int getPhase() {
        return PoolsLifecycle.PHASE - 1;
    }
}
