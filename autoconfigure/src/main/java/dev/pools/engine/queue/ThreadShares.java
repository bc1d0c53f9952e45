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

    private static final long AGING_STEP_NANOS = MEMORY_NANOS / 100;

    /** The most threads, as a share of all, that are kept free beyond the light groups' mean load. */
    private static final double MOST_IDLE = 0.13;

    private boolean fair;
    private double maxShare = 1;

    private int threads = 1;
    private int cap = Integer.MAX_VALUE;
    private int heavyRunning;
    private int keptFree;

    private @Nullable Object lastKey;
    private long lastArrivalAt;
    private @Nullable Object lastLightKey;
    private boolean othersActive;
    private long othersSeenAt;

    /** The light groups' run time, with older runs counting for less. */
    private double lightNanos;

    private long agedAt;

    void configure(boolean fair, double maxShare, int threads, long now) {
        this.fair = fair;
        this.maxShare = maxShare;
        this.lastArrivalAt = now;
        recompute(threads, now);
    }

    boolean isFair() {
        return fair;
    }

    /** Returns whether groups count at all. */
    boolean apply() {
        return fair || maxShare < 1;
    }

    int threads() {
        return threads;
    }

    boolean hasHeavyGroup() {
        return heavyRunning > 0;
    }

    int threadsNotKeptFree() {
        return threads - keptFree;
    }

    /** Needs no lock of a caller that has just held it. */
    boolean keepsThreadsFree() {
        return keptFree > 0;
    }

    /** Follows the pool's size and the time. */
    void update(int threads, long now) {
        if (threads != this.threads || (fair && now - agedAt > AGING_STEP_NANOS)) {
            recompute(threads, now);
        }
    }

    private void recompute(int threads, long now) {
        this.threads = threads;
        cap = maxShare >= 1 ? Integer.MAX_VALUE : Math.max(1, (int) (maxShare * threads + 1e-9));
        lightNanos *= Math.exp(-Math.abs((double) (now - agedAt)) / MEMORY_NANOS);
        agedAt = now;
        othersActive &= now - othersSeenAt < MEMORY_NANOS;
        double load = lightNanos / MEMORY_NANOS;
        // The square-root staffing rule: that many more than the mean make a wait rare.
        double wanted = Math.min(Math.floor(load + 3 * Math.sqrt(load)) + 1, load + MOST_IDLE * threads);
        keptFree = fair && othersActive ? Math.min(threads - 1, (int) wanted) : 0;
    }

    boolean mayStart(Group group, int groups) {
        if (group.running >= cap) {
            return false;
        }
        int forHeavy = threads - keptFree;
        return keptFree == 0
                || !group.heavy
                || heavyRunning < forHeavy
                || group.running < Math.max(1, forHeavy / groups);
    }

    void arrived(Group group, long queuedAt) {
        if (!fair) {
            return;
        }
        // A task that has waited for its key's turn brings an old time.
        long now = queuedAt - lastArrivalAt > 0 ? queuedAt : lastArrivalAt;
        // Before there is a heavy group, either of two that take turns may become it.
        if (!group.heavy && (heavyRunning > 0 || (lastKey != null && !group.key.equals(lastKey)))) {
            othersSeenAt = heavyRunning > 0 ? now : lastArrivalAt;
            lastLightKey = group.key;
            if (!othersActive) {
                othersActive = true;
                recompute(threads, now);
            }
        }
        lastKey = group.key;
        lastArrivalAt = now;
    }

    void started(Group group, int groups) {
        group.running++;
        if (group.heavy) {
            heavyRunning++;
        } else if (wantsMoreThanItsShare(group, groups)) {
            if (heavyRunning > 0 && group.key.equals(lastLightKey)) {
                // A second flood is nobody to keep threads free for. A light group's next task turns this on again.
                othersActive = false;
                keptFree = 0;
            }
            group.heavy = true;
            heavyRunning += group.running;
        }
    }

    private boolean wantsMoreThanItsShare(Group group, int groups) {
        if (group.running > threads / 2) {
            // Beside a flood, a light group may get this far by chance. Only a backlog shows that it is one too.
            return heavyRunning == 0 || group.queued >= threads / 2;
        }
        return group.queued >= threads && group.running >= threads / groups;
    }

    void ended(Group group, long runNanos) {
        boolean backlog = group.queued > 0 || group.refused;
        group.refused = false;
        group.running--;
        if (!group.heavy) {
            lightNanos += fair ? (double) Math.min(runNanos, MEMORY_NANOS) : 0;
            return;
        }
        heavyRunning--;
        if (!backlog && group.running <= threads / 4) {
            group.heavy = false;
            heavyRunning -= group.running;
        }
    }
}
