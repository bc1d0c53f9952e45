package dev.pools.engine;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.QueuedTasks;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

class StatsReaderTest {

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void aLongQueueIsNotCountedAtEveryPollButAtOnceWhenItHasGone() {
        StandardPool pool = rig.pool("core-size=1 max-size=1 queue-capacity=20000");
        rig.occupy(pool, 1);
        for (int i = 0; i < 12_000; i++) {
            pool.named("report").forTenant("ann").execute(() -> {});
        }
        StatsReader reader = rig.engineOf(pool).parts.reader;

        QueuedTasks first = reader.queued(0);

        assertThat(first.byName()).containsEntry("report", 12_000);
        assertThat(first.byTenant()).containsEntry("ann", 12_000);
        assertThat(reader.queued(SECONDS.toNanos(2))).isSameAs(first);
        long muchLater = Long.MAX_VALUE / 2;
        assertThat(reader.queued(muchLater)).isNotSameAs(first).isEqualTo(first);
        pool.getQueue().clear();
        assertThat(reader.queued(muchLater).byName()).isEmpty();
    }
}
