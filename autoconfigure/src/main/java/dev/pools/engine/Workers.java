package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.engine.stats.Failures;
import dev.pools.engine.task.Job;
import dev.pools.engine.waiting.BacklogPoller;
import dev.pools.engine.waiting.IdleWorkers;
import dev.pools.engine.waiting.Spin;
import dev.pools.engine.waiting.Waiter;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import java.util.function.Supplier;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/** Starts a pool's workers, is their loop, and retires them. The JDK's executor has no part in any of it. */
final class Workers {

    private static final long RETRY_NANOS = MILLISECONDS.toNanos(100);

    /** How often the last worker asks again whether it may go, while jobs wait for their time. */
    private static final long LAST_WORKER_NANOS = SECONDS.toNanos(1);

    final IdleWorkers<Job> idle;

    volatile ThreadFactory factory;

    private final PoolState state;
    private final WorkerSet set;
    private final Backlog backlog;
    private final TaskRunner runner;
    private final Failures failures;
    private final ThreadLocal<@Nullable Worker> current;
    private final PoolTimer timer;
    private final AtomicBoolean delegating = new AtomicBoolean();
    private final PoolTimer.Alarm retry;
    private final @Nullable VirtualThreads virtualThreads;
    private final Runnable onTermination;

    // Made in advance, since a worker must be able to retire when there is no memory.
    private final ToLongFunction<Worker> keepAlive = this::idleNanosLeft;
    private final Predicate<Worker> isSurplus = this::isSurplus;
    private final Predicate<Worker> hasIdledOut = this::hasIdledOut;
    private final BooleanSupplier isDrained;

    /** The thread-local is shared by all of the application's pools. */
    Workers(
            PoolState state,
            WorkerSet set,
            Backlog backlog,
            TaskRunner runner,
            Failures failures,
            ThreadFactory factory,
            ThreadLocal<@Nullable Worker> current,
            PoolTimer timer,
            Supplier<PoolTimer.Alarm> alarms,
            Runnable onTermination) {
        this.state = state;
        this.set = set;
        this.backlog = backlog;
        this.runner = runner;
        this.failures = failures;
        this.factory = factory;
        this.current = current;
        this.timer = timer;
        this.onTermination = onTermination;
        this.idle = new IdleWorkers<>(backlog, backlog.blocked::signal, new Spin(), new BacklogPoller(backlog));
        this.isDrained = () -> backlog.size() == 0;
        this.retry = alarms.get();
        retry.setDuty(this::serveBacklog);
        this.virtualThreads =
                state.settings.isVirtual() ? new VirtualThreads(() -> this.factory, this::work, alarms.get()) : null;
    }

    /** Returns the calling thread's worker, whichever of the application's pools it is in. */
    @Nullable
    Worker current() {
        return current.get();
    }

    /**
     * Starts a worker, with a first job or to poll for one, if there are fewer than the limit. If this returns false or
     * throws, the job is still the caller's.
     */
    boolean start(@Nullable Job first, int limit) {
        if (set.count() >= limit) {
            return false;
        }
        Worker worker = Worker.create(state, keepAlive);
        if (first != null) {
            worker.hand(first);
        }
        if (!set.add(worker, limit)) {
            return false;
        }
        boolean started = false;
        try {
            Runnable loop = virtualThreads != null ? virtualThreads.runOldest : () -> work(worker);
            Thread thread = requireNonNull(factory.newThread(loop), "The thread factory returned null");
            if (first != null && state.isShutdown()) {
                return false;
            }
            if (virtualThreads != null) {
                virtualThreads.start(worker, thread);
            } else {
                thread.start();
            }
            started = true;
            set.noteStarted();
            return true;
        } finally {
            if (!started) {
                set.remove(worker);
                // Others may have queued jobs on the strength of this worker.
                retry.ringBy(System.nanoTime() + RETRY_NANOS);
                terminateIfDone();
            }
        }
    }

    /**
     * Makes sure that the jobs in the backlog will be run: wakes a worker, and starts those that are missing.
     *
     * @return why a thread could not be started, if one could not
     */
    @Nullable
    Throwable serveBacklog() {
        idle.signalIfReady();
        return startMissing(0);
    }

    /** The same, right after an offer. */
    @Nullable
    Throwable serveOffer(EffectiveSettings settings) {
        idle.signal();
        return set.count() < settings.threadsForQueue() ? startMissing(0) : null;
    }

    /** The same for a delayed job, which starts a core thread though it has no work for that yet, as in the JDK. */
    @Nullable
    Throwable serveSchedule() {
        idle.signalIfReady();
        return startMissing(1);
    }

    private @Nullable Throwable startMissing(int atLeast) {
        int limit = state.settings.threadsForQueue();
        try {
            if (set.count() >= limit) {
                return null;
            }
            int wanted = backlog.hasReady() ? Math.max(1, backlog.readyCount()) : atLeast;
            // The timer is a daemon, so it takes a worker to keep the JVM up for a delayed task.
            wanted = set.count() == 0 && backlog.nextDelayed() != null ? Math.max(1, wanted) : wanted;
            if (wanted > 0 && timer.isTimerThread() && !(factory instanceof PoolThreadFactory)) {
                startElsewhere();
                return null;
            }
            while (wanted > 0 && start(null, limit)) {
                wanted--;
            }
            return null;
        } catch (Throwable failure) {
            retry.ringBy(System.nanoTime() + RETRY_NANOS);
            failures.log(Failures.Source.THREAD_START, null, failure);
            return failure;
        }
    }

    /** The application's factory may be slow, and a thread that it makes on a daemon is one too unless it says not. */
    private void startElsewhere() {
        if (delegating.compareAndSet(false, true)) {
            try {
                timer.delegate(() -> {
                    serveBacklog();
                    delegating.set(false);
                });
            } catch (OutOfMemoryError e) {
                delegating.set(false);
                throw e;
            }
        }
        retry.ringBy(System.nanoTime() + RETRY_NANOS);
    }

    private void work(Worker worker) {
        worker.setThread(Thread.currentThread());
        while (true) {
            try {
                current.set(worker);
                if (virtualThreads != null) {
                    runOne(worker, virtualThreads);
                } else {
                    runUntilRetired(worker);
                }
                return;
            } catch (Throwable failure) {
                // Only a lack of memory is expected here, and never while the worker has a job in hand.
                worker.occupied = true;
                failures.log(Failures.Source.WORKER, null, failure);
                Outcomes.awaitMemory();
                worker.occupied = false;
            }
        }
    }

    private void runUntilRetired(Worker worker) {
        if (worker.attributes == null) {
            worker.attributes = new ThreadAttributes(Thread.currentThread());
        }
        ThreadAttributes attributes = worker.attributes;
        while (true) {
            Job job = worker.takeHanded();
            if (job == null && (job = awaitJob(worker)) == null) {
                afterRetiring();
                return;
            }
            idle.becameActive();
            try {
                for (worker.clock.restart(); job != null; job = nextJob(worker)) {
                    runner.run(worker, job);
                    attributes.restore();
                }
            } finally {
                idle.becameInactive();
            }
        }
    }

    private @Nullable Job nextJob(Worker worker) {
        Job job = worker.takeHanded();
        if (job != null || isSurplus(worker)) {
            return job;
        }
        job = backlog.poll();
        if (job != null && backlog.holdsBack()) {
            // The end of one task may let several start, by changing the groups' shares.
            idle.signalIfReady();
        }
        return job;
    }

    /** Returns null once the worker has left the set. */
    private @Nullable Job awaitJob(Worker worker) {
        worker.idleTimed = false;
        while (!(isSurplus(worker) && set.removeIf(worker, isSurplus))) {
            Thread.interrupted();
            Job job = idle.take(worker, spinMode());
            if (job != null || set.removeIf(worker, hasIdledOut)) {
                return job;
            }
        }
        return null;
    }

    private Spin.Mode spinMode() {
        EffectiveSettings settings = state.settings;
        boolean handsOff = settings.capacity() == 0 || (settings.threadsFirst() && set.count() < settings.max());
        return handsOff ? Spin.Mode.IN_STACK : Spin.Mode.ON_QUEUE;
    }

    private boolean isSurplus(Worker worker) {
        return set.count() > state.settings.max() || worker.detached;
    }

    private boolean hasIdledOut(Worker worker) {
        return idleNanosLeft(worker) <= 0;
    }

    private long idleNanosLeft(Worker worker) {
        EffectiveSettings settings = state.settings;
        int count = set.count();
        long left = 0;
        if (count <= settings.max() && !state.isShutdown()) {
            if (count <= settings.core() && !settings.coreTimesOut()) {
                worker.idleTimed = false;
                return Waiter.FOREVER;
            }
            long now = System.nanoTime();
            worker.idleSince = worker.idleTimed ? worker.idleSince : now;
            worker.idleTimed = true;
            left = settings.keepAliveNanos() - (now - worker.idleSince);
        }
        return left <= 0 && count == 1 && backlog.size() > 0 ? LAST_WORKER_NANOS : left;
    }

    /** A virtual worker has a thread for one job. It passes its place in the pool on with the next, or retires. */
    private void runOne(Worker worker, VirtualThreads threads) {
        Job job = nextJob(worker);
        if (job != null) {
            idle.becameActive();
            worker.clock.restart();
            runner.run(worker, job);
            idle.becameInactive();
            job = nextJob(worker);
        }
        if (job == null) {
            set.remove(worker);
            afterRetiring();
        } else {
            worker.hand(job);
            threads.start(worker, null);
        }
    }

    /** A submitter may have counted on the worker that has just left. */
    private void afterRetiring() {
        serveBacklog();
        backlog.blocked.signal();
        terminateIfDone();
    }

    /** Ends a pool that has been shut down, once it has no job and no worker left. */
    void terminateIfDone() {
        if (state.isShutdown() && backlog.size() == 0) {
            if (set.terminateIf(isDrained)) {
                onTermination.run();
            } else if (set.count() == 1) {
                set.unparkIdle();
            }
        }
    }
}
