package dev.pools.diagnosis;

import dev.pools.PoolSnapshot;
import dev.pools.history.Series;
import java.util.List;

/** What is remembered of one pool from tick to tick. It holds no snapshot, which can be large. */
record Observations(
        Series series,
        Trend trend,
        Baseline baseline,
        ResizeEffect resize,
        DeadlockDetector deadlocks,
        Thresholds thresholds,
        WorkerReadings readings) {

    static Observations of(PoolSnapshot first, Series series, Thresholds thresholds, WorkerReadings readings) {
        Trend trend = new Trend(series, first, thresholds);
        return new Observations(
                series,
                trend,
                new Baseline(thresholds, trend.now()),
                new ResizeEffect(series),
                new DeadlockDetector(readings),
                thresholds,
                readings);
    }

    void advance(PoolSnapshot pool, List<PoolSnapshot> all) {
        trend.advance(pool);
        baseline.advance(pool, trend, series.latestWork());
        resize.advance(pool, trend);
        deadlocks.advance(pool, trend, all);
    }
}
