package com.example.compat;

import static com.example.compat.Running.patiently;
import static com.example.compat.Running.sample;
import static org.assertj.core.api.Assertions.assertThat;

import com.jayway.jsonpath.JsonPath;
import java.net.http.HttpResponse;
import java.util.Map;
import org.junit.jupiter.api.Test;

/** What holds behind every web server. */
abstract class WebContract extends ApplicationContract {

    @Test
    void whatIsNotManagedIsListedOnRequest() throws Exception {
        assertThat(application.get("pools/_/unmanaged").body()).startsWith("{\"beans\":[],\"threads\":[");
    }

    @Test
    void httpListsThePoolsAndReportsHealth() throws Exception {
        assertThat(JsonPath.<Map<String, ?>>read(application.get("pools").body(), "pools"))
                .containsKeys("orders", "thumbnails", "timers");
        assertThat(application.get("pools/nothing").statusCode()).isEqualTo(404);
        assertThat(JsonPath.<String>read(application.get("health").body(), "components.pools.status"))
                .isEqualTo("UP");
    }

    @Test
    void httpResizesAllOrNothingAndTheGaugesFollow() throws Exception {
        HttpResponse<String> refused = application.post("pools/orders", "{\"coreSize\": 8, \"queueCapacity\": 50}");
        assertThat(refused.statusCode()).isEqualTo(400);
        assertThat(refused.body()).contains("core-size 8 is above max-size 5");
        assertThat(application.pool("orders").getQueue().remainingCapacity()).isEqualTo(5);

        assertThat(application
                        .post("pools/orders", "{\"coreSize\": 8, \"maxSize\": 16}")
                        .statusCode())
                .isEqualTo(200);
        assertThat(application.pool("orders").getCorePoolSize()).isEqualTo(8);
        String gauge = "executor_pool_max_threads{name=\"orders\"}";
        patiently().until(() -> sample(application.get("prometheus").body(), gauge) == 16);

        application.send(application.request("pools/orders").DELETE());
        assertThat(JsonPath.<Integer>read(application.get("pools/orders").body(), "settings.coreSize"))
                .isEqualTo(2);
    }

    @Test
    void aBrowserGetsThePage() throws Exception {
        assertThat(application
                        .send(application.request("pools").header("Accept", "text/html"))
                        .body())
                .containsIgnoringCase("<!doctype html>");
    }
}
