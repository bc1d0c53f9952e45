package dev.pools.spring.binding;

import static java.util.concurrent.TimeUnit.MINUTES;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.pools.control.TestApplications;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;

/** Files far past each limit, in a JVM with a heap of 128 MB. */
class SmallHeapTest {

    @TempDir
    Path directory;

    @Test
    void eachIsRefusedWithItsCause() throws Exception {
        String pools = IntStream.range(0, 20_000)
                .mapToObj(index -> "pools.p" + index + ".core-size=1")
                .collect(joining("\n"));
        List<String> command = new ArrayList<>(List.of(
                Path.of(System.getProperty("java.home"), "bin", "java").toString(),
                "-Xmx128m",
                "-XX:TieredStopAtLevel=1",
                "-cp",
                System.getProperty("java.class.path"),
                SmallHeapTest.class.getName()));
        for (String content : List.of(
                pools,
                "pools." + "a".repeat(1_000_000) + ".core-size=1",
                "pools.a.thread-name-prefix=" + "a".repeat(1_000_000),
                "pools.a.queue-type=array\npools.a.queue-capacity=2000000000",
                "pools.a.prestart-core-threads=true\npools.a.core-size=2000000000")) {
            command.add(Files.writeString(Files.createTempFile(directory, "", ".properties"), content)
                    .toString());
        }
        Path output = directory.resolve("output");

        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(output.toFile())
                .start();

        try {
            assertThat(process.waitFor(3, MINUTES)).isTrue();
        } finally {
            process.destroyForcibly();
        }
        assertThat(output)
                .content()
                .doesNotContain("OutOfMemoryError")
                .containsSubsequence(
                        "An application can have 1000 pools",
                        "cannot name a pool: use 1 to 100",
                        "thread-name-prefix cannot be",
                        "queue-capacity 2000000000 is out of range",
                        "core-size 2000000000 is out of range");
    }

    /** Starts an application on each file. */
    public static void main(String[] files) {
        for (String file : files) {
            assertThatException().isThrownBy(() -> TestApplications.of().run("--spring.config.import=file:" + file));
        }
    }
}
