package dev.pools.engine.waiting;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Decides whether a fast-moving pool needs more of its idle workers. Waking one for every tiny task costs more than the
 * task, so while tasks come fast, submitters wake nobody. One idle worker naps instead, and asks this after each nap.
 * Only that worker uses it, apart from {@link #isUsable}.
 */
public class BacklogPoller {

    /** What {@link #afterNap} returns when tasks have become rare enough for submitters to wake workers again. */
    protected static final int STOP = -1;

    private static final long NAP_NANOS = 50_000;

    /** With more time than this between tasks, waking on demand is cheaper than napping. */
    private static final long RARE_NANOS = 12_000;

    /** With tasks that take less, the queue itself is the limit, and another worker would only contend for it. */
    private static final long TINY_TASK_NANOS = 500;

    /** A system whose naps all last this long, as Windows' do, would leave tasks waiting for as long. */
    private static final long COARSE_NAP_NANOS = MILLISECONDS.toNanos(1);

    private static final int COARSE_NAPS_IN_A_ROW = 3;
    private static final long COARSE_PAUSE_NANOS = SECONDS.toNanos(10);
    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();

    private final TaskSource<?> source;

    private long lookedAt;
    private long departures;
    private int waiting;
    private @Nullable Object oldest;
    private int woken;

    private int coarseNaps;
    private long shortestNap = Long.MAX_VALUE;
    private volatile long pausedUntil;
    private volatile boolean paused;

    public BacklogPoller(TaskSource<?> source) {
        this.source = source;
    }

    final boolean isUsable() {
        if (paused && now() - pausedUntil > 0) {
            paused = false;
        }
        return !paused;
    }

    protected void begin() {
        lookedAt = now();
        departures = source.departures();
        waiting = source.readyCount();
        woken = 0;
    }

    protected void nap() {
        LockSupport.parkNanos(this, NAP_NANOS);
    }

    protected long now() {
        return System.nanoTime();
    }

    /** Returns how many workers to wake, or {@link #STOP}. The number doubles while tasks are left waiting. */
    @SuppressWarnings("ReferenceEquality")
    protected int afterNap(int activeWorkers) {
        long elapsed = now() - lookedAt;
        long taken = source.departures() - departures;
        boolean leftWaiting = taken < waiting;
        Object before = oldest;
        lookedAt += elapsed;
        departures += taken;
        waiting = source.readyCount();
        oldest = waiting == 0 ? null : source.oldestReady();

        boolean rare = taken * RARE_NANOS < elapsed;
        if (isCoarse(elapsed) || (rare && waiting == 0)) {
            return STOP;
        }
        // Tasks may leave from the middle, or by rank, while the oldest stays where it is.
        boolean stuck = oldest != null && oldest == before;
        boolean tiny = elapsed * Math.clamp(activeWorkers, 1, PROCESSORS) < taken * TINY_TASK_NANOS;
        woken = rare || stuck || (leftWaiting && !tiny) ? Math.min(waiting, Math.max(1, 2 * woken)) : 0;
        return woken;
    }

    private boolean isCoarse(long nap) {
        shortestNap = Math.min(shortestNap, nap);
        coarseNaps = nap < COARSE_NAP_NANOS ? 0 : coarseNaps + 1;
        // Busy processors make naps long too, but then some have been short.
        if (coarseNaps >= COARSE_NAPS_IN_A_ROW && shortestNap >= COARSE_NAP_NANOS) {
            pausedUntil = lookedAt + COARSE_PAUSE_NANOS;
            paused = true;
        }
        return paused;
    }

    /** Lets go of the task that it remembers. */
    final void end() {
        oldest = null;
    }
}
