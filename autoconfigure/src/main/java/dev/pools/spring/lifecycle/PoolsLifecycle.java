package dev.pools.spring.lifecycle;

import static java.util.Objects.requireNonNull;

import dev.pools.control.DefaultPoolRegistry;
import dev.pools.control.Ticker;
import dev.pools.engine.Engines;
import dev.pools.history.TickListener;
import java.time.Duration;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.atomic.AtomicReference;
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
    private final Duration deadline;
    private final Ticker ticker = new Ticker();

    /** Spring lets one thread stop or start a context while another closes it. */
    private final AtomicReference<State> state = new AtomicReference<>(State.NEW);

    private volatile @Nullable DefaultPoolRegistry registry;

    /** Set by the thread that closes the context, and read by it alone. */
    private Duration leftAfterDrain = Duration.ZERO;

    private long drainedAt;

    public PoolsLifecycle(
            ConfigurableApplicationContext context, EventDispatcher events, Engines engines, Duration deadline) {
        this.context = context;
        this.events = events;
        this.engines = engines;
        this.deadline = deadline;
    }

    /** Takes the registry before it has a pool, so that it can be stopped however early the start fails. */
    public void manage(DefaultPoolRegistry registry) {
        this.registry = registry;
    }

    @Override
    public void start() {
        DefaultPoolRegistry managed = requireNonNull(registry);
        if (state.compareAndSet(State.NEW, State.RUNNING)) {
            managed.start();
        } else if (state.compareAndSet(State.PAUSED, State.RUNNING)) {
            engines.resume();
        } else {
            return;
        }
        ticker.start(
                managed,
                context.getBeanProvider(TickListener.class).orderedStream().toList());
        events.start();
    }

    @Override
    public void stop() {
        if (context.isClosed()) {
            drain();
        } else if (FailedStart.isStoppingBeans()) {
            abandon();
        } else if (state.compareAndSet(State.RUNNING, State.PAUSED)) {
            ticker.pause();
            engines.pause(deadline);
            if (state.get() != State.PAUSED) {
                // A close or a start came in between, and may have let the pools go on just before they were paused.
                engines.resume();
            }
        }
    }

    /** Spring stops only what is running, and a paused context that closes must still drain. */
    @Override
    public boolean isRunning() {
        return state.get() == State.RUNNING || (state.get() == State.PAUSED && context.isClosed());
    }

    @Override
    public int getPhase() {
        return PHASE;
    }

    @Override
    public void beforeBean() {
        if (state.get() == State.ENDED) {
            return;
        }
        if (!context.isClosed()) {
            if (FailedStart.isDestroyingBeans()) {
                abandon();
            }
        } else if (state.get() != State.DRAINED) {
            drain();
        } else if (!engines.isIdle() && !timeLeft().isZero()) {
            engines.drainAndStayOpen(timeLeft());
        }
    }

    @Override
    public void afterLastBean() {
        if (state.get() == State.DRAINED) {
            state.set(State.ENDED);
            engines.drain(timeLeft());
        } else if (state.get() != State.ENDED) {
            abandon();
        }
    }

    private void drain() {
        stopBackgroundWork();
        state.set(State.DRAINED);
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
        state.set(State.ENDED);
        engines.abandon("The application failed to start");
    }

    private void stopBackgroundWork() {
        ticker.stop();
        DefaultPoolRegistry managed = registry;
        if (managed != null) {
            managed.stop();
        }
    }
}
