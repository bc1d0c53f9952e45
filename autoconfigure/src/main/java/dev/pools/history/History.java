package dev.pools.history;

import dev.pools.PoolSnapshot;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import org.jspecify.annotations.Nullable;

/** The {@link Series} of every pool. It has to hear of a tick before the listeners that read it. */
public final class History implements TickListener {

    private final Map<String, Series> series = new ConcurrentHashMap<>();
    private final Clock clock;
    private final Instant startedAt;
    private final double workSeconds;

    /** @param recent for how long totals by name and tenant are kept */
    public History(Clock clock, Duration recent) {
        this.clock = clock;
        this.startedAt = now();
        this.workSeconds = recent.toMillis() / 1e3;
    }

    /** Returns when the application started. Nothing is known of the time before. */
    public Instant startedAt() {
        return startedAt;
    }

    /** Returns a pool's series; null before its first tick. */
    public @Nullable Series of(String pool) {
        return series.get(pool);
    }

    @Override
    public void onTick(long nanos, List<PoolSnapshot> pools) {
        double seconds = nanos / 1e9;
        Instant time = now();
        for (PoolSnapshot pool : pools) {
            series.computeIfAbsent(pool.name(), _ -> new Series(seconds, time, workSeconds))
                    .add(seconds, time, pool.stats());
        }
    }

    private Instant now() {
        return clock.instant().truncatedTo(ChronoUnit.MILLIS);
    }
}
