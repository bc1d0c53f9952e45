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
 * Gives each task of a virtual pool a fresh thread. A carrier of the JDK's scheduler keeps to one queue until that is
 * empty, and passes over all threads in the others meanwhile. Two things follow:
 *
 * <ul>
 *   <li>A thread is not started for one worker. It runs whichever has waited longest.
 *   <li>Threads that each start the next would keep their queue full for ever, and no virtual thread that had slept or
 *       blocked would run again. So now and then they start none until all have begun, and the timer starts the rest.
 * </ul>
 */
final class VirtualThreads {

    private static final long RETRY_NANOS = MILLISECONDS.toNanos(10);

    /** Each pause leaves the carriers idle for as long as the timer takes to wake. */
    private static final long NANOS_BETWEEN_PAUSES = MILLISECONDS.toNanos(10);

    /** What each thread is to run. */
    final Runnable runOldest = this::runOldest;

    private final Supplier<ThreadFactory> factory;
    private final Consumer<Worker> work;
    private final PoolTimer.Alarm retry;
    private final LockedList<Worker> waiting = new LockedList<>();
    private final AtomicInteger missingThreads = new AtomicInteger();

    /** Threads that are in the scheduler's queues and have yet to begin. */
    private final AtomicInteger scheduled = new AtomicInteger();

    private volatile long pauseDueAt;

    VirtualThreads(Supplier<ThreadFactory> factory, Consumer<Worker> work, PoolTimer.Alarm retry) {
        this.factory = factory;
        this.work = work;
        this.retry = retry;
        this.pauseDueAt = System.nanoTime();
        retry.setDuty(this::startMissing);
    }

    /** Has a worker run on a new thread, which the caller may have made. If none can be had now, it gets one later. */
    void start(Worker worker, @Nullable Thread made) {
        waiting.lock();
        waiting.addLast(worker);
        waiting.unlock();
        // An application's own factory may be slow, and so must not run on the timer.
        if (made == null && System.nanoTime() - pauseDueAt > 0 && factory.get() instanceof PoolThreadFactory) {
            missingThreads.incrementAndGet();
            endPauseIfAllBegun();
            return;
        }
        try {
            schedule(made != null ? made : factory.get().newThread(runOldest));
        } catch (Throwable failure) {
            missingThreads.incrementAndGet();
            retry.ringBy(System.nanoTime() + RETRY_NANOS);
        }
    }

    private void schedule(Thread thread) {
        scheduled.incrementAndGet();
        try {
            thread.start();
        } catch (Throwable failure) {
            scheduled.decrementAndGet();
            throw failure;
        }
    }

    private void endPauseIfAllBegun() {
        if (scheduled.get() > 0 || missingThreads.get() == 0) {
            return;
        }
        try {
            // This runs only once a carrier is free, and so has found its own queue empty.
            Thread.startVirtualThread(retry::ringNow);
        } catch (Throwable _) {
            retry.ringNow();
        }
    }

    private void startMissing() {
        pauseDueAt = System.nanoTime() + NANOS_BETWEEN_PAUSES;
        for (int left = missingThreads.get(); left > 0; left--) {
            schedule(factory.get().newThread(runOldest));
            missingThreads.decrementAndGet();
        }
    }

    private void runOldest() {
        waiting.lock();
        Worker worker = waiting.poll();
        waiting.unlock();
        scheduled.decrementAndGet();
        endPauseIfAllBegun();
        work.accept(requireNonNull(worker));
    }
}
