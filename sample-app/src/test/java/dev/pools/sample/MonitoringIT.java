package dev.pools.sample;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import java.io.OutputStream;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpResponse;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.stream.Collectors;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

/** The dashboards and rules against a real Prometheus that scrapes a calm instance and an overloaded one. */
@Tag("monitoring")
class MonitoringIT {

    private static final String ORDERS = "pools-sample orders";

    @AutoClose
    private static SampleProcess calm;

    @AutoClose
    private static SampleProcess overloaded;

    @AutoClose
    private static PrometheusProcess prometheus;

    @BeforeAll
    static void start() throws IOException {
        calm = SampleProcess.start("--sample.load=calm");
        overloaded = SampleProcess.start("--sample.load=burst", "--management.pools.findings.window=3s");
        overloaded.post("/actuator/pools/orders", """
                {"maxSize": 4, "queueCapacity": 150}""");
        prometheus = new PrometheusProcess(
                Files.createTempDirectory(Path.of("target"), "prometheus-"),
                List.of(address(calm), address(overloaded)));
    }

    @Test
    void theOverviewPointsToThePoolInTrouble() {
        Dashboard overview = Dashboard.open("pools-overview", prometheus);
        eventually(() -> {
            assertThat(overview.choices("application")).containsExactly("pools-sample");
            assertThat(overview.choices("instance")).containsExactlyInAnyOrder(address(calm), address(overloaded));
            assertThat(overview.choices("pool")).contains("orders", "shipping", "receipts", "tomcat");

            Map<String, Map<String, Double>> results = overview.results();
            assertThat(results)
                    .allSatisfy((query, series) ->
                            assertThat(series.values()).as(query).anyMatch(Double::isFinite));
            assertThat(results.get("stat/Pools in trouble/A").get("")).isGreaterThanOrEqualTo(1);
            assertThat(results.get("stat/Overrides/A")).containsEntry("", 2.0);
            assertThat(results.get("stat/Failing reloads/A")).containsEntry("", 0.0);
            assertThat(results.get("stat/Tasks lost/A").get("")).isPositive();
            assertThat(results.get("table/Open findings/A"))
                    .containsKeys("pools-sample saturated orders", "pools-sample rejecting orders");
            assertThat(results.get("table/Open findings/A").keySet()).noneMatch(row -> row.contains("unbounded"));
            assertThat(results.get("timeseries/Queue in use/A").get(ORDERS)).isBetween(0.8, 1.0);
            assertThat(results.get("timeseries/Threads busy/A").get(ORDERS)).isBetween(0.5, 1.0);
            assertThat(results.get("timeseries/Run time, 99th percentile/A")).containsKey(ORDERS);
            assertThat(results.get("timeseries/Wait, 99th percentile/A").get(ORDERS))
                    .isGreaterThan(results.get("timeseries/Run time, 99th percentile/A")
                            .get(ORDERS));
            assertThat(results.get("timeseries/Tasks lost/A")).containsEntry("pools-sample shipping", 0.0);
        });
    }

    @Test
    void theDetailAddsUpBothInstances() {
        eventually(() -> {
            Map<String, Map<String, Double>> results = detail("orders").results();
            Map<String, Double> adaptiveSize = results.remove("timeseries/Threads/F");
            assertThat(adaptiveSize).isEmpty();
            assertThat(results)
                    .allSatisfy((query, series) ->
                            assertThat(series.values()).as(query).isNotEmpty().allMatch(Double::isFinite));
            assertThat(results.get("timeseries/Threads/D")).containsEntry("", 4.0 + 4);
            assertThat(results.get("timeseries/Threads/E")).containsEntry("", 16.0 + 4);
            assertThat(results.get("timeseries/Queue/C")).containsEntry("", 2000.0 + 150);
            assertThat(results.get("state-timeline/Findings/A"))
                    .containsEntry("saturated", 1.0)
                    .containsEntry("stalled", 0.0);
            assertThat(results.get("timeseries/Outcomes/A")).hasSize(8);
            assertThat(results.get("timeseries/Outcomes/A").get("rejected")).isPositive();
            Map<String, Double> waits = results.get("timeseries/Wait by instance, 99th percentile/A");
            // An instance has no rate until it has been scraped twice.
            assertThat(waits).containsKeys(address(overloaded), address(calm));
            assertThat(waits.get(address(overloaded))).isGreaterThan(waits.get(address(calm)));

            assertThat(detail("shipping").results().get("timeseries/Threads/F").get(""))
                    .isBetween(2 * 2.0, 2 * 64.0);
        });
    }

    @Test
    void theDetailShowsTheWorkByName() {
        eventually(() -> {
            Map<String, Map<String, Double>> results =
                    detail("orders").with("instance", address(overloaded)).results();

            Map<String, Double> workers = results.get("timeseries/Workers held, by task/A");
            assertThat(workers.keySet()).anyMatch(task -> task.startsWith("OrderService."));
            assertThat(sum(workers)).as("of its 4 workers").isBetween(3.0, 4.5);
            assertThat(sum(results.get("timeseries/Failed and lost, by task/B")))
                    .isPositive();
            assertThat(results.get("timeseries/Mean run time, by task/A").keySet())
                    .isSubsetOf(workers.keySet());
        });
    }

    @Test
    void choosingAnInstanceLeavesOutTheOther() {
        eventually(() -> {
            Map<String, Map<String, Double>> results =
                    detail("orders").with("instance", address(calm)).results();

            assertThat(results.get("timeseries/Queue/C")).containsEntry("", 2000.0);
            assertThat(results.get("timeseries/Outcomes/A")).containsEntry("rejected", 0.0);
        });
    }

    @Test
    void theOverloadedPoolAlertsAndBootsUnboundedOnesDoNot() {
        eventually(() -> {
            assertThat(prometheus.query("pools_findings{kind='unbounded', name='tomcat'} == 1"))
                    .hasSize(2);
            assertThat(prometheus.query("ALERTS{alertname='PoolSaturated', name='orders'}"))
                    .isNotEmpty();
            assertThat(prometheus.query("ALERTS{alertname='PoolLosingTasks', alertstate='firing'}"))
                    .singleElement()
                    .satisfies(alert ->
                            assertThat(alert.at("/metric/instance").asString()).isEqualTo(address(overloaded)));
            assertThat(prometheus.query("ALERTS{name=~'tomcat|applicationTaskExecutor'}"))
                    .isEmpty();
        });
    }

    @Test
    void everyRuleReadsSeriesThatExistAndHasARunbookAndATest() throws Exception {
        String runbooks = Files.readString(Path.of("../docs/alerts.md"));
        Path tests = PrometheusProcess.CONFIGURATION.resolve("alerts.test.yml");
        JsonNode rules = prometheus.get("rules").at("/groups/0/rules");

        assertThat(rules).isNotEmpty();
        for (JsonNode rule : rules) {
            String name = rule.path("name").asString();
            String unconditional = rule.path("query").asString().replaceFirst(" (==|>) \\d+$", "");
            eventually(
                    () -> assertThat(prometheus.query(unconditional)).as(name).isNotEmpty());
            assertThat(runbooks).contains("### " + name + "\n");
            assertThat(rule.at("/annotations/runbook").asString()).endsWith("#" + name.toLowerCase(Locale.ROOT));
            assertThat(tests).content().contains("- name: " + name + "\n");
        }
        promtool("", "test", "rules", tests.toString());
    }

    @Test
    void promtoolFindsNothingWrongWithTheScrape() throws Exception {
        String ours = overloaded
                .text("/actuator/prometheus")
                .lines()
                .filter(line -> line.matches("(# \\w+ )?(pools|executor)_.*"))
                .collect(Collectors.joining("\n", "", "\n"));

        assertThat(ours).contains("# TYPE pools_task_wait_duration_seconds histogram");
        promtool(ours, "check", "metrics");
    }

    @Test
    void theHistogramsAreInOpenMetricsToo() throws Exception {
        HttpRequest request = HttpRequest.newBuilder(calm.uri("/actuator/prometheus"))
                .header("Accept", "application/openmetrics-text; version=1.0.0")
                .build();

        assertThat(HttpClient.newHttpClient()
                        .send(request, HttpResponse.BodyHandlers.ofString())
                        .body())
                .contains("pools_task_run_duration_seconds_bucket{name=\"orders\",le=\"+Inf\"}")
                .endsWith("# EOF\n");
    }

    @Test
    void healthShowsTheFindingsAndStaysUp() {
        eventually(() -> {
            JsonNode health = overloaded.get("/actuator/health").at("/components/pools");

            assertThat(health.path("status").asString()).isEqualTo("UP");
            assertThat(health.at("/details/orders").findValuesAsString("kind")).contains("saturated");
        });
    }

    private static Dashboard detail(String pool) {
        return Dashboard.open("pools-detail", prometheus)
                .with("application", "pools-sample")
                .with("pool", pool);
    }

    private static double sum(Map<String, Double> series) {
        return series.values().stream().mapToDouble(Double::doubleValue).sum();
    }

    private static String address(SampleProcess sample) {
        return "127.0.0.1:" + sample.port();
    }

    private static void eventually(ThrowingRunnable assertions) {
        await().atMost(SampleProcess.PATIENCE)
                .pollInterval(Duration.ofSeconds(1))
                .pollDelay(Duration.ZERO)
                .untilAsserted(assertions);
    }

    private static void promtool(String input, String... arguments) throws Exception {
        ProcessBuilder command = new ProcessBuilder("promtool").redirectErrorStream(true);
        command.command().addAll(List.of(arguments));
        Process promtool = command.start();
        try (OutputStream in = promtool.getOutputStream()) {
            in.write(input.getBytes(UTF_8));
        }
        String output = new String(promtool.getInputStream().readAllBytes(), UTF_8);
        assertThat(promtool.waitFor()).as(output).isZero();
    }
}
