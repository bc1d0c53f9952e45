package dev.pools.sample;

import static dev.pools.sample.SampleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class ResizeIT {

    private static final String ORDERS = "/actuator/pools/orders";

    @Test
    void resizingUpAndDownUnderLoadLosesNoTaskAndTheGaugesFollow() throws IOException {
        try (SampleProcess sample = SampleProcess.start()) {
            sample.post("/load/burst");
            await().atMost(PATIENCE).until(() -> gauge(sample, "executor_queued_tasks") > 100);

            sample.post(ORDERS, """
                    {"coreSize": 32, "maxSize": 32}""");
            awaitGauge(sample, "executor_pool_core_threads", 32);
            awaitGauge(sample, "executor_pool_max_threads", 32);
            awaitGauge(sample, "executor_pool_size_threads", 32);
            awaitGauge(sample, "executor_queued_tasks", 0);

            sample.post(ORDERS, """
                    {"coreSize": 2, "maxSize": 2}""");
            awaitGauge(sample, "executor_pool_size_threads", 2);
            await().atMost(PATIENCE).until(() -> gauge(sample, "executor_queued_tasks") > 100);

            // Below what is queued: those tasks still run, and new ones are refused aloud.
            sample.post(ORDERS, """
                    {"queueCapacity": 10}""");
            awaitGauge(sample, "pools_queue_capacity", 10);
            await().atMost(PATIENCE)
                    .until(() -> sample.get("/orders").get("refused").asLong() > 0);

            sample.post("/load/off");
            sample.delete(ORDERS);
            awaitGauge(sample, "executor_pool_core_threads", 4);
            await().atMost(PATIENCE).untilAsserted(() -> {
                JsonNode ledger = sample.get("/orders");
                JsonNode outcomes = sample.get(ORDERS).get("outcomes");
                assertThat(ledger.get("finished")).isEqualTo(ledger.get("accepted"));
                assertThat(outcomes.get("succeeded")).isEqualTo(ledger.get("accepted"));
                assertThat(outcomes.get("rejected")).isEqualTo(ledger.get("refused"));
            });
        }
    }

    /** Meters share a reading for up to 100 ms, so a scrape straight after a change may not show it yet. */
    private static void awaitGauge(SampleProcess sample, String name, double value) {
        await(name).atMost(PATIENCE).until(() -> gauge(sample, name) == value);
    }

    private static double gauge(SampleProcess sample, String name) {
        String sampleLine = sample.text("/actuator/prometheus")
                .lines()
                .filter(line -> line.startsWith(name) && line.contains("name=\"orders\""))
                .findFirst()
                .orElseThrow();
        return Double.parseDouble(sampleLine.substring(sampleLine.lastIndexOf(' ')));
    }
}
