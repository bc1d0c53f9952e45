package dev.pools.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

class SizingDriverTest implements SizingDriver.Target {

    private final SizingDriver driver = new SizingDriver(this);
    private long millis;
    private int censuses;

    @Test
    void samplesKeepStepWithTheWallClockWheneverThePoolStarted() {
        assertThat(sampleTimes(1_000_123, 0)).allMatch(time -> time % DipCycle.SHORTEST_DIP_MILLIS == 0);
    }

    @Test
    void aPoolInFullUseIsSampledFourTimesAsOftenButItsWorkersOnlyOnceASecond() {
        List<Long> times = sampleTimes(0, 1000);

        assertThat(times.get(39) - times.get(35)).isEqualTo(DipCycle.SHORTEST_DIP_MILLIS);
        assertThat(censuses).isBetween(1, (int) (times.get(39) / 1000) + 1);
    }

    @Test
    void aClockThatIsSetBackDoesNotDelayTheNextSample() {
        sampleTimes(86_400_000, 0);

        assertThat(driver.sample(state(5, 0))).isBetween(100L, 1020L);
    }

    private List<Long> sampleTimes(long start, int backlog) {
        List<Long> times = new ArrayList<>();
        for (int i = 0; i < 40; i++) {
            millis += driver.sample(state(start + millis, backlog));
            times.add(start + millis);
        }
        return times;
    }

    private SizingDriver.State state(long epochMillis, int backlog) {
        return new SizingDriver.State(
                millis * 1_000_000,
                epochMillis,
                4,
                new Sample.Bounds(4, 4, 60, 1),
                SizeControllerTest.flow(millis, millis, 0, 0, millis / 250.0),
                new Sample.Occupancy(backlog > 0 ? 4 : 1, backlog, backlog > 0 ? 1 : 0, 100, 4, 0));
    }

    @Override
    public boolean isCpuLimited(int active) {
        censuses++;
        return false;
    }

    @Override
    public void resize(int size, @Nullable String reason) {
        throw new AssertionError("The bounds allow one size only");
    }
}
