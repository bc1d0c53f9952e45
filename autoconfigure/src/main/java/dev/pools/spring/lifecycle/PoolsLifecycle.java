package dev.pools.spring.lifecycle;

import dev.pools.control.DefaultPoolRegistry;
import dev.pools.control.Ticker;
import dev.pools.engine.Engines;
import dev.pools.history.TickListener;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;

/**
 * Takes the pools through the life of their context. They pause while it is stopped. When it closes they drain before
 * any bean is destroyed, and again after each bean that hands them a last task; they shut down after the last bean. If it
 * fails to start, they are abandoned before any bean is destroyed.
 */
public final class PoolsLifecycle implements SmartLifecycle, BeanDestruction.Listener {

    /** Stops after the web server, message listeners and Spring's own schedulers, all of which submit tasks. */
    static final int PHASE = Integer.MAX_VALUE / 2 - 1;

    /** What the tasks of destroy methods get, in all, when the first drain has used up the deadline. */
    private static final Duration LEAST_FOR_LAST_TASKS = Duration.ofSeconds(2);

    private enum State {
        NEW,
        RUNNING,
        PAUSED,
        DRAINED,
        ENDED
    }

    private final ConfigurableApplicationContext context;
    private final EventDispatcher events;
    private final Engines engines;
    private final Supplier<DefaultPoolRegistry> registrySource;
    private final Duration deadline;
    private final Ticker ticker = new Ticker();

    private volatile State state = State.NEW;
    private volatile @Nullable DefaultPoolRegistry registry;

    /** Set by the thread that closes the context, and read by it alone. */
    private Duration leftAfterDrain = Duration.ZERO;

    private long drainedAt;

    public PoolsLifecycle(
            ConfigurableApplicationContext context,
            EventDispatcher events,
            Engines engines,
            Supplier<DefaultPoolRegistry> registrySource,
            Duration deadline) {
        this.context = context;
        this.events = events;
        this.engines = engines;
        this.registrySource = registrySource;
        this.deadline = deadline;
    }

    @Override
    public void start() {
        DefaultPoolRegistry started = registrySource.get();
        registry = started;
        engines.resume();
        if (state == State.NEW) {
            started.start();
        }
        ticker.start(
                started,
                context.getBeanProvider(TickListener.class).orderedStream().toList());
        events.start();
        state = State.RUNNING;
    }

    @Override
    public void stop() {
        if (context.isClosed()) {
            drain();
        } else if (FailedStart.isStoppingBeans()) {
            abandon();
        } else {
            state = State.PAUSED;
            ticker.pause();
            engines.pause(deadline);
        }
    }

    /** Spring stops only what is running, and a paused context that closes must still drain. */
    @Override
    public boolean isRunning() {
        return state == State.RUNNING || (state == State.PAUSED && context.isClosed());
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public void beforeBean() {
        if (state == State.ENDED) {
            return;
        }
        if (!context.isClosed()) {
            if (FailedStart.isDestroyingBeans()) {
                abandon();
            }
        } else if (state != State.DRAINED) {
            drain();
        } else if (!engines.isIdle() && !timeLeft().isZero()) {
            engines.drainAndStayOpen(timeLeft());
        }
    }

    @Override
    public void afterLastBean() {
        if (state == State.DRAINED) {
            state = State.ENDED;
            engines.drain(timeLeft());
        } else if (state != State.ENDED) {
            abandon();
        }
    }

    private void drain() {
        stopBackgroundWork();
        state = State.DRAINED;
        long start = System.nanoTime();
        engines.drainAndStayOpen(deadline);
        drainedAt = System.nanoTime();
        Duration least = Collections.min(List.of(deadline, LEAST_FOR_LAST_TASKS));
        leftAfterDrain = Collections.max(List.of(deadline.minusNanos(drainedAt - start), least));
    }

    private Duration timeLeft() {
        Duration left = leftAfterDrain.minusNanos(System.nanoTime() - drainedAt);
        return left.isNegative() ? Duration.ZERO : left;
    }

    private void abandon() {
        stopBackgroundWork();
        state = State.ENDED;
        engines.abandon("The application failed to start");
    }

    private void stopBackgroundWork() {
        ticker.stop();
        DefaultPoolRegistry started = registry;
        if (started != null) {
            started.stop();
        }
    }
}
