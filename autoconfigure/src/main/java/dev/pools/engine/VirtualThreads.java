package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.engine.queue.LockedList;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Gives each task of a virtual pool a fresh thread. The JDK's scheduler does not run new threads in order, and under load
 * it can pass over some for ever. So a thread is not started for one worker: it runs whichever has waited longest.
 */
final class VirtualThreads {

    private static final long RETRY_NANOS = MILLISECONDS.toNanos(10);

    /** What each thread is to run. */
    final Runnable runOldest = this::runOldest;

    private final Supplier<ThreadFactory> factory;
    private final Consumer<Worker> work;
    private final PoolTimer.Alarm retry;
    private final LockedList<Worker> waiting = new LockedList<>();
    private final AtomicInteger missingThreads = new AtomicInteger();

    VirtualThreads(Supplier<ThreadFactory> factory, Consumer<Worker> work, PoolTimer.Alarm retry) {
        this.factory = factory;
        this.work = work;
        this.retry = retry;
        retry.setDuty(this::startMissing);
    }

    /** Has a worker run on a new thread, which the caller may have made. If none can be had now, it gets one later. */
    void start(Worker worker, @Nullable Thread made) {
        // The worker has its job already, which would wait for as long as this thread did.
        waiting.lockWithoutYielding();
        waiting.addLast(worker);
        waiting.unlock();
        try {
            (made != null ? made : factory.get().newThread(runOldest)).start();
        } catch (Throwable failure) {
            missingThreads.incrementAndGet();
            retry.ringBy(System.nanoTime() + RETRY_NANOS);
        }
    }

    private void startMissing() {
        for (; missingThreads.get() > 0; missingThreads.decrementAndGet()) {
            factory.get().newThread(runOldest).start();
        }
    }

    private void runOldest() {
        waiting.lock();
        Worker worker = waiting.poll();
        waiting.unlock();
        work.accept(requireNonNull(worker));
    }
}
