package dev.pools.spring.lifecycle;

import dev.pools.control.DefaultPoolRegistry;
import dev.pools.control.Ticker;
import dev.pools.engine.Engines;
import dev.pools.history.TickListener;
import java.time.Duration;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/** Starts the tick and the events with the context, and drains the pools when it closes. */
public final class PoolsLifecycle implements SmartLifecycle, DisposableBean {

    /** Stops after the web server, message listeners and Spring's own schedulers, all of which submit tasks. */
    private static final int PHASE = Integer.MAX_VALUE / 2 - 1;

    private final ConfigurableApplicationContext context;
    private final EventDispatcher events;
    private final Engines engines;
    private final Duration deadline;
    private final Ticker ticker = new Ticker();

    /** Null unless this is running. */
    private volatile @Nullable DefaultPoolRegistry served;

    public PoolsLifecycle(
            ConfigurableApplicationContext context, EventDispatcher events, Engines engines, Duration deadline) {
        this.context = context;
        this.events = events;
        this.engines = engines;
        this.deadline = deadline;
    }

    @Override
    public void start() {
        DefaultPoolRegistry registry = context.getBean(DefaultPoolRegistry.class);
        served = registry;
        registry.start();
        ticker.start(
                registry,
                context.getBeanProvider(TickListener.class).orderedStream().toList());
        events.start();
    }

    /** Does nothing for a context that is only stopped or paused: a drained pool could not be started again. */
    @Override
    public void stop() {
        if (context.isClosed()) {
            destroy();
        }
    }

    /** Also ends the pools of a context that failed to start, and so was never closed. */
    @Override
    public void destroy() {
        // Once only, or a task that ignores its interrupt would be waited for twice.
        if (ticker.stop()) {
            DefaultPoolRegistry registry = served;
            if (registry != null) {
                registry.stop();
            }
            engines.drain(deadline);
            served = null;
        }
    }

    @Override
    public boolean isRunning() {
        return served != null;
    }

    @Override
    public int getPhase() {
        return PHASE;
    }
}
