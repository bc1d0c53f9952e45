package dev.pools.engine.queue;

import static java.util.concurrent.TimeUnit.SECONDS;

import org.jspecify.annotations.Nullable;

/**
 * Decides whether a group may take another thread. {@code max-share} is a hard cap. Under {@code fair}, the heavy groups
 * must also leave a few threads to the light ones: a good order is not enough, because a flood would take each thread as
 * it fell idle, and the next light task would wait for a whole task of the flood's. Not thread-safe.
 */
final class ThreadShares {

    /** For how long after its last task a light group counts as active, and over what time its load is averaged. */
    private static final long MEMORY_NANOS = SECONDS.toNanos(2);

    /** The most threads, as a share of all, that are kept free beyond the light groups' mean load. */
    private static final double MOST_IDLE = 0.13;

    /** With fewer threads, keeping even one free costs too much. */
    private static final int FEWEST_THREADS = 4;

    boolean fair;
    double maxShare = 1;

    private int threads = 1;
    private int heavyRunning;
    private int keptFree;

    private @Nullable Object lastKey;
    private boolean othersActive;
    private long othersSeenAt;

    private double lightNanos;
    private long agedAt;

    /** Brings the number of threads that are kept free up to date. */
    void update(int threads, long now) {
        this.threads = threads;
        othersActive &= now - othersSeenAt < MEMORY_NANOS;
        if (!fair || !othersActive || threads < FEWEST_THREADS) {
            keptFree = 0;
            return;
        }
        age(now);
        double load = lightNanos / MEMORY_NANOS;
        // The square-root staffing rule: that many more than the mean make a wait rare.
        double wanted = Math.min(Math.ceil(load + 2 * Math.sqrt(load)), load + MOST_IDLE * threads);
        keptFree = Math.max(1, Math.min(threads - 1, (int) wanted));
    }

    private void age(long now) {
        long elapsed = now - agedAt;
        if (Math.abs(elapsed) > MEMORY_NANOS / 100) {
            lightNanos *= Math.exp(-Math.abs((double) elapsed) / MEMORY_NANOS);
            agedAt = now;
        }
    }

    /** Needs no lock of a caller that has just held it. */
    boolean keepsThreadsFree() {
        return keptFree > 0;
    }

    /** Returns the most threads that one group may hold. */
    int cap() {
        return maxShare >= 1 ? Integer.MAX_VALUE : Math.max(1, (int) (maxShare * threads + 1e-9));
    }

    boolean mayStart(Group group, int groups) {
        if (group.running >= cap()) {
            return false;
        }
        int forHeavy = threads - keptFree;
        return keptFree == 0
                || !group.heavy
                || heavyRunning < forHeavy
                || group.running < Math.max(1, forHeavy / groups);
    }

    void arrived(Group group, long now) {
        if (fair && !group.key.equals(lastKey)) {
            if (lastKey != null && !group.heavy) {
                othersActive = true;
                othersSeenAt = now;
            }
            lastKey = group.key;
        }
    }

    void started(Group group, int groups) {
        group.running++;
        if (group.heavy) {
            heavyRunning++;
        } else if (group.running > threads / 2 || (group.queued >= threads && group.running >= threads / groups)) {
            group.heavy = true;
            heavyRunning += group.running;
        }
    }

    void ended(Group group, long runNanos, long now) {
        group.running--;
        if (!group.heavy) {
            if (fair) {
                age(now);
                lightNanos += (double) runNanos;
            }
            return;
        }
        heavyRunning--;
        if (group.queued == 0 && group.running <= threads / 4) {
            group.heavy = false;
            heavyRunning -= group.running;
        }
    }
}
