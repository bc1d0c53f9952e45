package dev.pools.fleet;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.jayway.jsonpath.JsonPath;
import de.codecentric.boot.admin.server.config.EnableAdminServer;
import java.util.List;
import org.junit.jupiter.api.AfterAll;
import org.junit.jupiter.api.BeforeAll;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestInstance;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;

/** The recipe in docs/fleets.md: one request to the Admin server reads or resizes a pool on every instance. */
@TestInstance(TestInstance.Lifecycle.PER_CLASS)
class SpringBootAdminTest {

    private static final String ORDERS = "/applications/shop/actuator/pools/orders";

    private ConfigurableApplicationContext server;
    private List<ConfigurableApplicationContext> fleet = List.of();
    private RestClient admin;

    /** One instance's answer, as the Admin server passes it on. */
    record Reply(String instanceId, int status, String body) {}

    @BeforeAll
    void start() {
        server = new SpringApplicationBuilder(Server.class).run("--spring.boot.admin.discovery.enabled=false");
        String url = "http://127.0.0.1:" + server.getEnvironment().getProperty("local.server.port");
        admin = RestClient.create(url);
        fleet = List.of(shop(url), shop(url));
        await().atMost(2, MINUTES)
                .ignoreExceptions()
                .untilAsserted(() -> assertThat(coreSizes()).containsExactly(4, 4));
    }

    @AfterAll
    void stop() {
        fleet.forEach(ConfigurableApplicationContext::close);
        server.close();
    }

    @Test
    void aChangeReachesEveryInstanceAndEndsWithItsTtl() {
        List<Reply> replies = change("{\"coreSize\": 16, \"ttl\": \"2s\", \"reason\": \"sale\"}");

        assertThat(replies).extracting(Reply::instanceId).doesNotHaveDuplicates();
        assertThat(replies).hasSize(2).allSatisfy(reply -> {
            assertThat(JsonPath.<Integer>read(reply.body, "$.stats.corePoolSize"))
                    .isEqualTo(16);
            assertThat(JsonPath.<String>read(reply.body, "$.overrides.coreSize.reason"))
                    .isEqualTo("sale");
        });
        await().atMost(1, MINUTES).untilAsserted(() -> assertThat(coreSizes()).containsExactly(4, 4));
    }

    @Test
    void aDeleteUndoesItEverywhere() {
        change("{\"coreSize\": 16, \"ttl\": \"30m\"}");
        assertThat(coreSizes()).containsExactly(16, 16);

        admin.delete().uri(ORDERS).retrieve().toBodilessEntity();

        assertThat(coreSizes()).containsExactly(4, 4);
    }

    @Test
    void aRefusalShowsOnlyInEachInstancesStatus() {
        assertThat(change("{\"coreSzie\": 16}")).hasSize(2).allSatisfy(reply -> {
            assertThat(reply.status).isEqualTo(400);
            assertThat(reply.body).contains("coreSzie");
        });
        assertThat(coreSizes()).containsExactly(4, 4);
    }

    @Test
    void eachInstancesPageIsServedThroughTheProxy() {
        String page = admin.get()
                .uri("/instances/{id}/actuator/pools", read().get(0).instanceId)
                .accept(MediaType.TEXT_HTML)
                .retrieve()
                .body(String.class);

        assertThat(page).containsIgnoringCase("<!doctype html>");
    }

    private List<Reply> read() {
        return List.of(admin.get().uri(ORDERS).retrieve().body(Reply[].class));
    }

    private List<Integer> coreSizes() {
        return read().stream()
                .map(reply -> JsonPath.<Integer>read(reply.body, "$.stats.corePoolSize"))
                .toList();
    }

    private List<Reply> change(String json) {
        return List.of(admin.post()
                .uri(ORDERS)
                .contentType(MediaType.APPLICATION_JSON)
                .accept(MediaType.APPLICATION_JSON)
                .body(json)
                .retrieve()
                .body(Reply[].class));
    }

    private static ConfigurableApplicationContext shop(String adminUrl) {
        return new SpringApplicationBuilder(LoadedService.class)
                .run(
                        "--spring.application.name=shop",
                        "--spring.boot.admin.client.url=" + adminUrl,
                        "--spring.boot.admin.client.instance.service-host-type=ip",
                        "--management.endpoints.web.exposure.include=health,pools",
                        "--management.endpoint.pools.access=unrestricted",
                        "--pools.orders.core-size=4");
    }

    @EnableAdminServer
    @EnableAutoConfiguration
    static class Server {}
}
