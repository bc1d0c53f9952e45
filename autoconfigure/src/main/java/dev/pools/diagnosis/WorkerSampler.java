package dev.pools.diagnosis;

import com.sun.management.OperatingSystemMXBean;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.TaskStats;
import dev.pools.WorkerSnapshot;
import dev.pools.history.TickListener;
import java.lang.management.ManagementFactory;
import java.util.HashMap;
import java.util.Iterator;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.function.DoubleSupplier;
import java.util.function.Function;

/** Measures how busy workers spend their time and how full the processors are, which size advice allows for. */
public final class WorkerSampler implements TickListener {
    /** Pools that have work take turns, so the cost does not grow with their number or size. */
    private static final int THREADS_VISITED_PER_TICK = 200;

    private static final double FULL_CPU_LOAD = 0.9;

    private final Function<String, List<WorkerSnapshot>> workersOf;
    private final DoubleSupplier cpuLoad;
    private final Map<String, WorkerTime> times = new HashMap<>();
    private final Map<String, WorkerTime> awaitingVisit = new LinkedHashMap<>();
    private int allowance;
    private double recentCpuLoad;

    public WorkerSampler(PoolRegistry registry) {
        // In a container this is the use of its quota.
        this(registry::workers, ManagementFactory.getPlatformMXBean(OperatingSystemMXBean.class)::getCpuLoad);
    }

    WorkerSampler(Function<String, List<WorkerSnapshot>> workersOf, DoubleSupplier cpuLoad) {
        this.workersOf = workersOf;
        this.cpuLoad = cpuLoad;
    }

    synchronized SizeAdvice advise(Trend trend) {
        boolean full = recentCpuLoad >= FULL_CPU_LOAD;
        WorkerTime time = times.get(trend.pool().name());
        return SizeAdvice.of(trend, time == null ? null : time.split(full), full);
    }

    @Override
    public synchronized void onTick(long nanos, List<PoolSnapshot> pools) {
        for (PoolSnapshot pool : pools) {
            TaskStats tasks = pool.stats().tasks();
            if (tasks != null) {
                WorkerTime time = times.computeIfAbsent(pool.name(), name -> new WorkerTime());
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
            List<WorkerSnapshot> workers = workersOf.apply(turn.getKey());
            turn.getValue().visit(workers);
            turns.remove();
            allowance -= 1 + workers.size();
        }
    }
}
