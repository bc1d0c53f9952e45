package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.engine.queue.Node;
import dev.pools.engine.queue.NodeList;
import org.jspecify.annotations.Nullable;

/**
 * Runs the application's callbacks for the threads that keep a deadline, which must not wait for them. A callback may
 * take long, or wait for another future that is due to fail, so the threads double while they make no progress. There
 * are none a second after the last callback.
 */
final class CallbackThreads {

    private static final int MOST_THREADS = 256;
    private static final long PATIENCE_NANOS = MILLISECONDS.toNanos(5);
    private static final long KEEP_ALIVE_MILLIS = 1_000;

    /** It is its own node in the queue, so that handing it over cannot fail. */
    abstract static class Callback extends Node {
        /** Must not throw. */
        abstract void call();
    }

    private final HelperThreads factory;
    private final PoolTimer.Alarm growth;
    private final NodeList<Callback> queue = new NodeList<>();
    private int queued;
    private int threads;
    private int startedSinceLook;

    CallbackThreads(HelperThreads factory, PoolTimer timer) {
        this.factory = factory;
        this.growth = timer.newPassingAlarm();
        growth.setDuty(this::growIfStuck);
    }

    synchronized void execute(Callback callback) {
        queue.addLast(callback);
        queued++;
        notifyAll();
        growth.ringBy(System.nanoTime() + (threads == 0 ? 0 : PATIENCE_NANOS));
    }

    private synchronized void growIfStuck() {
        if (queued == 0) {
            return;
        }
        growth.ringBy(System.nanoTime() + PATIENCE_NANOS);
        int wanted = startedSinceLook > threads ? 0 : Math.min(queued, Math.max(1, threads));
        startedSinceLook = 0;
        for (; wanted > 0 && threads < MOST_THREADS; wanted--) {
            factory.start("pools-callbacks", true, this::work);
            threads++;
        }
    }

    private void work() {
        try {
            ThreadAttributes attributes = new ThreadAttributes(Thread.currentThread());
            for (Callback callback; (callback = next()) != null; attributes.restore()) {
                callback.call();
                Thread.interrupted();
            }
        } finally {
            synchronized (this) {
                threads--;
                if (queued > 0) {
                    growth.ringNow();
                }
            }
        }
    }

    private synchronized @Nullable Callback next() {
        long start = System.nanoTime();
        try {
            while (queued == 0) {
                long left = KEEP_ALIVE_MILLIS - NANOSECONDS.toMillis(System.nanoTime() - start);
                if (left <= 0) {
                    return null;
                }
                wait(left);
            }
        } catch (InterruptedException _) {
            return null;
        }
        queued--;
        startedSinceLook++;
        return queue.poll();
    }
}
