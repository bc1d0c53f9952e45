package dev.pools.engine;

import dev.pools.PoolStats;
import dev.pools.QueuedTasks;
import dev.pools.TaskStats;
import dev.pools.WorkerSnapshot;
import dev.pools.engine.stats.PoolCounters;
import dev.pools.engine.task.Job;
import dev.pools.engine.waiting.IdleWorkers;
import java.time.Duration;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Puts a pool's counts together. Reading resets nothing, and only {@link #queued} takes a pass over the queue. */
final class StatsReader {

    private static final int LONG_QUEUE = 10_000;

    /** Several polls of the page. */
    private static final long LEAST_REUSE_NANOS = Duration.ofSeconds(3).toNanos();

    private static final int REUSE_PER_PASS = 500;

    private record Counted(QueuedTasks tasks, int size, long validUntil) {}

    private volatile @Nullable Counted lastCounted;

    private final PoolState state;
    private final WorkerSet set;
    private final IdleWorkers<Job> idle;
    private final Backlog backlog;
    private final Outcomes outcomes;

    StatsReader(PoolState state, WorkerSet set, IdleWorkers<Job> idle, Backlog backlog, Outcomes outcomes) {
        this.state = state;
        this.set = set;
        this.idle = idle;
        this.backlog = backlog;
        this.outcomes = outcomes;
    }

    PoolStats stats() {
        long now = System.nanoTime();
        List<Worker> workers = set.list();
        List<PoolCounters.Running> running = new ArrayList<>();
        long oldestWaiting = backlog.oldestWaitNanos(now);
        long oldestRunning = 0;
        int active = 0;
        for (Worker worker : workers) {
            Job handed = worker.handed();
            Worker.Running task = worker.running();
            active += handed != null || task != null ? 1 : 0;
            if (task != null) {
                long age = Math.max(0, now - task.startedAt());
                oldestRunning = Math.max(oldestRunning, age);
                running.add(new PoolCounters.Running(
                        task.job().name, task.job().options.tenant(), age));
            } else if (handed != null) {
                // It has left the queue, and waits for its thread to start or to wake.
                oldestWaiting = Math.max(oldestWaiting, now - handed.queuedAt);
            }
        }
        PoolCounters.Totals totals = outcomes.counters.read(running);
        TaskStats tasks = new TaskStats(
                totals.all().outcomes(),
                totals.all().waitTime(),
                totals.all().runTime(),
                backlog.backlogCount(),
                Duration.ofNanos(oldestWaiting),
                Duration.ofNanos(oldestRunning),
                backlog.recentPeak(now),
                idle.activePeak(now),
                totals.byName(),
                totals.byTenant(),
                outcomes.failures.recent());
        EffectiveSettings settings = state.settings;
        long completed = tasks.runTime().count();
        int queued = backlog.size();
        return new PoolStats(
                workers.size(),
                active,
                queued,
                settings.core(),
                settings.max(),
                Math.max(0, settings.capacity() - queued),
                set.largest(),
                completed + active + queued,
                completed,
                tasks);
    }

    int activeCount() {
        return (int) set.list().stream().filter(Worker::isActive).count();
    }

    List<WorkerSnapshot> workers() {
        long now = System.nanoTime();
        List<WorkerSnapshot> snapshots = new ArrayList<>();
        for (Worker worker : set.list()) {
            Thread thread = worker.thread();
            Worker.Running task = worker.running();
            if (thread != null && task != null) {
                Duration age = Duration.ofNanos(Math.max(0, now - task.startedAt()));
                snapshots.add(new WorkerSnapshot(
                        thread, age, task.job().name.name(), task.job().options.tenant()));
            } else if (thread != null && thread.isAlive()) {
                snapshots.add(new WorkerSnapshot(thread, null, null, null));
            }
        }
        return List.copyOf(snapshots);
    }

    QueuedTasks queued() {
        return queued(System.nanoTime());
    }

    /** The pass holds up the workers, so the counts of a long queue are reused for as long as it stays about as long. */
    QueuedTasks queued(long now) {
        int size = backlog.size();
        Counted last = lastCounted;
        if (last != null && now - last.validUntil() < 0 && size > last.size() / 2 && size / 2 < last.size()) {
            return last.tasks();
        }
        long start = System.nanoTime();
        QueuedTasks tasks = countQueued();
        long validFor = Math.max(LEAST_REUSE_NANOS, REUSE_PER_PASS * (System.nanoTime() - start));
        lastCounted = size > LONG_QUEUE ? new Counted(tasks, size, now + validFor) : null;
        return tasks;
    }

    private QueuedTasks countQueued() {
        Map<String, int[]> byName = new HashMap<>();
        Map<String, int[]> byTenant = new HashMap<>();
        backlog.search.forEach(job -> {
            counterOf(byName, job.name.name())[0]++;
            String tenant = job.options.tenant();
            if (tenant != null) {
                int[] count = byTenant.get(tenant);
                if (count == null) {
                    count = counterOf(byTenant, outcomes.counters.tenants().shownAs(tenant));
                }
                count[0]++;
            }
        });
        return new QueuedTasks(counts(byName), counts(byTenant));
    }

    private static int[] counterOf(Map<String, int[]> counters, String key) {
        int[] known = counters.get(key);
        return known != null ? known : counters.computeIfAbsent(key, _ -> new int[1]);
    }

    private static Map<String, Integer> counts(Map<String, int[]> counters) {
        Map<String, Integer> counts = new HashMap<>();
        counters.forEach((key, count) -> counts.put(key, count[0]));
        return Map.copyOf(counts);
    }
}
