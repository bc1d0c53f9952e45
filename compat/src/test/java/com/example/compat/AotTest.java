package com.example.compat;

import static com.example.compat.Running.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.aot.AotDetector;

/** The application as generated ahead of time, with a pool and a default executor that its build never saw. */
class AotTest extends WebContract {

    @Override
    String[] arguments() {
        return new String[] {"--pools.late.core-size=1", "--management.pools.default-executor=late"};
    }

    @Test
    @Override
    void workThatNamesNoPoolRunsOnTheDefaultExecutor() {
        assertThat(AotDetector.useGeneratedArtifacts()).isTrue();
        assertThat(resultOf(application.work().unnamed())).startsWith("late-");
    }

    @Test
    void theBuildHasHintsForANativeImage() throws IOException {
        StringBuilder hints = new StringBuilder();
        try (Stream<Path> files =
                Files.list(Path.of("target/classes/META-INF/native-image/com.example/pools-compat"))) {
            for (Path file : files.toList()) {
                hints.append(Files.readString(file).replace("\\/", "/"));
            }
        }

        assertThat(hints)
                .contains(
                        "dev/pools/actuate/page/",
                        "dev.pools.actuate.PoolsWebExtension",
                        "dev.pools.spring.binding.InvalidPoolsFailureAnalyzer",
                        "dev.pools.engine.StandardPool",
                        "org.slf4j.MDC");
    }
}
