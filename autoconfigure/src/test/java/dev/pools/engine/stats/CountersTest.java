package dev.pools.engine.stats;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Outcome;
import dev.pools.Timing;
import java.util.List;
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

    @Test
    void aReadingRedoesOnlyWhatHasChangedAndMissesNoChange() {
        PoolCounters pool = new PoolCounters();
        WorkerCounters worker = new WorkerCounters(false);
        pool.register(worker);
        worker.recordRun(pool.named("quiet"), 5_000, Outcome.SUCCEEDED);
        worker.recordRun(pool.named("busy"), 5_000, Outcome.SUCCEEDED);
        pool.tenants().record("ann", 0, 5_000, Outcome.SUCCEEDED);
        PoolCounters.Totals first = pool.read(List.of());

        // This moves no sum and no outcome.
        worker.recordWait(pool.named("busy"), 0);
        PoolCounters.Totals second = pool.read(List.of());

        assertThat(second.byName().get(0)).isSameAs(first.byName().get(0));
        assertThat(second.byTenant().get(0)).isSameAs(first.byTenant().get(0));
        assertThat(second.byName().get(1).waitTime().count()).isEqualTo(1);

        pool.retire(worker);
        pool.named("quiet").count(Outcome.REJECTED);
        pool.tenants().record("ann", 0, -1, Outcome.REJECTED);
        PoolCounters.Totals third = pool.read(List.of());

        assertThat(third.byTenant().get(0).count(Outcome.REJECTED)).isEqualTo(1);
        assertThat(third.all().outcomes()).containsEntry(Outcome.SUCCEEDED, 2L).containsEntry(Outcome.REJECTED, 1L);
        assertThat(third.all().runTime().totalSeconds()).isEqualTo(10e-6);
        assertThat(first.all().outcomes()).containsEntry(Outcome.REJECTED, 0L);
    }
}
