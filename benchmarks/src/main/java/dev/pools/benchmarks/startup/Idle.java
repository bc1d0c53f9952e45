package dev.pools.benchmarks.startup;

import dev.pools.Pool;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.concurrent.TimeUnit;
import org.springframework.context.ConfigurableApplicationContext;

/** Runs one task on an application's one pool, and then prints what the tick, the timer and the workers cost in each half minute. */
public final class Idle {

    private static final int SECONDS = 30;

    private Idle() {}

    public static void main(String[] args) throws Exception {
        Path file = Files.writeString(Files.createTempFile("pools", ".yml"), "pools.work.core-size: 8");
        try (ConfigurableApplicationContext context =
                TimedApplication.application(file.toString()).run()) {
            context.getBean("work", Pool.class).submit(() -> {}).get();
            // The first ticks load their classes.
            TimeUnit.SECONDS.sleep(3);
            System.out.println("| Idle for, s | CPU µs per second |");
            for (int period = 1; period <= 3; period++) {
                long before = cpuNanos();
                TimeUnit.SECONDS.sleep(SECONDS);
                System.out.printf("| %d | %d |%n", period * SECONDS, (cpuNanos() - before) / 1000 / SECONDS);
            }
        } finally {
            Files.delete(file);
        }
    }

    private static long cpuNanos() {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().matches("(pools-tick|pools-timer|work)-?\\d*"))
                .mapToLong(thread -> threads.getThreadCpuTime(thread.threadId()))
                .sum();
    }
}
