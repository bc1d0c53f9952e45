package dev.pools.benchmarks.sizing;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.concurrent.Semaphore;
import java.util.concurrent.ThreadLocalRandom;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;

/** A task's body. Each factory makes a downstream of its own, and each duration varies by up to a quarter either way. */
interface Work {

    void run() throws InterruptedException;

    static Work computing(double millis) {
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        return () -> {
            long end = threads.getCurrentThreadCpuTime() + nanosAround(millis);
            while (threads.getCurrentThreadCpuTime() < end) {
                for (int i = 0; i < 20_000; i++) {
                    if (ThreadLocalRandom.current().nextLong() == 0) {
                        return;
                    }
                }
            }
        };
    }

    static Work waiting(double millis) {
        return () -> TimeUnit.NANOSECONDS.sleep(nanosAround(millis));
    }

    /** Calls past the slots wait their turn. */
    static Work slots(int slots, double millis) {
        Semaphore free = new Semaphore(slots, true);
        return () -> {
            free.acquire();
            try {
                waiting(millis).run();
            } finally {
                free.release();
            }
        };
    }

    /** Past the capacity, the latency rises with this power of the number of calls. */
    static Work thrashing(int capacity, double millis, double power) {
        AtomicInteger calls = new AtomicInteger();
        return () -> {
            double crowding = Math.max(1, (double) calls.incrementAndGet() / capacity);
            try {
                waiting(millis * Math.pow(crowding, power)).run();
            } finally {
                calls.decrementAndGet();
            }
        };
    }

    private static long nanosAround(double millis) {
        return (long) (millis * 1e6 * ThreadLocalRandom.current().nextDouble(0.75, 1.25));
    }
}
