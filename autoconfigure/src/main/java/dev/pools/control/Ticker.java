package dev.pools.control;

import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.history.TickListener;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** The one background thread that looks at the pools: it runs a {@link Tick} every second, unless it is paused. */
public final class Ticker {

    private static final long INTERVAL_NANOS = SECONDS.toNanos(1);

    private final BackgroundThreads threads = new BackgroundThreads("pools-tick-");

    /** Holds what listeners schedule between two ticks. It has no thread: the tick's runs what falls due. */
    private final ScheduledThreadPoolExecutor betweenTicks = new ScheduledThreadPoolExecutor(0, _ -> null);

    private @Nullable Thread thread;
    private volatile boolean paused;
    private volatile boolean stopped;

    /** Starts the ticks, or resumes them with the listeners that they had. */
    public synchronized void start(DefaultPoolRegistry registry, List<TickListener> others) {
        paused = false;
        if (thread == null && !stopped) {
            List<TickListener> listeners = new ArrayList<>(List.of(new AdaptiveSizing(registry, betweenTicks)));
            listeners.addAll(others);
            Tick tick = new Tick(registry, listeners);
            thread = threads.newThread(() -> BackgroundThreads.repeat(() -> awaitAndRun(tick), () -> stopped));
            thread.start();
        }
        LockSupport.unpark(thread);
    }

    private void awaitAndRun(Tick tick) throws InterruptedException {
        long due = System.nanoTime() + INTERVAL_NANOS;
        for (Runnable task; (task = betweenTicks.getQueue().poll(due - System.nanoTime(), NANOSECONDS)) != null; ) {
            runUnlessStopped(task);
        }
        runUnlessStopped(tick);
    }

    private void runUnlessStopped(Runnable work) {
        while (paused && !stopped) {
            // An interrupt that is not the stop's would keep the thread from parking.
            Thread.interrupted();
            if (!stopped) {
                LockSupport.park(this);
            }
        }
        if (!stopped) {
            work.run();
        }
    }

    /** Holds all work until the next start. A paused pool would look overloaded, and an adaptive one would grow. */
    public void pause() {
        paused = true;
    }

    public synchronized void stop() {
        stopped = true;
        if (thread != null) {
            thread.interrupt();
        }
    }
}
