package dev.pools.sizing;

import java.util.ArrayList;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleSupplier;

/** One seeded run and the targets that it missed. It draws its task length (10 to 200 ms) and the spread of lengths. */
abstract class Scenario {

    static final int HOUR = 3600;

    final Simulation world;
    final double taskSeconds;
    final double variation;
    final DoubleSupplier work;
    final List<String> misses = new ArrayList<>();

    Scenario(long seed) {
        world = new Simulation(seed);
        taskSeconds = world.draw(0.01, 0.2);
        variation = world.draw(0.1, 1);
        work = world.durations(taskSeconds, variation);
    }

    void atLeast(String what, double value, double target) {
        check(value >= target, what, value, target);
    }

    void atMost(String what, double value, double target) {
        check(value <= target, what, value, target);
    }

    private void check(boolean met, String what, double value, double target) {
        if (!met) {
            misses.add(String.format(Locale.ROOT, "%s: %.2f against %.2f", what, value, target));
        }
    }

    @Override
    public String toString() {
        return String.format(Locale.ROOT, "%.0f ms ± %.0f%%: %s", taskSeconds * 1000, variation * 100, misses);
    }
}
