package dev.pools.benchmarks.startup;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.File;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.ToDoubleFunction;
import java.util.stream.Collectors;
import java.util.stream.IntStream;
import java.util.stream.Stream;

/**
 * Starts an application in fresh JVMs, taking the cases in turn, and prints the medians. Arguments: the number of
 * rounds, then the cases, each a number of pools or {@code off} for no starter.
 */
public final class Startup {

    private record Sample(double millis, double cpuMillis, double classes, double megabytes) {}

    private Startup() {}

    public static void main(String[] args) throws IOException, InterruptedException {
        Map<String, List<Sample>> samples = new LinkedHashMap<>();
        for (int round = 0; round < Integer.parseInt(args[0]); round++) {
            for (String pools : List.of(args).subList(1, args.length)) {
                samples.computeIfAbsent(pools, _ -> new ArrayList<>()).add(start(pools));
            }
        }
        System.out.println(
                "| Pools | Start, ms | Quartiles, ms | CPU of the starting thread, ms | Classes | Heap, MB |");
        samples.forEach((pools, all) -> {
            double[] millis = all.stream().mapToDouble(Sample::millis).sorted().toArray();
            int count = all.size();
            System.out.printf(
                    "| %s | %.0f | %.0f to %.0f | %.0f | %.0f | %.1f |%n",
                    pools,
                    millis[count / 2],
                    millis[count / 4],
                    millis[count * 3 / 4],
                    median(all, Sample::cpuMillis),
                    median(all, Sample::classes),
                    median(all, Sample::megabytes));
        });
    }

    private static double median(List<Sample> samples, ToDoubleFunction<Sample> figure) {
        return samples.stream().mapToDouble(figure).sorted().toArray()[samples.size() / 2];
    }

    /** Excluding the auto-configurations would leave in what the starter's {@code spring.factories} lists. */
    private static String classPath(boolean off) {
        return Stream.of(System.getProperty("java.class.path").split(File.pathSeparator))
                .filter(entry -> !off || !entry.contains("pools-spring-boot-"))
                .collect(Collectors.joining(File.pathSeparator));
    }

    private static Sample start(String pools) throws IOException, InterruptedException {
        boolean off = pools.equals("off");
        Path file = Files.createTempFile("pools", ".yml");
        try {
            Files.write(file, yaml(off ? 0 : Integer.parseInt(pools)));
            Process process = new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-Xmx128m",
                            "-cp",
                            classPath(off),
                            TimedApplication.class.getName(),
                            file.toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start();
            String output = new String(process.getInputStream().readAllBytes(), UTF_8);
            if (process.waitFor() != 0) {
                throw new IllegalStateException("The application did not start: " + output);
            }
            double[] figures = output.lines().mapToDouble(Double::parseDouble).toArray();
            return new Sample(figures[0], figures[1], figures[2], figures[3]);
        } finally {
            Files.delete(file);
        }
    }

    private static List<String> yaml(int pools) {
        List<String> lines = new ArrayList<>(List.of("pools:"));
        IntStream.range(0, pools)
                .forEach(index -> lines.add("  pool-" + index + ": {core-size: 2, max-size: 8, keep-alive: 30s}"));
        return lines;
    }
}
