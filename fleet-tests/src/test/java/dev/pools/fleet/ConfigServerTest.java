package dev.pools.fleet;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.control.ReloadStatus;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.cloud.config.server.EnableConfigServer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.http.MediaType;
import org.springframework.web.client.RestClient;

class ConfigServerTest {

    @TempDir
    Path repository;

    @Test
    void aRefreshAppliesTheServersEditsWholeOrNotAtAll() throws IOException {
        edit("pools.orders: {core-size: 2, queue-capacity: 50}");
        try (ConfigurableApplicationContext server = new SpringApplicationBuilder(Server.class)
                        .profiles("native")
                        .run("--spring.cloud.config.server.native.search-locations=" + repository.toUri());
                ConfigurableApplicationContext shop = new SpringApplicationBuilder(LoadedService.class)
                        .run(
                                "--spring.application.name=shop",
                                "--spring.cloud.config.enabled=true",
                                "--spring.config.import=configserver:" + address(server),
                                "--management.endpoints.web.exposure.include=refresh")) {
            Pool orders = shop.getBean("orders", Pool.class);
            PoolRegistry registry = shop.getBean(PoolRegistry.class);
            registry.change("orders", PoolSettings.of(KEEP_ALIVE, Duration.ofSeconds(7)));
            assertThat(orders.settings().get(QUEUE_CAPACITY)).isEqualTo(50);

            edit("pools: {orders: {core-size: 6}, mail: {core-size: 1}}");
            refresh(shop);
            assertThat(orders.settings().get(CORE_SIZE)).isEqualTo(6);
            assertThat(orders.settings().get(QUEUE_CAPACITY)).isEqualTo(1000);
            assertThat(orders.settings().get(KEEP_ALIVE)).hasSeconds(7);
            assertThat(registry.names()).contains("mail");

            edit("pools: {orders: {core-size: 3}, mail: {core-size: -1}}");
            refresh(shop);
            assertThat(orders.settings().get(CORE_SIZE)).isEqualTo(6);
            assertThat(shop.getBean(ReloadStatus.class).failure().message()).contains("core-size -1", "shop.yml");

            edit("");
            refresh(shop);
            assertThat(orders.settings().get(CORE_SIZE)).isEqualTo(6);
        }
    }

    private void edit(String yaml) throws IOException {
        Files.writeString(repository.resolve("shop.yml"), yaml);
    }

    private static void refresh(ConfigurableApplicationContext client) {
        RestClient.create()
                .post()
                .uri(address(client) + "/actuator/refresh")
                .contentType(MediaType.APPLICATION_JSON)
                .retrieve()
                .toBodilessEntity();
    }

    private static String address(ConfigurableApplicationContext context) {
        return "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port");
    }

    @EnableConfigServer
    @EnableAutoConfiguration
    static class Server {}
}
