package dev.pools.history;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Finding;
import dev.pools.Outcome;
import dev.pools.PoolStats;
import dev.pools.TaskGroupStats;
import dev.pools.TaskStats;
import dev.pools.Timing;
import java.time.Duration;
import java.time.Instant;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;

class SeriesTest {

    private static final Instant START = Instant.parse("2026-01-01T00:00:00Z");

    private final Series series = new Series(0, START, 10);
    private int second;
    private long succeeded;
    private int queued;
    private List<TaskGroupStats> tenants = List.of();

    @Test
    void anHourOfABusyPoolTakesAFewHundredSamplesAndLosesNoCountOrPeak() {
        ticks(3600, 10);
        queued = 2000;
        ticks(1, 10);
        queued = 0;
        ticks(1800, 10);

        List<Series.Step> steps = series.steps();
        assertThat(steps).hasSizeLessThan(225);
        assertThat(steps.subList(steps.size() - 120, steps.size()))
                .allMatch(step -> step.counts().seconds() == 1);
        assertThat(steps).allMatch(step -> step.counts().seconds() <= 60);
        assertThat(steps.subList(steps.size() - 168, steps.size()))
                .allMatch(step -> step.counts().seconds() <= 10);
        assertThat(steps)
                .allMatch(
                        step -> step.counts().succeeded() == 10 * step.counts().seconds());
        assertThat(steps.stream().mapToDouble(step -> step.counts().seconds()).sum())
                .isBetween(3600.0, 3660.0);
        assertThat(steps)
                .filteredOn(step -> step.levels().queued() == 2000)
                .singleElement()
                .satisfies(step -> assertThat(step.end()).isBetween(START.plusSeconds(3600), START.plusSeconds(3660)));
    }

    @Test
    void aQuietSpellTakesOneSampleAndDoesNotThinOutWhatFollows() {
        ticks(1, 5);
        ticks(7200, 0);
        assertThat(series.steps())
                .singleElement()
                .satisfies(step -> assertThat(step.counts().seconds()).isEqualTo(3600));

        ticks(2, 50);
        assertThat(series.since(series.latest().seconds() - 10).finishedPerSecond())
                .isEqualTo(10);
    }

    @Test
    void recentTimingsCoverTheLastOneToTwoMinutes() {
        for (ticks(200, 1); second < 400; ticks(1, 1)) {
            assertThat(series.recentRunTime(tasks()).count()).isBetween(60L, 120L);
            assertThat(series.recentWaitTime(tasks()).count()).isBetween(60L, 120L);
        }
    }

    @Test
    void theCountsOfATenantThatGaveUpItsEntryAreNoNewWork() {
        tenants = List.of(group("gone", 500), group(TaskGroupStats.OTHERS, 10));
        ticks(20, 1);
        tenants = List.of(group("new", 3), group(TaskGroupStats.OTHERS, 511));
        ticks(1, 1);

        Map<String, Work.Group> recent = series.recentWork(tasks()).byTenant();
        assertThat(recent.get("new").finished()).isEqualTo(3);
        assertThat(recent.get(TaskGroupStats.OTHERS).finished()).isEqualTo(1);
    }

    @Test
    void theLastTenIncidentsAreKept() {
        ticks(1, 1);
        Finding finding = new Finding(Finding.Kind.SATURATED, START, "", "");
        for (int i = 0; i < 25; i++) {
            Instant start = START.plusSeconds(i);
            for (Instant end : Arrays.asList(null, null, start)) {
                series.record(new Incident(start, end, List.of(), finding, Levels.NONE, series.latest(), List.of()));
            }
        }

        assertThat(series.incidents()).hasSize(10).doesNotHaveDuplicates();
        assertThat(series.incidents().get(9).start()).isEqualTo(START.plusSeconds(15));
    }

    private void ticks(int count, int tasksPerSecond) {
        for (int i = 0; i < count; i++, second++) {
            succeeded += tasksPerSecond;
            series.add(
                    second, START.plusSeconds(second), new PoolStats(4, 0, queued, 4, 4, 0, 4, 0L, succeeded, tasks()));
        }
    }

    private TaskStats tasks() {
        TaskGroupStats all = group("Orders.place", succeeded);
        return new TaskStats(
                all.outcomes(),
                all.waitTime(),
                all.runTime(),
                0,
                Duration.ZERO,
                Duration.ZERO,
                0,
                0,
                List.of(all),
                tenants,
                List.of());
    }

    private static TaskGroupStats group(String name, long count) {
        Timing timing = new Timing(new long[] {count}, count * 0.02, 0.02);
        return new TaskGroupStats(name, 0, Duration.ZERO, Map.of(Outcome.SUCCEEDED, count), timing, timing);
    }
}
