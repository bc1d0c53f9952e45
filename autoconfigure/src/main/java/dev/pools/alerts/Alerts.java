package dev.pools.alerts;

import static java.util.Objects.requireNonNullElseGet;

import dev.pools.PoolEvent;
import dev.pools.control.BackgroundThreads;
import java.lang.management.ManagementFactory;
import java.util.List;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import org.springframework.beans.factory.DisposableBean;
import org.springframework.boot.actuate.endpoint.SanitizableData;
import org.springframework.boot.actuate.endpoint.SanitizingFunction;
import org.springframework.context.event.EventListener;
import org.springframework.core.env.Environment;
import org.springframework.scheduling.support.TaskUtils;

/** Passes events on to the webhooks. Each has a thread to itself, so one that hangs holds up nothing else. */
public final class Alerts implements SanitizingFunction, DisposableBean {

    /** Long enough for the findings of one tick to share a message. */
    private static final long FLUSH_MILLIS = 250;

    private static final long LAST_MESSAGE_SECONDS = 5;

    private final AlertProperties properties;
    private final List<Webhook> webhooks;
    private final ExecutorService senders;
    private volatile boolean closing;

    public Alerts(Environment environment) {
        this.properties = AlertProperties.bind(environment);
        this.webhooks = properties.webhooks().entrySet().stream()
                .map(entry -> new Webhook(
                        entry.getKey(), entry.getValue(), properties, instance(environment), System::nanoTime))
                .toList();
        this.senders = Executors.newCachedThreadPool(new BackgroundThreads("pools-alerts-"));
        webhooks.forEach(webhook -> senders.execute(() -> serve(webhook)));
    }

    private void serve(Webhook webhook) {
        Runnable flush = TaskUtils.decorateTaskWithErrorHandler(webhook::flush, null, true);
        BackgroundThreads.repeat(
                () -> {
                    if (!closesWithin(FLUSH_MILLIS)) {
                        flush.run();
                    }
                },
                () -> closing);
        webhook.flushAll();
    }

    /** Waits on the monitor, since a latch that finds the heap full ignores its time-out. Waking early does no harm. */
    @SuppressWarnings("WaitNotInLoop")
    private synchronized boolean closesWithin(long millis) throws InterruptedException {
        if (!closing) {
            wait(millis);
        }
        return closing;
    }

    private String instance(Environment environment) {
        return requireNonNullElseGet(
                properties.instance(),
                () -> environment.getProperty("spring.application.name", "application") + " ("
                        + ManagementFactory.getRuntimeMXBean().getName() + ")");
    }

    /** Queues an event for the webhooks that want it. */
    @EventListener
    public void on(PoolEvent event) {
        webhooks.forEach(webhook -> webhook.offer(event));
    }

    /** Hides URLs, secrets and headers in the {@code env} endpoint, under whichever key they stand. */
    @Override
    public SanitizableData apply(SanitizableData data) {
        return data.getValue() != null
                        && properties.reveals(data.getKey(), data.getValue().toString())
                ? data.withSanitizedValue()
                : data;
    }

    /** Gives every webhook a few seconds for a last message with the alerts that still wait. */
    @Override
    public void destroy() throws InterruptedException {
        synchronized (this) {
            closing = true;
            notifyAll();
        }
        senders.shutdown();
        try {
            senders.awaitTermination(LAST_MESSAGE_SECONDS, TimeUnit.SECONDS);
        } finally {
            senders.shutdownNow();
        }
        // An interrupted sender logs what it gives up.
        senders.awaitTermination(1, TimeUnit.SECONDS);
    }
}
