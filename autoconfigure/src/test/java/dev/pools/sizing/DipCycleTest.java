package dev.pools.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Timing;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

class DipCycleTest {

    private static final int PARTS = 16;

    /** Otherwise each pool would find that the others dip later than it does, and the fleet would drift apart. */
    @ParameterizedTest
    @ValueSource(doubles = {0.01, 0.09, 0.2, 0.35, 1.4})
    void tasksCountForThePartOfThePeriodInWhichTheyBegan(double runSeconds) {
        DipCycle cycle = DipCycle.startingAt(100, runSeconds, 0);
        double part = cycle.periodSeconds() / PARTS;

        for (int index = 0; index < PARTS; index++) {
            double lastBegan = cycle.dipStart() + (index + 0.9) * part;
            assertThat(cycle.phaseOf(ending(lastBegan + runSeconds, part), PARTS))
                    .isEqualTo(index);
            assertThat(cycle.phaseOf(ending(lastBegan + runSeconds + 0.55 * part, part), PARTS))
                    .isEqualTo(index);
        }
    }

    private static Sample ending(double epochSeconds, double seconds) {
        return new Sample(
                epochSeconds,
                seconds,
                1,
                new Sample.Bounds(1, 1, 60, 1),
                new Sample.Flow(0, 0, 0, 0, new Timing(new long[0], 0, 0)),
                new Sample.Occupancy(0, 0, 0, 0, 0, 0),
                1,
                false);
    }
}
