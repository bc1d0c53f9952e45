package dev.pools.engine;

import dev.pools.Outcome;
import dev.pools.PoolStats;
import dev.pools.TaskStats;
import dev.pools.WorkerSnapshot;
import java.time.Duration;
import java.util.Collections;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;

/** Puts a pool's counts together. */
final class Readings {

    private Readings() {}

    static PoolStats stats(StandardPool pool) {
        Store store = pool.backlog.store;
        TaskStats tasks = tasks(pool.crew, System.nanoTime());
        long completed = tasks.runTime().count();
        int active = pool.getActiveCount();
        int queued = store.size();
        return new PoolStats(
                pool.getPoolSize(),
                active,
                queued,
                pool.getCorePoolSize(),
                pool.getMaximumPoolSize(),
                Math.max(0, store.capacity - queued),
                pool.getLargestPoolSize(),
                completed + active + queued,
                completed,
                tasks);
    }

    private static TaskStats tasks(Crew crew, long now) {
        Backlog backlog = crew.backlog;
        Tally total = crew.total();
        Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(outcome, total.total(outcome) + backlog.ledger.total(outcome));
        }
        long oldestRunning = 0;
        for (Worker worker : crew.workers()) {
            oldestRunning = Math.max(oldestRunning, worker.runningFor(now));
        }
        return new TaskStats(
                Collections.unmodifiableMap(outcomes),
                total.waitTime(),
                total.runTime(),
                backlog.store.readyCount(),
                Duration.ofNanos(backlog.oldestWaitNanos(now)),
                Duration.ofNanos(oldestRunning),
                backlog.store.peak.recent(now, backlog.store::size),
                backlog.idle.activePeak(now),
                List.of(),
                List.of(),
                List.of());
    }

    static List<WorkerSnapshot> workers(Crew crew) {
        long now = System.nanoTime();
        return crew.workers().stream()
                .map(worker -> {
                    long age = worker.runningFor(now);
                    return new WorkerSnapshot(worker.thread, age < 0 ? null : Duration.ofNanos(age), null, null);
                })
                .toList();
    }
}
