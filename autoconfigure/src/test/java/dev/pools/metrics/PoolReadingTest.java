package dev.pools.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import java.time.Duration;
import java.util.List;
import java.util.function.Supplier;
import org.junit.jupiter.api.Test;

class PoolReadingTest {

    private int snapshots;
    private long nanos;
    private final PoolReading reading = new PoolReading(this::snapshot, () -> null, () -> nanos);
    private final Supplier<PoolSnapshot> first = reading.newReader();
    private final Supplier<PoolSnapshot> second = reading.newReader();

    @Test
    void readersShareASnapshotUntilOneAsksAgain() {
        assertThat(second.get()).isSameAs(first.get());
        assertThat(snapshots).isEqualTo(1);

        assertThat(first.get()).isSameAs(second.get());
        assertThat(snapshots).isEqualTo(2);
    }

    @Test
    void anOldSnapshotIsNotShared() {
        PoolSnapshot old = first.get();
        nanos += Duration.ofMillis(101).toNanos();

        assertThat(second.get()).isNotSameAs(old);
    }

    private PoolSnapshot snapshot() {
        PoolStats stats = new PoolStats(snapshots++, 0, 0, 1, 1, null, null, null, null, null);
        PoolSettings none = PoolSettings.none();
        return new PoolSnapshot("orders", PoolSnapshot.Origin.ADOPTED, none, none, List.of(), List.of(), stats);
    }
}
