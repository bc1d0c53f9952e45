package dev.pools.benchmarks.startup;

import static dev.pools.Setting.CORE_SIZE;

import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.spring.reload.Reloader;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.function.IntConsumer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;

/**
 * Prints the processor time of reloads and of a change through the registry. Each argument is a case, such as
 * {@code 200,0,30000}: the pools, the other keys in their file, and the other keys in a source that is no file.
 */
public final class Reloads {

    private static final int WARM_UP = 10;
    private static final int ROUNDS = 11;

    private final Path file;
    private final int pools;
    private final int keysInFile;
    private final Map<String, Object> remote = new HashMap<>();

    private Reloads(Path file, int pools, int keysInFile, int remoteKeys) {
        this.file = file;
        this.pools = pools;
        this.keysInFile = keysInFile;
        for (int key = 0; key < remoteKeys; key++) {
            remote.put("tenants.t" + key + ".rate-limit", key);
        }
    }

    public static void main(String[] args) throws IOException {
        System.out.println("| Pools | Other keys in the file | Elsewhere"
                + " | Refresh, ms | Poll, no edit | Poll, every pool resized | One change |");
        Path file = Files.createTempFile("pools", ".yml");
        try {
            for (String counts : args) {
                int[] count = Arrays.stream(counts.split(","))
                        .mapToInt(Integer::parseInt)
                        .toArray();
                new Reloads(file, count[0], count[1], count[2]).measure();
            }
        } finally {
            Files.delete(file);
        }
    }

    private void measure() {
        write(1);
        System.out.printf("| %,d | %,d | %,d ", pools, keysInFile, remote.size());
        try (ConfigurableApplicationContext context = start("0")) {
            time(context, size -> remote.put("pools.p0.core-size", size), context.getBean(Reloader.class)::reload);
            remote.remove("pools.p0.core-size");
        }
        try (ConfigurableApplicationContext context = start("1h")) {
            Reloader reloader = context.getBean(Reloader.class);
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            time(context, size -> resize(registry, size), reloader::reload);
            registry.reset("p0");
            time(context, this::write, reloader::reload);
            int[] next = new int[1];
            time(context, size -> next[0] = size, () -> resize(registry, next[0]));
        }
        System.out.println("|");
    }

    private static void resize(PoolRegistry registry, int size) {
        registry.change("p0", PoolSettings.of(CORE_SIZE, size));
    }

    /** Prepares a new size in each round, times the work, and checks that the first pool then has that size. */
    private static void time(ConfigurableApplicationContext context, IntConsumer prepare, Runnable work) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        double[] millis = new double[ROUNDS];
        for (int round = 0; round < WARM_UP + ROUNDS; round++) {
            int size = 2 + round % 3;
            prepare.accept(size);
            long start = threads.getCurrentThreadCpuTime();
            work.run();
            millis[round % ROUNDS] = (threads.getCurrentThreadCpuTime() - start) / 1e6;
            if (context.getBean(PoolRegistry.class).pool("p0").settings().get(CORE_SIZE) != size
                    || context.getBean(Reloader.class).failures() > 0) {
                throw new IllegalStateException("The size " + size + " was not applied");
            }
        }
        Arrays.sort(millis);
        System.out.printf("| %.2f ", millis[ROUNDS / 2]);
    }

    private ConfigurableApplicationContext start(String interval) {
        ConfigurableApplicationContext context =
                TimedApplication.application(file.toString()).run("--management.pools.reload-interval=" + interval);
        context.getEnvironment().getPropertySources().addFirst(new MapPropertySource("remote", remote));
        return context;
    }

    private void write(int size) {
        StringBuilder yaml = new StringBuilder("pools:\n");
        for (int pool = 0; pool < pools; pool++) {
            yaml.append("  p%d: {core-size: %d, max-size: 8, queue-capacity: 100}\n".formatted(pool, size));
        }
        yaml.append("routes:\n");
        for (int key = 0; key < keysInFile; key++) {
            yaml.append("  r%d.timeout: 5s\n".formatted(key));
        }
        try {
            Files.writeString(file, yaml);
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
