package dev.pools.engine.stats;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Timing;
import org.junit.jupiter.api.Test;

class CountersTest {

    @Test
    void noPercentileExceedsTheLongestTaskOfAnyWorker() {
        Counters total = new Counters();
        Timing before = total.runTime();
        for (long millis : new long[] {110, 120, 105, 101}) {
            Counters worker = new Counters();
            worker.recordWait(3_000);
            worker.recordRun(MILLISECONDS.toNanos(millis));
            total.add(worker);
        }

        // The bucket is 100 to 250 ms.
        assertThat(total.runTime().quantileSeconds(0.1)).isBetween(0.1, 0.119);
        assertThat(total.runTime().quantileSeconds(0.99)).isEqualTo(0.12);
        assertThat(total.runTime().since(before).quantileSeconds(0.99)).isEqualTo(0.12);
        assertThat(total.waitTime().quantileSeconds(0.5)).isEqualTo(3e-6);
    }
}
