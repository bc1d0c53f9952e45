package dev.pools.spring.lifecycle;

import dev.pools.PoolEvent;
import dev.pools.control.BackgroundThreads;
import java.util.ConcurrentModificationException;
import java.util.Map;
import java.util.WeakHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.PayloadApplicationEvent;
import org.springframework.context.event.SimpleApplicationEventMulticaster;
import org.springframework.context.support.AbstractApplicationContext;

/**
 * Hands events to the context's listeners. The context itself would call them one after another, so that one which
 * threw or hung would cost the others their events. Here each has an executor of its own: a bounded queue, and a thread
 * while there is work.
 */
public final class EventDispatcher implements Consumer<PoolEvent>, AutoCloseable {

    static final int BACKLOG = 4096;

    private static final Log LOG = LogFactory.getLog(EventDispatcher.class);

    private final AbstractApplicationContext context;
    private final CountDownLatch listenersKnown = new CountDownLatch(1);
    private final BackgroundThreads threads = new BackgroundThreads("pools-events-");
    private final ExecutorService intake = newExecutor("the application's listeners");
    /** Used on the intake's thread alone. */
    private final Map<ApplicationListener<?>, ExecutorService> byListener = new WeakHashMap<>();

    public EventDispatcher(AbstractApplicationContext context) {
        this.context = context;
    }

    @Override
    public void accept(PoolEvent event) {
        intake.execute(() -> dispatch(event));
    }

    /** Releases the events held so far: {@code @EventListener} methods are registered only late in start-up. */
    void start() {
        listenersKnown.countDown();
    }

    @Override
    public void close() {
        intake.shutdownNow();
    }

    private void dispatch(PoolEvent event) {
        try {
            listenersKnown.await();
            new AsyncMulticaster().multicastEvent(new PayloadApplicationEvent<>(context, event));
        } catch (InterruptedException closed) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException failure) {
            LOG.warn("Could not find the listeners for an event of pool '" + event.pool() + "'", failure);
        }
    }

    private ExecutorService newExecutor(String receiver) {
        AtomicBoolean warned = new AtomicBoolean();
        return new ThreadPoolExecutor(
                0, 1, 1, TimeUnit.SECONDS, new LinkedBlockingQueue<>(BACKLOG), threads, (_, executor) -> {
                    if (!executor.isShutdown() && !warned.getAndSet(true)) {
                        LOG.warn(BACKLOG + " pool events wait for " + receiver + ". Further ones are dropped");
                    }
                });
    }

    /** Picks the listeners as the context does, and calls each on its own executor. */
    private final class AsyncMulticaster extends SimpleApplicationEventMulticaster {

        AsyncMulticaster() {
            super(context.getBeanFactory());
            addRegisteredListeners();
            for (String name : context.getBeanNamesForType(ApplicationListener.class, true, false)) {
                addApplicationListenerBean(name);
            }
        }

        /** The context's set has no lock, and grows whenever a lazy listener is made, as Spring's executors are. */
        private void addRegisteredListeners() {
            try {
                context.getApplicationListeners().forEach(this::addApplicationListener);
            } catch (ConcurrentModificationException grew) {
                addRegisteredListeners();
            }
        }

        @Override
        protected void invokeListener(ApplicationListener<?> listener, ApplicationEvent event) {
            byListener
                    .computeIfAbsent(listener, key -> newExecutor(key.toString()))
                    .execute(() -> {
                        try {
                            if (!intake.isShutdown()) {
                                super.invokeListener(listener, event);
                            }
                        } catch (Throwable failure) {
                            LOG.warn("A listener of pool events failed: " + listener, failure);
                        }
                    });
        }
    }
}
