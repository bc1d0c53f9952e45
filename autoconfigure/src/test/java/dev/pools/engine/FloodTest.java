package dev.pools.engine;

import static dev.pools.Setting.QUEUE_CAPACITY;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Outcome;
import dev.pools.Pool;
import java.io.IOException;
import java.util.Arrays;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A million tasks of a kilobyte each, in a process with a small heap, leave every kind within its bounds. */
class FloodTest {

    private static final int TASKS = 1_000_000;

    @Test
    @Timeout(300)
    void everyKindSurvivesAFloodIn128Megabytes() throws IOException, InterruptedException {
        String output = ChildJvm.run(FloodTest.class, "-Xmx128m", "-XX:+ExitOnOutOfMemoryError");

        assertThat(output.lines().filter(line -> line.startsWith("survived")))
                .hasSize((int) Kinds.all().count() + 1);
    }

    public static void main(String[] arguments) throws InterruptedException {
        for (String kind : Kinds.all().toList()) {
            flood(kind);
        }
        cancelBehindAStuckHead();
    }

    private static void flood(String kind) throws InterruptedException {
        Rig rig = new Rig();
        try {
            Pool pool = rig.any(kind.replace("queue-capacity=4", "queue-capacity=1000") + " rejection-policy=discard");
            rig.occupy(pool, 1);
            for (int i = 0; i < TASKS; i++) {
                byte[] payload = new byte[1024];
                (i % 2 == 0 ? pool : pool.ordered(i % 5_000)).execute(() -> Arrays.fill(payload, (byte) 1));
            }
            int capacity = pool.settings().get(QUEUE_CAPACITY);
            assertThat(pool.stats().tasks().queuePeak()).as(kind).isEqualTo(capacity);
            assertThat(pool.stats().largestPoolSize()).as(kind).isEqualTo(1);
            assertThat(Rig.outcomes(pool)).as(kind).isEqualTo(Map.of(Outcome.DISCARDED, TASKS - capacity));
            System.out.println("survived " + kind);
        } finally {
            rig.close();
        }
    }

    /** Cancelled tasks must leave nothing behind, though no worker polls. */
    private static void cancelBehindAStuckHead() throws InterruptedException {
        Rig rig = new Rig();
        try {
            Pool pool = rig.any("core-size=1 queue-capacity=10000000");
            rig.occupy(pool, 1);
            pool.execute(() -> {});
            for (int i = 0; i < 12 * TASKS; i++) {
                pool.submit(() -> {}).cancel(false);
            }
            System.out.println("survived cancellations");
        } finally {
            rig.close();
        }
    }
}
