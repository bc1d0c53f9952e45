package dev.pools.sample;

import static dev.pools.sample.SampleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.IOException;
import org.junit.jupiter.api.Test;

class FloodIT {

    private static final String ORDERS = "/actuator/pools/orders";

    @Test
    void aDeadlineClearsTheQueueWhileOrdersGoOnFinishing() throws IOException {
        try (SampleProcess sample = SampleProcess.start("--sample.load=flood")) {
            await().atMost(PATIENCE).until(() -> queued(sample) > 1_500);

            sample.post(ORDERS, "{\"deadline\": \"250ms\"}");

            await().atMost(PATIENCE).until(() -> queued(sample) < 20);
            long before = finished(sample);
            await().atMost(PATIENCE).until(() -> finished(sample) > before + 200);
            assertThat(queued(sample)).isLessThan(1_000);
        }
    }

    private static int queued(SampleProcess sample) {
        return sample.get(ORDERS).at("/stats/queueSize").asInt();
    }

    private static long finished(SampleProcess sample) {
        return sample.get("/orders").get("finished").asLong();
    }
}
