package dev.pools.engine.stats;

import static java.util.Objects.requireNonNull;

import dev.pools.TaskGroupStats;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.IdentityHashMap;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ConcurrentHashMap;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/** A pool's counts: it knows the names, and adds up what the workers and the other threads have counted. */
public final class PoolCounters {

    /** A task that is on a worker at the time of a reading. */
    public record Running(NameCounters name, @Nullable String tenant, long nanos) {}

    /** The counts at one moment. */
    public record Totals(Counters all, List<TaskGroupStats> byName, List<TaskGroupStats> byTenant) {}

    private final Map<String, NameCounters> byName = new ConcurrentHashMap<>();
    private final List<NameCounters> names = new ArrayList<>();
    private final NameCounters others = add(TaskGroupStats.OTHERS);
    private final TenantCounters tenants = new TenantCounters();
    private final Set<WorkerCounters> workers = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private volatile boolean full;
    private Counters lastTotal = new Counters();

    /** Returns the counters of a name, or those of {@link #others()} if the pool has all the names that it can have. */
    public NameCounters named(String name) {
        NameCounters known = byName.get(name);
        return known != null ? known : full ? others : addIfAbsent(name);
    }

    private synchronized NameCounters addIfAbsent(String name) {
        NameCounters known = byName.get(name);
        return known != null ? known : full ? others : add(name);
    }

    private NameCounters add(String name) {
        NameCounters added = new NameCounters(name, names.size());
        names.add(added);
        byName.put(name, added);
        full = names.size() > TaskGroupStats.LIMIT;
        return added;
    }

    public NameCounters others() {
        return others;
    }

    public TenantCounters tenants() {
        return tenants;
    }

    public synchronized void register(WorkerCounters worker) {
        workers.add(worker);
    }

    /** Keeps what a worker has counted, once it has ended. */
    public synchronized void retire(WorkerCounters worker) {
        if (workers.remove(worker)) {
            for (int index = 0; index < names.size(); index++) {
                Counters own = worker.find(names.get(index));
                if (own != null) {
                    names.get(index).add(own);
                }
            }
        }
    }

    public synchronized Totals read(List<Running> running) {
        Map<String, List<Running>> runningByName = running.stream()
                .collect(Collectors.groupingBy(task -> task.name().name()));
        Counters all = new Counters();
        List<TaskGroupStats> stats = new ArrayList<>();
        for (NameCounters name : names) {
            Counters total = totalOf(name);
            all.add(total);
            if (name != others || !total.isEmpty() || runningByName.containsKey(name.name())) {
                stats.add(statsOf(name.name(), total, runningByName));
            }
        }
        all.keepAtLeast(lastTotal);
        lastTotal = all;
        return new Totals(all, List.copyOf(stats), byTenant(running));
    }

    private Counters totalOf(NameCounters name) {
        Counters total = new Counters();
        name.addTo(total);
        for (WorkerCounters worker : workers) {
            Counters own = worker.find(name);
            if (own != null) {
                total.add(own);
            }
        }
        total.keepAtLeast(name.lastRead);
        name.lastRead = total;
        return total;
    }

    private List<TaskGroupStats> byTenant(List<Running> running) {
        List<Running> owned =
                running.stream().filter(task -> task.tenant() != null).toList();
        Map<String, Counters> counts = tenants.read(
                owned.stream().map(task -> requireNonNull(task.tenant())).toList());
        Map<String, List<Running>> runningByTenant = owned.stream()
                .collect(Collectors.groupingBy(
                        task -> counts.containsKey(task.tenant()) ? task.tenant() : TaskGroupStats.OTHERS));
        return counts.entrySet().stream()
                .map(tenant -> statsOf(tenant.getKey(), tenant.getValue(), runningByTenant))
                .toList();
    }

    private static TaskGroupStats statsOf(String name, Counters counters, Map<String, List<Running>> running) {
        List<Running> own = running.getOrDefault(name, List.of());
        Duration time = Duration.ZERO;
        for (Running task : own) {
            time = time.plusNanos(task.nanos());
        }
        return new TaskGroupStats(name, own.size(), time, counters.outcomes(), counters.waitTime(), counters.runTime());
    }
}
