package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.util.Random;
import org.junit.jupiter.api.Test;

/** The clock on a scripted time, with a ticker that rings when it is due. */
class TaskClockTest {

    private static final long TINY = 100;
    private static final int SERIES = 7;

    private long time = 1;
    private long tickDueAt = Long.MAX_VALUE;
    private int readings;

    private final TaskClock.Ticker ticker = new TaskClock.Ticker(
            () -> {
                readings++;
                return time;
            },
            dueAt -> tickDueAt = Math.min(tickDueAt, dueAt));

    private final TaskClock clock = new TaskClock(ticker);

    TaskClockTest() {
        clock.restart();
    }

    private void pass(long nanos) {
        long until = time + nanos;
        if (until >= tickDueAt) {
            time = tickDueAt;
            tickDueAt = Long.MAX_VALUE;
            ticker.tick();
        }
        time = until;
    }

    /** Runs a task of this length, and returns what the clock says that it took. */
    private long measure(int series, long nanos) {
        long start = clock.last(series);
        pass(nanos);
        return Math.max(0, clock.next() - start);
    }

    private void runTinyTasks(int count) {
        for (int i = 0; i < count; i++) {
            measure(SERIES, TINY);
        }
    }

    @Test
    void tinyTasksShareReadingsAndTheirSumStaysRight() {
        Random random = new Random(1);
        long real = 0;
        long measured = 0;
        for (int i = 0; i < 100_000; i++) {
            long nanos = 50L + random.nextInt(200);
            real += nanos;
            measured += measure(SERIES, nanos);
        }

        assertThat(readings).isLessThan(100_000 / 12);
        assertThat(measured).isBetween(real * 995 / 1000, real * 1005 / 1000);
    }

    @Test
    void tasksOfAMicrosecondOrMoreAreEachTimedExactly() {
        for (int i = 0; i < 10_000; i++) {
            assertThat(measure(SERIES, 1_000 + i % 7)).isEqualTo(1_000 + i % 7);
        }
        assertThat(tickDueAt).as("the timer is left alone").isEqualTo(Long.MAX_VALUE);
    }

    @Test
    void aTaskThatTurnsOutSlowIsTimedAsSuchWhereverItFallsBetweenReadings() {
        for (int position = 0; position < 16; position++) {
            runTinyTasks(5_000 + position);

            assertThat(measure(SERIES, MILLISECONDS.toNanos(2)) - MILLISECONDS.toNanos(2))
                    .isBetween(0L, MICROSECONDS.toNanos(2));
        }
    }

    @Test
    void whenTasksBecomeSlowerThanEstimatesAllowTheyAreSoonExactAgain() {
        runTinyTasks(5_000);
        for (int i = 0; i < 5 * 16; i++) {
            measure(SERIES, 20_000);
        }

        for (int i = 0; i < 100; i++) {
            assertThat(measure(SERIES, 20_000 + i)).isEqualTo(20_000 + i);
        }
    }

    @Test
    void anotherSeriesNeitherGivesNorTakesTime() {
        for (int position = 0; position < 16; position++) {
            runTinyTasks(5_000 + position);
            measure(SERIES, 300_000);

            assertThat(measure(SERIES + 1, 400_000)).isEqualTo(400_000);
        }
    }

    @Test
    void aTaskThatMustBeExactIsHoweverTiny() {
        runTinyTasks(5_003);

        for (int i = 0; i < 5_000; i++) {
            assertThat(measure(TaskClock.EXACT, TINY + i % 7)).isEqualTo(TINY + i % 7);
        }
    }

    @Test
    void aSlowTaskThatAlwaysComesLastBeforeAPauseDoesNotStayHidden() {
        runTinyTasks(5_000);
        int missed = 0;
        for (int burst = 0; burst < 1_000; burst++) {
            clock.restart();
            runTinyTasks(3);
            missed += measure(SERIES, 200_000) < 200_000 ? 1 : 0;
            pass(100_000);
        }

        assertThat(missed).isLessThan(20);
    }
}
