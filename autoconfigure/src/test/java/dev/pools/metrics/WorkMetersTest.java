package dev.pools.metrics;

import static dev.pools.metrics.ScriptedMeters.timing;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Outcome;
import dev.pools.TaskGroupStats;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;

class WorkMetersTest {

    private final ScriptedMeters orders = new ScriptedMeters();
    private final PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);

    @BeforeEach
    void bind() {
        orders.meters.bindTo(registry);
        registry.scrape();
    }

    @Test
    void aNameHasItsMetersAsTheManualListsThemAndATenantHasNone() throws IOException {
        Map<Outcome, Long> outcomes = Map.of(Outcome.FAILED, 7L, Outcome.REJECTED, 3L, Outcome.EXPIRED, 1L);
        orders.tick(
                1000,
                List.of(new TaskGroupStats(
                        "Reports.render", 2, Duration.ofSeconds(5), outcomes, timing(500), timing(1000))));

        String tags = "{name=\"orders\",task=\"Reports.render\"} ";
        assertThat(workLines())
                .containsExactlyInAnyOrder(
                        "pools_work_running" + tags + "2.0",
                        "pools_work_busy_seconds_total" + tags + "7.0",
                        "pools_work_waited_seconds_total" + tags + "1.0",
                        "pools_work_finished_total" + tags + "1000.0",
                        "pools_work_failed_total" + tags + "7.0",
                        "pools_work_lost_total" + tags + "4.0");
        assertThat(registry.scrape()).doesNotContain("acme");
        assertThat(Files.readString(Path.of("../docs/monitoring.md")))
                .contains(workLines().stream()
                        .map(line -> "`" + line.substring(0, line.indexOf('{')) + "`")
                        .toList());
    }

    @Test
    void ofAHundredNamesTheTenBusiestHaveMetersAndKeepThem() {
        orders.tick(
                0,
                IntStream.range(0, 100).mapToObj(i -> work("t" + i, 1000 + i)).toList());
        List<String> busiest = IntStream.range(90, 100).mapToObj(i -> "t" + i).toList();
        assertThat(namesWithMeters()).containsExactlyInAnyOrderElementsOf(busiest);

        orders.tick(
                0,
                IntStream.range(0, 100).mapToObj(i -> work("t" + i, 3000 - i)).toList());

        assertThat(namesWithMeters()).containsExactlyInAnyOrderElementsOf(busiest);
    }

    @Test
    void aNameThatComesToHoldTheWorkersReplacesTheLeastAndCountsFromThen() {
        List<TaskGroupStats> names = new ArrayList<>(
                IntStream.range(0, 11).mapToObj(i -> work("t" + i, 1000 + i)).toList());
        orders.tick(0, List.copyOf(names));

        names.set(0, work("t0", 9000));
        orders.tick(0, List.copyOf(names));

        assertThat(namesWithMeters()).hasSize(10).contains("t0").doesNotContain("t1");
        assertThat(workLines()).contains("pools_work_finished_total{name=\"orders\",task=\"t0\"} 8000.0");
        orders.meters.close();
        assertThat(registry.getMeters()).isEmpty();
    }

    private List<String> workLines() {
        return registry.scrape()
                .lines()
                .filter(line -> line.startsWith("pools_work_"))
                .toList();
    }

    private List<String> namesWithMeters() {
        return registry.find("pools.work.busy").meters().stream()
                .map(meter -> meter.getId().getTag("task"))
                .toList();
    }

    private static TaskGroupStats work(String name, long tasks) {
        return new TaskGroupStats(name, 0, Duration.ZERO, Map.of(), timing(tasks), timing(tasks));
    }
}
