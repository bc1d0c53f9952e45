package com.example.compat;

import static com.example.compat.Running.patiently;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.PoolRegistry;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Reload knows Boot's config files by the names of their property sources, which any version of Boot may change. */
class NoWebReloadTest {

    private static final String YAML = """
            pools.mail: {}
            ---
            pools.orders.max-size: %d
            """;

    @Test
    void editsToEveryKindOfFileAreFollowed(@TempDir Path directory) throws IOException {
        Path yaml = Files.writeString(directory.resolve("application.yml"), YAML.formatted(6));
        Path properties = Files.writeString(directory.resolve("more.properties"), "pools.timers.core-size=2");
        Path tree = Files.createDirectory(directory.resolve("tree"));
        Path value = Files.writeString(tree.resolve("pools.orders.core-size"), "3");
        try (Running application = new Running(
                "--management.pools.reload-interval=100ms",
                "--spring.config.additional-location=file:" + directory + "/",
                "--spring.config.import=file:" + properties + ",configtree:" + tree + "/")) {
            assertThat(application.pool("orders").getMaximumPoolSize()).isEqualTo(6);
            assertThat(application.context.getBean(PoolRegistry.class).names()).contains("mail");

            Files.writeString(yaml, YAML.formatted(9));
            Files.writeString(properties, "pools.timers.core-size=4");
            Files.writeString(value, "5");

            patiently().untilAsserted(() -> {
                assertThat(application.pool("orders").getMaximumPoolSize()).isEqualTo(9);
                assertThat(application.pool("timers").getCorePoolSize()).isEqualTo(4);
                assertThat(application.pool("orders").getCorePoolSize()).isEqualTo(5);
            });
        }
    }
}
