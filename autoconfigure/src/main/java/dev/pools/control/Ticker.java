package dev.pools.control;

import dev.pools.history.TickListener;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.springframework.scheduling.concurrent.CustomizableThreadFactory;

/** The one background thread that looks at the pools: it runs a {@link Tick} every second. */
public final class Ticker {

    private final ScheduledExecutorService thread;

    public Ticker() {
        CustomizableThreadFactory threads = new CustomizableThreadFactory("pools-tick-");
        threads.setDaemon(true);
        this.thread = new ScheduledThreadPoolExecutor(1, threads, new ThreadPoolExecutor.DiscardPolicy());
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A tick throws nothing.
    public void start(DefaultPoolRegistry registry, List<TickListener> others) {
        List<TickListener> listeners = new ArrayList<>(List.of(new AdaptiveSizing(registry, thread)));
        listeners.addAll(others);
        thread.scheduleWithFixedDelay(new Tick(registry, listeners), 1, 1, TimeUnit.SECONDS);
    }

    /** Returns false if it had stopped already. */
    public boolean stop() {
        boolean running = !thread.isShutdown();
        thread.shutdownNow();
        return running;
    }
}
