package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.Pool;
import dev.pools.engine.task.ScheduledTask;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.stream.Collectors;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One wait for all pools to finish their work. They stay open until all are idle at once, because a draining task may hand
 * work to any of them. Other threads may submit for the first half of the time, as they may be completing a draining
 * task's future; after that they are refused, so that a steady submitter cannot keep the backlog from draining.
 */
final class Drain {

    private static final Log log = LogFactory.getLog(Pool.class);
    private static final long POLL_NANOS = MILLISECONDS.toNanos(5);

    /** How long interrupted tasks and the callbacks of failed futures get, while the beans that they use still exist. */
    private static final long GRACE_NANOS = MILLISECONDS.toNanos(500);

    private static final long FIRST_REPORT_NANOS = SECONDS.toNanos(1);
    private static final long REPORT_INTERVAL_NANOS = SECONDS.toNanos(5);

    private final List<PoolShutdown> pools;
    private final long start = System.nanoTime();
    private final long allowedNanos;
    private long nextReportNanos = FIRST_REPORT_NANOS;
    private boolean interrupted;

    Drain(List<PoolShutdown> pools, Duration allowed) {
        this.pools = pools;
        this.allowedNanos = ScheduledTask.after(0, NANOSECONDS.convert(allowed));
    }

    /**
     * Drains the pools, and gives up on what is left when the time is up.
     *
     * @param caller the calling thread's worker, if a task is closing the application
     * @param stayOpen whether a pool that has finished its work goes on taking tasks
     * @param why the sentence that explains any losses
     */
    void run(@Nullable Worker caller, boolean stayOpen, String why) {
        for (PoolShutdown pool : pools) {
            if (caller != null) {
                pool.detach(caller);
            }
            pool.endRepetition();
            if (!pool.runsDelayedTasks) {
                pool.cancelDelayed();
            }
            if (allowedNanos == 0 || !pool.awaitsTermination()) {
                pool.abandon();
            }
            pool.setPaused(false);
        }
        boolean drained = awaitIdle(allowedNanos / 2);
        if (!drained) {
            pools.forEach(pool -> pool.setGate(PoolState.Gate.WORKERS_ONLY));
            drained = awaitIdle(allowedNanos);
        }
        if (!stayOpen) {
            pools.forEach(PoolShutdown::shutdown);
            // A task may have come in between the last look and the shutdown.
            awaitIdle(allowedNanos);
        }
        for (PoolShutdown pool : pools) {
            pool.cancelDelayed();
            if (!pool.isAbandoned() && (!stayOpen || (!drained && pool.activityIfIdle(start) < 0))) {
                pool.abandon();
            }
            pool.setGate(PoolState.Gate.OPEN);
        }
        List<PoolShutdown> stopped =
                pools.stream().filter(PoolShutdown::isAbandoned).toList();
        await(() -> stopped.stream().allMatch(PoolShutdown::hasCleanedUp), System.nanoTime() - start + GRACE_NANOS);
        stopped.forEach(pool -> pool.reportLosses(why));
        keepInterrupt();
    }

    /** Waits until no pool is running a task, or the time is up. */
    void awaitQuiet() {
        await(() -> pools.stream().allMatch(pool -> !pool.awaitsTermination() || pool.isQuiet()), allowedNanos);
        keepInterrupt();
    }

    private boolean awaitIdle(long untilNanos) {
        return await(
                () -> {
                    boolean idle = isIdle();
                    if (!idle) {
                        reportProgress();
                    }
                    return idle;
                },
                untilNanos);
    }

    /** Work can hop from a pool not yet looked at to one already passed, so it takes two equal looks. */
    boolean isIdle() {
        long before = activityIfIdle();
        return before >= 0 && activityIfIdle() == before;
    }

    private long activityIfIdle() {
        long total = 0;
        for (PoolShutdown pool : pools) {
            long activity = activityIfIdle(pool);
            if (activity < 0) {
                return -1;
            }
            total += activity;
        }
        return total & Long.MAX_VALUE;
    }

    private long activityIfIdle(PoolShutdown pool) {
        return pool.isAbandoned() ? 0 : pool.activityIfIdle(pool.runsDelayedTasks ? start + allowedNanos : start);
    }

    /** The process may be killed before the time is up, and then these lines are all that is left. */
    private void reportProgress() {
        long elapsed = System.nanoTime() - start;
        if (elapsed < nextReportNanos) {
            return;
        }
        if (nextReportNanos == FIRST_REPORT_NANOS) {
            pools.forEach(PoolShutdown::detachExitingWorkers);
        }
        nextReportNanos = elapsed + REPORT_INTERVAL_NANOS;
        String work = pools.stream()
                .filter(pool -> activityIfIdle(pool) < 0)
                .limit(10)
                .map(PoolShutdown::describeWork)
                .collect(Collectors.joining("; "));
        if (!work.isEmpty()) {
            log.info("The shutdown waits up to " + NANOSECONDS.toSeconds(allowedNanos - elapsed) + " s more: " + work);
        }
    }

    private boolean await(BooleanSupplier condition, long untilNanos) {
        while (!condition.getAsBoolean()) {
            if (System.nanoTime() - start >= untilNanos) {
                return false;
            }
            interrupted |= Thread.interrupted();
            LockSupport.parkNanos(POLL_NANOS);
        }
        return true;
    }

    private void keepInterrupt() {
        if (interrupted) {
            Thread.currentThread().interrupt();
        }
    }
}
