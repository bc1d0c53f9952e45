package dev.pools.sample;

import static dev.pools.sample.SampleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import org.junit.jupiter.api.Test;
import tools.jackson.databind.JsonNode;

class HogIT {

    private static final String ORDERS = "/actuator/pools/orders";

    @Test
    void theFindingNamesTheShopThatFloodsAndItsCureFreesTheOthers() throws IOException {
        // A pool that may grow ends the overload by itself once its queue is full, which a slow test would miss.
        try (SampleProcess sample = SampleProcess.start(
                "--sample.load=hog", "--pools.orders.max-size=4", "--management.pools.findings.window=4s")) {
            JsonNode finding = await().atMost(PATIENCE)
                    .until(
                            () -> sample.get(ORDERS).at("/findings/0"),
                            first -> first.path("cause").asString("").equals("hog"));
            assertThat(finding.get("tenant").asString()).isEqualTo("bikes");
            assertThat(sample.get(ORDERS + "/tasks").at("/byTenant/0/name").asString())
                    .isEqualTo("bikes");
            await().atMost(PATIENCE).until(() -> queuedByOthers(sample) > 30);

            sample.post(ORDERS, finding.get("cure").toString());

            await().atMost(PATIENCE).until(() -> queuedByOthers(sample) < 3);
            assertThat(sample.get(ORDERS).at("/stats/queueSize").asInt()).isGreaterThan(100);
        }
    }

    private static int queuedByOthers(SampleProcess sample) {
        return sample.get(ORDERS + "/tasks")
                .get("byTenant")
                .valueStream()
                .filter(shop -> !shop.get("name").asString().equals("bikes"))
                .mapToInt(shop -> shop.get("queued").asInt())
                .sum();
    }
}
