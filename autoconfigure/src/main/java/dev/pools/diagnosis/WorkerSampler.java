package dev.pools.diagnosis;

import dev.pools.AwaitedTask;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.QueuedTasks;
import dev.pools.TaskStats;
import dev.pools.WorkerSnapshot;
import dev.pools.history.TickListener;
import dev.pools.history.WorkerStack;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** Reads real workers. Each tick, it measures how busy ones spend their time and how full the processors are. */
public final class WorkerSampler implements TickListener, WorkerReadings {
    /** Pools that have work take turns, so the cost does not grow with their number or size. */
    private static final int THREADS_VISITED_PER_TICK = 200;

    private static final double FULL_CPU_LOAD = 0.9;

    private final PoolRegistry registry;
    private final Function<String, @Nullable String> shutDownBy;
    private final DoubleSupplier cpuLoad;
    private final Map<String, WorkerTime> times = new HashMap<>();
    private final Map<String, WorkerTime> awaitingVisit = new LinkedHashMap<>();
    private int allowance;
    private double recentCpuLoad;

    public WorkerSampler(PoolRegistry registry, Function<String, @Nullable String> shutDownBy) {
        this(registry, shutDownBy, new ProcessCpuLoad());
    }

    WorkerSampler(PoolRegistry registry, Function<String, @Nullable String> shutDownBy, DoubleSupplier cpuLoad) {
        this.shutDownBy = shutDownBy;
        this.registry = registry;
        this.cpuLoad = cpuLoad;
    }

    @Override
    public int processors() {
        return Runtime.getRuntime().availableProcessors();
    }

    @Override
    public synchronized boolean processorsFull() {
        return recentCpuLoad >= FULL_CPU_LOAD;
    }

    @Override
    public synchronized @Nullable TimeSplit timeSplit(String pool) {
        WorkerTime time = times.get(pool);
        return time == null ? null : time.split(processorsFull());
    }

    @Override
    public @Nullable String shutDownBy(String pool) {
        return shutDownBy.apply(pool);
    }

    @Override
    public List<WorkerSnapshot> workers(String pool) {
        return registry.workers(pool);
    }

    @Override
    public List<WorkerStack> stacks(List<WorkerSnapshot> workers) {
        return WorkerStack.of(workers);
    }

    @Override
    public QueuedTasks queuedTasks(String pool) {
        return registry.queuedTasks(pool);
    }

    @Override
    public List<AwaitedTask> awaitedTasks(String pool) {
        return registry.awaitedTasks(pool);
    }

    @Override
    public synchronized void onTick(long nanos, List<PoolSnapshot> pools) {
        for (PoolSnapshot pool : pools) {
            TaskStats tasks = pool.stats().tasks();
            if (tasks != null) {
                WorkerTime time =
                        times.computeIfAbsent(pool.name(), _ -> new WorkerTime(ManagementFactory.getThreadMXBean()));
                if (time.advance(tasks.runTime().totalSeconds()) || pool.stats().activeCount() > 0) {
                    awaitingVisit.put(pool.name(), time);
                }
            }
        }
        if (!awaitingVisit.isEmpty()) {
            double load = cpuLoad.getAsDouble();
            // Negative where the platform cannot say.
            recentCpuLoad = load >= 0 ? (recentCpuLoad + 2 * load) / 3 : recentCpuLoad;
            visitWorkers();
        }
    }

    private void visitWorkers() {
        allowance = Math.min(0, allowance) + THREADS_VISITED_PER_TICK;
        Iterator<Map.Entry<String, WorkerTime>> turns = awaitingVisit.entrySet().iterator();
        while (turns.hasNext() && allowance > 0) {
            Map.Entry<String, WorkerTime> turn = turns.next();
            List<WorkerSnapshot> workers = workers(turn.getKey());
            turn.getValue().visit(workers);
            turns.remove();
            allowance -= 1 + workers.size();
        }
    }
}
