package dev.pools.diagnosis;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.FAIR;
import static dev.pools.Setting.GROWTH;
import static dev.pools.Setting.MAX_SHARE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.TYPE;
import static dev.pools.diagnosis.Figures.count;

import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolType;
import dev.pools.settings.SettingsRules;

/** Turns an aim, such as more threads, into the change of settings that reaches it in one pool. */
final class Cures {

    private static final double CAPPED_SHARE = 0.75;

    /** @param change empty if the pool cannot make it */
    record Cure(String advice, PoolSettings change) {

        static Cure none(String advice) {
            return new Cure(advice, PoolSettings.none());
        }
    }

    private Cures() {}

    static boolean is(PoolSnapshot pool, PoolType type) {
        return pool.settings().find(TYPE).orElse(PoolType.STANDARD) == type;
    }

    static boolean isAdaptive(PoolSnapshot pool) {
        return pool.settings().find(ADAPTIVE).orElse(false);
    }

    static boolean isolates(PoolSnapshot pool) {
        return pool.settings().find(FAIR).orElse(false)
                || pool.settings().find(MAX_SHARE).orElse(1.0) < 1;
    }

    /** Returns whether the pool starts threads beyond its core before its queue is full. */
    static boolean growsEarly(PoolSnapshot pool) {
        return isAdaptive(pool) || pool.settings().find(GROWTH).orElse(Growth.QUEUE_FIRST) == Growth.THREADS_FIRST;
    }

    static int maxSize(PoolSnapshot pool) {
        return pool.settings().find(MAX_SIZE).orElse(pool.stats().maximumPoolSize());
    }

    /** Returns how many threads a pool of this type may have. */
    static int mostThreads(PoolSnapshot pool) {
        return is(pool, PoolType.VIRTUAL) ? SettingsRules.MAX_VIRTUAL_THREADS : SettingsRules.MAX_PLATFORM_THREADS;
    }

    static Cure growTo(PoolSnapshot pool, int threads) {
        if (is(pool, PoolType.SINGLE)) {
            return Cure.none("A single pool cannot grow: give it less work, or use a wider pool with ordered(key).");
        }
        boolean byItself = growsEarly(pool) || is(pool, PoolType.CACHED) || is(pool, PoolType.VIRTUAL);
        boolean pastMax = threads > maxSize(pool);
        if (byItself && !is(pool, PoolType.FIXED)) {
            return pastMax
                    ? valid(pool, "Raise max-size to " + threads + ".", PoolSettings.of(MAX_SIZE, threads))
                    : Cure.none("It may still grow by itself.");
        }
        PoolSettings core = PoolSettings.of(CORE_SIZE, threads);
        return pastMax
                ? valid(pool, "Raise core-size and max-size to " + threads + ".", core.with(MAX_SIZE, threads))
                : valid(pool, "Raise core-size to " + threads + ".", core);
    }

    /** Like {@link #growTo}, but does not leave the size to an adaptive pool's judgement. */
    static Cure forceTo(PoolSnapshot pool, int threads) {
        if (!isAdaptive(pool)) {
            return growTo(pool, threads);
        }
        int max = Math.max(maxSize(pool), threads + 1);
        return valid(
                pool,
                "Raise core-size to " + threads + ", with max-size " + max + ".",
                PoolSettings.of(CORE_SIZE, threads).with(MAX_SIZE, max));
    }

    static Cure growEarly(PoolSnapshot pool) {
        return valid(
                pool, "Set growth: threads-first, or raise core-size.", PoolSettings.of(GROWTH, Growth.THREADS_FIRST));
    }

    static Cure shrinkTo(PoolSnapshot pool, int threads) {
        PoolSettings max = PoolSettings.of(MAX_SIZE, threads);
        boolean coreToo = pool.settings().find(CORE_SIZE).orElse(0) > threads;
        return valid(
                pool, "Go back to " + count(threads, "thread") + ".", coreToo ? max.with(CORE_SIZE, threads) : max);
    }

    /**
     * Keeps one group of tasks from crowding out the others.
     *
     * @param longTasks whether its tasks hold a thread for so long that taking turns is not enough
     */
    static Cure isolate(PoolSnapshot pool, boolean longTasks) {
        boolean fair = pool.settings().find(FAIR).orElse(false);
        boolean capped = pool.settings().find(MAX_SHARE).orElse(1.0) < 1;
        boolean setFair = !fair && isValid(pool, PoolSettings.of(FAIR, true));
        boolean setCap = !capped
                && (longTasks || !(fair || setFair))
                && maxSize(pool) > 1
                && isValid(pool, PoolSettings.of(MAX_SHARE, CAPPED_SHARE));
        if (!setFair && !setCap) {
            return Cure.none(
                    fair || capped
                            ? (fair ? "fair" : "max-share") + " already keeps threads for the other work."
                            : "Give it a pool of its own.");
        }
        PoolSettings change = setFair ? PoolSettings.of(FAIR, true) : PoolSettings.none();
        change = setCap ? change.with(MAX_SHARE, CAPPED_SHARE) : change;
        String keys = (setFair ? "fair: true" : "")
                + (setFair && setCap ? " and " : "")
                + (setCap ? "max-share: " + CAPPED_SHARE : "");
        return new Cure("Set " + keys + ", so that the other work goes on.", change);
    }

    private static Cure valid(PoolSnapshot pool, String advice, PoolSettings change) {
        return isValid(pool, change) ? new Cure(advice, change) : Cure.none(advice);
    }

    private static boolean isValid(PoolSnapshot pool, PoolSettings change) {
        return SettingsRules.check(pool.settings().with(change)).isEmpty();
    }
}
