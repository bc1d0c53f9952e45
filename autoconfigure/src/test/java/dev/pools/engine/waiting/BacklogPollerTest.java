package dev.pools.engine.waiting;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.List;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;

/** The poller's decisions, on a clock and a queue that the test moves. */
class BacklogPollerTest implements TaskSource<Object> {

    private long now;
    private long departures;
    private int ready;
    private Object oldest = new Object();

    private final BacklogPoller poller = new BacklogPoller(this) {
        @Override
        protected long now() {
            return now;
        }
    };

    private int afterNap(long micros, int taken, int waiting, boolean oldestLeft, int active) {
        now += micros * 1_000;
        departures += taken;
        ready = waiting;
        oldest = oldestLeft ? new Object() : oldest;
        return poller.afterNap(active);
    }

    @Test
    void itWakesNobodyWhileTheWorkersKeepUpAndStopsWhenTasksAreRare() {
        poller.begin();

        assertThat(List.of(afterNap(100, 50, 3, true, 1), afterNap(100, 50, 3, true, 1), afterNap(100, 2, 0, true, 1)))
                .containsExactly(0, 0, BacklogPoller.STOP);
    }

    @Test
    void itDoublesTheWorkersWhileTasksAreLeftWaiting() {
        ready = 100;
        poller.begin();

        assertThat(IntStream.range(0, 4).map(_ -> afterNap(100, 20, 100, true, 1)))
                .containsExactly(1, 2, 4, 8);
    }

    @Test
    void tasksThatLeaveAroundTheOldestAreNoProgress() {
        poller.begin();
        afterNap(100, 1_000, 2, false, 1);

        assertThat(afterNap(100, 1_000, 2, false, 1)).isEqualTo(1);
    }

    @Test
    void itGoesByRatesSoALongNapHidesNothing() {
        ready = 5_000;
        poller.begin();

        assertThat(afterNap(15_000, 1_500, 5_000, true, 1)).isEqualTo(1);
    }

    @Test
    void whereEveryNapIsLongSubmittersWakeWorkersAgain() {
        poller.begin();

        assertThat(IntStream.range(0, 3).map(_ -> afterNap(15_000, 10_000, 0, true, 1)))
                .endsWith(BacklogPoller.STOP);
        assertThat(poller.isUsable()).isFalse();
        now += SECONDS.toNanos(11);
        assertThat(poller.isUsable()).isTrue();
    }

    @Override
    public @Nullable Object poll() {
        throw new AssertionError("The poller takes no task");
    }

    @Override
    public boolean hasReady() {
        return ready > 0;
    }

    @Override
    public int readyCount() {
        return ready;
    }

    @Override
    public Object oldestReady() {
        return oldest;
    }

    @Override
    public long departures() {
        return departures;
    }
}
