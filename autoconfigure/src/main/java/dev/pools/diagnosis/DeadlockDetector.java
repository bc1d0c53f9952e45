package dev.pools.diagnosis;

import static java.util.stream.Collectors.toCollection;

import dev.pools.AwaitedTask;
import dev.pools.PoolSnapshot;
import dev.pools.TaskStats;
import dev.pools.WorkerSnapshot;
import java.time.Duration;
import java.util.ArrayDeque;
import java.util.Deque;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Finds out whether a pool's queue holds tasks that its workers wait for, directly or by way of other pools. */
final class DeadlockDetector {

    /** A look can take a pass over every queue, so a pool that stays blocked gets one only this often. */
    private static final double LOOK_SECONDS = 3;

    private static final Duration BLOCKED_AFTER = Duration.ofMillis(900);

    /**
     * Workers that wait for tasks which none of them is free to run.
     *
     * @param waiting the names of the tasks that hold this pool's workers
     * @param awaited the names of the tasks in its queue that are waited for
     * @param pools every pool whose workers are part of it
     * @param queuedWaiting how many more tasks with the names in {@code waiting} are queued
     */
    record Deadlock(List<String> waiting, SortedSet<String> awaited, SortedSet<String> pools, int queuedWaiting) {}

    private final WorkerReadings readings;
    private @Nullable Deadlock seen;
    private double firstSeenAt;
    private int firstQueuedWaiting;
    private double waitingPerSecond;
    private boolean confirmed;
    private double nextLook = Double.NEGATIVE_INFINITY;

    DeadlockDetector(WorkerReadings readings) {
        this.readings = readings;
    }

    void advance(PoolSnapshot pool, Trend trend, List<PoolSnapshot> all) {
        if (trend.blockedFor() == 0 || !isBlocked(pool)) {
            seen = null;
            confirmed = false;
            nextLook = Double.NEGATIVE_INFINITY;
        } else if (trend.now() >= nextLook || trend.threadCountUnchangedFor() == 0) {
            Deadlock found = look(pool.name(), all);
            // Workers are not read at one instant, so a single look can join waits that never stood together.
            confirmed = found != null && seen != null;
            if (found != null) {
                noteGrowth(found, trend.now());
            }
            seen = found;
            boolean settled = confirmed || (found == null && trend.blockedFor() > LOOK_SECONDS);
            nextLook = trend.now() + (settled ? LOOK_SECONDS - 0.5 : 0);
        }
    }

    private void noteGrowth(Deadlock found, double now) {
        if (seen == null) {
            firstSeenAt = now;
            firstQueuedWaiting = found.queuedWaiting;
        } else {
            waitingPerSecond = Math.max(0, found.queuedWaiting - firstQueuedWaiting) / (now - firstSeenAt);
        }
    }

    /** Returns how fast more tasks of the waiting kind join the queue of a deadlocked pool. */
    double waitingPerSecond() {
        return waitingPerSecond;
    }

    @Nullable
    Deadlock deadlock() {
        return confirmed ? seen : null;
    }

    /** Returns whether a task has waited for a thread for so long that none is about to start for it. */
    private static boolean isBlocked(PoolSnapshot pool) {
        TaskStats tasks = pool.stats().tasks();
        return tasks != null && tasks.readyCount() > 0 && tasks.oldestWaiting().compareTo(BLOCKED_AFTER) >= 0;
    }

    private @Nullable Deadlock look(String pool, List<PoolSnapshot> all) {
        Map<String, List<AwaitedTask>> waits = new HashMap<>();
        collectWaits(pool, waits);
        if (waits.getOrDefault(pool, List.of()).isEmpty()) {
            return null;
        }
        Map<String, List<WorkerSnapshot>> busy = new HashMap<>();
        all.stream()
                .filter(each -> waits.containsKey(each.name()) && isBlocked(each))
                .forEach(each -> busy.put(
                        each.name(),
                        readings.workers(each.name()).stream()
                                .filter(worker -> worker.runningFor() != null)
                                .toList()));
        Set<Thread> stuck =
                stuckWorkers(waits.values().stream().flatMap(List::stream).toList(), busy);

        SortedSet<String> awaited = new TreeSet<>();
        SortedSet<String> pools = new TreeSet<>();
        waits.forEach((name, tasks) -> tasks.stream()
                .filter(task -> stuck.contains(task.waiter()))
                .forEach(task -> {
                    pools.add(name);
                    if (task.runner() == null && task.pool().equals(pool)) {
                        awaited.add(task.taskName());
                    }
                }));
        if (awaited.isEmpty() || !frozenPools(busy, stuck).contains(pool)) {
            return null;
        }
        List<String> waiting = busy.getOrDefault(pool, List.of()).stream()
                .flatMap(worker -> Stream.ofNullable(worker.taskName()))
                .distinct()
                .toList();
        Map<String, Integer> queued = readings.queuedTasks(pool).byName();
        int queuedWaiting =
                waiting.stream().mapToInt(name -> queued.getOrDefault(name, 0)).sum();
        return new Deadlock(waiting, awaited, pools, queuedWaiting);
    }

    private void collectWaits(String first, Map<String, List<AwaitedTask>> waits) {
        Deque<String> pending = new ArrayDeque<>(List.of(first));
        while (!pending.isEmpty()) {
            String pool = pending.remove();
            if (!waits.containsKey(pool)) {
                List<AwaitedTask> tasks = readings.awaitedTasks(pool);
                waits.put(pool, tasks);
                tasks.forEach(task -> pending.add(task.pool()));
            }
        }
    }

    /** Starts from every worker that waits, and strikes out those whose task can still end until none is left. */
    private static Set<Thread> stuckWorkers(List<AwaitedTask> waits, Map<String, List<WorkerSnapshot>> busy) {
        Set<Thread> stuck = waits.stream().map(AwaitedTask::waiter).collect(toCollection(HashSet::new));
        for (boolean struck = true; struck; ) {
            struck = false;
            Set<String> frozen = frozenPools(busy, stuck);
            for (AwaitedTask task : waits) {
                if (task.runner() == null ? !frozen.contains(task.pool()) : !stuck.contains(task.runner())) {
                    struck |= stuck.remove(task.waiter());
                }
            }
        }
        return stuck;
    }

    private static Set<String> frozenPools(Map<String, List<WorkerSnapshot>> busy, Set<Thread> stuck) {
        Set<String> frozen = new HashSet<>();
        busy.forEach((pool, workers) -> {
            if (!workers.isEmpty() && workers.stream().allMatch(worker -> stuck.contains(worker.thread()))) {
                frozen.add(pool);
            }
        });
        return frozen;
    }
}
