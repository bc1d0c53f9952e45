package dev.pools.settings;

import static dev.pools.Setting.BLOCKING_COEFFICIENT;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.TYPE;
import static dev.pools.Setting.WORKLOAD;

import dev.pools.PoolSettings;
import dev.pools.PoolType;
import dev.pools.Setting;
import dev.pools.Workload;
import java.util.Optional;

/**
 * Works out {@code core-size} and {@code max-size} when fewer than both are given, at start-up and in a live change.
 * Whether one size moves the other is decided here alone.
 */
public final class Sizes {

    private final PoolType type;
    private final int processors;

    Sizes(PoolType type, int processors) {
        this.type = type;
        this.processors = processors;
    }

    /**
     * Returns the size that must change too when a request names only the other one; empty if none must.
     *
     * @param live the settings in force
     * @param maxSizeIsLimit whether somebody chose {@code max-size}, so that it does not merely mirror the core size
     */
    public static PoolSettings following(PoolSettings asked, PoolSettings live, boolean maxSizeIsLimit) {
        if (asked.has(CORE_SIZE) == asked.has(MAX_SIZE) || !live.has(MAX_SIZE)) {
            return PoolSettings.none();
        }
        boolean oneSize = live.find(TYPE).filter(Sizes::hasOneSize).isPresent();
        int core = live.get(CORE_SIZE);
        int max = live.get(MAX_SIZE);
        if (asked.has(MAX_SIZE)) {
            int size = asked.get(MAX_SIZE);
            return oneSize && core == max && size > 0 ? PoolSettings.of(CORE_SIZE, size) : PoolSettings.none();
        }
        int size = asked.get(CORE_SIZE);
        boolean mirrored = max == maxFor(core);
        boolean follows = oneSize ? mirrored || size > max : mirrored && size > 0 && !maxSizeIsLimit;
        return follows ? PoolSettings.of(MAX_SIZE, maxFor(size)) : PoolSettings.none();
    }

    static boolean isFormula(Setting<?> setting) {
        return setting == WORKLOAD || setting == BLOCKING_COEFFICIENT;
    }

    /** Returns both sizes. The pool's own keys take precedence over the inherited ones, and those over the preset. */
    PoolSettings of(PoolSettings preset, PoolSettings inherited, PoolSettings own, boolean adaptive) {
        PoolSettings sizes = over(over(sizesIn(preset), formula(inherited)), sizesIn(inherited));
        if (hasOneSize(type)) {
            sizes = both(sizes.find(CORE_SIZE).filter(core -> core > 0).or(() -> inherited.find(MAX_SIZE)));
            sizes = sizes.with(formula(own))
                    .with(both(own.find(MAX_SIZE).or(() -> own.find(CORE_SIZE).filter(core -> core > 0))));
        } else {
            sizes = over(sizes, formula(own));
        }
        sizes = over(sizes, sizesIn(own));

        boolean coreFromMachine = !sizes.has(CORE_SIZE) || isFromFormula(CORE_SIZE, inherited, own);
        boolean maxFromMachine = isFromFormula(MAX_SIZE, inherited, own);
        int core = sizes.find(CORE_SIZE)
                .orElse(Math.min(processors, sizes.find(MAX_SIZE).orElse(processors)));
        int max = sizes.find(MAX_SIZE).orElse(maxFor(core));
        // An adaptive pool needs a range. The size that depends on the processors gives way, so that every machine has
        // one.
        if (adaptive && !hasOneSize(type) && sizes.has(MAX_SIZE) && coreFromMachine != maxFromMachine) {
            core = coreFromMachine ? Math.min(core, max / 2) : core;
            max = Math.max(max, core + 1);
        }
        return PoolSettings.of(CORE_SIZE, core).with(MAX_SIZE, max);
    }

    private static boolean hasOneSize(PoolType type) {
        return type == PoolType.FIXED || type == PoolType.SCHEDULED;
    }

    /** Returns the maximum that goes with a core size: even a pool with no core needs one thread. */
    private static int maxFor(int core) {
        return Math.max(core, 1);
    }

    private boolean isFromFormula(Setting<Integer> size, PoolSettings inherited, PoolSettings own) {
        return !own.has(size)
                && (formula(own).has(size)
                        || (!inherited.has(size) && formula(inherited).has(size)));
    }

    private PoolSettings formula(PoolSettings layer) {
        // Many processors must not push a pool past the limit. A formula that passes it even on one is left to be
        // refused.
        int limit = Math.max(SettingsRules.maxThreads(type), threads(layer, 1).orElse(0));
        PoolSettings sizes = both(threads(layer, processors).map(threads -> Math.min(threads, limit)));
        return type == PoolType.CACHED || type == PoolType.VIRTUAL ? sizes.only(MAX_SIZE::equals) : sizes;
    }

    private static Optional<Integer> threads(PoolSettings layer, int processors) {
        return layer.find(WORKLOAD)
                .map(load -> load == Workload.CPU ? Formulas.cpuBound(processors) : Formulas.ioBound(processors))
                .or(() -> layer.find(BLOCKING_COEFFICIENT).map(share -> Formulas.blocking(processors, share)));
    }

    /** Merges two layers. If the core would then exceed the maximum, the lower layer's size takes the upper one's value. */
    private static PoolSettings over(PoolSettings lower, PoolSettings upper) {
        PoolSettings sizes = lower.with(upper);
        if (sizes.has(CORE_SIZE) && sizes.has(MAX_SIZE) && sizes.get(CORE_SIZE) > sizes.get(MAX_SIZE)) {
            return both(upper.find(MAX_SIZE).or(() -> upper.find(CORE_SIZE))).with(upper);
        }
        return sizes;
    }

    private static PoolSettings sizesIn(PoolSettings layer) {
        return layer.only(key -> key == CORE_SIZE || key == MAX_SIZE);
    }

    private static PoolSettings both(Optional<Integer> size) {
        return size.map(threads -> PoolSettings.of(CORE_SIZE, threads).with(MAX_SIZE, threads))
                .orElse(PoolSettings.none());
    }
}
