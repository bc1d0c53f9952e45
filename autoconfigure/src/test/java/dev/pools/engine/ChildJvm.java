package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;

/** Runs a test's main method in a JVM of its own. */
final class ChildJvm {

    private ChildJvm() {}

    /** Returns what it printed, once it has ended well. */
    static String run(Class<?> main, String... options) throws IOException, InterruptedException {
        List<String> command = new ArrayList<>();
        command.add(Path.of(System.getProperty("java.home"), "bin", "java").toString());
        command.addAll(List.of(options));
        command.addAll(List.of("-cp", System.getProperty("java.class.path"), main.getName()));
        Path log = Files.createTempFile("pools", ".log");
        Process process = new ProcessBuilder(command)
                .redirectErrorStream(true)
                .redirectOutput(log.toFile())
                .start();
        try {
            boolean ended = process.waitFor(4, MINUTES);
            String output = Files.readString(log);
            assertThat(ended && process.exitValue() == 0).as(output).isTrue();
            return output;
        } finally {
            process.destroyForcibly();
            Files.delete(log);
        }
    }
}
