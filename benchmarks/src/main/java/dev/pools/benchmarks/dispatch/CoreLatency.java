package dev.pools.benchmarks.dispatch;

import java.util.concurrent.atomic.AtomicLong;

/** Measures how long a write takes to reach another core. On a virtual machine that changes as the host moves the cores. */
final class CoreLatency {

    private static final int TRIALS = 5;
    private static final int ROUND_TRIPS = 2_000;

    private CoreLatency() {}

    static long nanos() {
        AtomicLong turn = new AtomicLong();
        Thread other = new Thread(() -> takeTurns(turn, 1, 2L * TRIALS * ROUND_TRIPS));
        other.start();
        long least = Long.MAX_VALUE;
        for (long trial = 0; trial < TRIALS; trial++) {
            long start = System.nanoTime();
            takeTurns(turn, 2 * trial * ROUND_TRIPS, 2 * (trial + 1) * ROUND_TRIPS);
            least = Math.min(least, (System.nanoTime() - start) / (2 * ROUND_TRIPS));
        }
        return least;
    }

    @SuppressWarnings("ThreadPriorityCheck") // The two threads may be on one core.
    private static void takeTurns(AtomicLong turn, long first, long end) {
        for (long own = first; own < end; own += 2) {
            for (int looks = 1; turn.get() != own; looks++) {
                if (looks % 10_000 == 0) {
                    Thread.yield();
                }
            }
            turn.set(own + 1);
        }
    }
}
