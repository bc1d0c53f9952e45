package dev.pools.metrics;

import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.TaskGroupStats;
import dev.pools.TaskStats;
import dev.pools.Timing;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.history.History;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;

/** The meters of one pool, "orders", whose figures the test sets, so that millions of tasks take no time. */
final class ScriptedMeters {

    final PoolMeters meters;
    private volatile PoolSnapshot snapshot = snapshot(0, List.of());

    ScriptedMeters() {
        PoolRegistry pools = mock(PoolRegistry.class);
        when(pools.names()).thenReturn(new TreeSet<>(List.of("orders")));
        when(pools.snapshot("orders")).then(_ -> snapshot);
        meters = new PoolMeters(
                pools,
                mock(Findings.class),
                new History(Clock.systemUTC(), Duration.ofSeconds(30)),
                mock(ReloadStatus.class),
                new MeterRegistries(List.of()),
                System::nanoTime);
    }

    /** Sets the totals since the start, and runs a tick. */
    void tick(long tasks, List<TaskGroupStats> byName) {
        snapshot = snapshot(tasks, byName);
        meters.onTick(0, List.of(snapshot));
    }

    /** Returns the histogram of this many tasks of 2 ms. */
    static Timing timing(long tasks) {
        return new Timing(new long[] {0, 0, 0, 0, tasks}, tasks / 500.0, 0.002);
    }

    private static PoolSnapshot snapshot(long count, List<TaskGroupStats> byName) {
        List<TaskGroupStats> byTenant =
                List.of(new TaskGroupStats("acme", 0, Duration.ZERO, Map.of(), timing(count), timing(count)));
        TaskStats tasks = new TaskStats(
                Map.of(),
                timing(count),
                timing(count),
                0,
                Duration.ZERO,
                Duration.ZERO,
                0,
                0,
                byName,
                byTenant,
                List.of());
        return new PoolSnapshot(
                "orders",
                PoolSnapshot.Origin.CONFIGURED,
                PoolSettings.none(),
                PoolSettings.none(),
                List.of(),
                List.of(),
                new PoolStats(1, 0, 0, 1, 1, 0, 1, count, count, tasks));
    }
}
