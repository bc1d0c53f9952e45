package dev.pools.settings;

import static dev.pools.Setting.BLOCKING_COEFFICIENT;
import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.WORKLOAD;

import dev.pools.PoolSettings;
import dev.pools.PoolType;
import dev.pools.Setting;
import dev.pools.Workload;
import java.util.Optional;

/** Works out {@code core-size} and {@code max-size} when fewer than both are given. */
record Sizes(PoolType type, int processors) {

    static boolean isFormula(Setting<?> setting) {
        return setting == WORKLOAD || setting == BLOCKING_COEFFICIENT;
    }

    /** Returns both sizes, from layers of which each beats those before it. */
    PoolSettings of(PoolSettings preset, PoolSettings inherited, PoolSettings own, boolean adaptive) {
        PoolSettings sizes = over(over(sizesIn(preset), formula(inherited)), sizesIn(inherited));
        if (hasOneSize()) {
            sizes = both(sizes.find(CORE_SIZE).filter(core -> core > 0).or(() -> inherited.find(MAX_SIZE)));
            sizes = sizes.with(formula(own))
                    .with(both(own.find(MAX_SIZE).or(() -> own.find(CORE_SIZE).filter(core -> core > 0))));
        } else {
            sizes = over(sizes, formula(own));
        }
        sizes = over(sizes, sizesIn(own));

        // An adaptive pool needs room above its core, also on a machine with more processors than its maximum.
        int room = sizes.find(MAX_SIZE).map(max -> adaptive ? max / 2 : max).orElse(processors);
        int core = sizes.find(CORE_SIZE).orElse(Math.min(processors, room));
        return PoolSettings.of(CORE_SIZE, core)
                .with(MAX_SIZE, Math.max(core, 1))
                .with(sizes);
    }

    private boolean hasOneSize() {
        return type == PoolType.FIXED || type == PoolType.SCHEDULED;
    }

    private PoolSettings formula(PoolSettings layer) {
        PoolSettings sizes = both(layer.find(WORKLOAD)
                .map(load -> load == Workload.CPU ? Formulas.cpuBound(processors) : Formulas.ioBound(processors))
                .or(() -> layer.find(BLOCKING_COEFFICIENT).map(share -> Formulas.blocking(processors, share))));
        return type == PoolType.CACHED || type == PoolType.VIRTUAL ? sizes.only(MAX_SIZE::equals) : sizes;
    }

    /** Lays sizes over others, which give way so that the core stays within the maximum. */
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
