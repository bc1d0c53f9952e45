package dev.pools.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Timing;
import java.util.function.DoubleSupplier;
import java.util.function.IntToDoubleFunction;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RunTimeSpreadTest {

    private final Simulation world = new Simulation(1);

    @ParameterizedTest
    @CsvSource({"0.003, 0.1, 0, 0.45", "0.04, 0.5, 0.45, 0.7", "0.04, 1, 0.85, 1.15", "2, 3, 1.5, 3"})
    void followsTheTrueSpread(double meanSeconds, double variation, double least, double most) {
        assertThat(spreadOf(world.durations(meanSeconds, variation), _ -> 1)).isBetween(least, most);
    }

    @Test
    void isNotRaisedByADownstreamThatSwings() {
        assertThat(spreadOf(world.durations(0.012, 0.5), sample -> sample % 10 == 0 ? 20 : 1))
                .isBetween(0.45, 0.7);
    }

    @Test
    void takesRunTimesBeyondTheFirstAndLastBounds() {
        assertThat(spreadOf(() -> 1e-7, _ -> 1)).isLessThan(0.2);
        assertThat(spreadOf(() -> 3600, _ -> 1)).isLessThan(0.2);
    }

    private static double spreadOf(DoubleSupplier durations, IntToDoubleFunction slowdownBySample) {
        RunTimeSpread spread = RunTimeSpread.NONE;
        for (int sample = 0; sample < 200; sample++) {
            long[] buckets = new long[Timing.BOUNDS.size() + 1];
            for (int task = 0; task < 60; task++) {
                buckets[SimulatedPool.bucketOf(durations.getAsDouble() * slowdownBySample.applyAsDouble(sample))]++;
            }
            spread = spread.after(new Timing(buckets, 0, 0));
        }
        return spread.variation();
    }
}
