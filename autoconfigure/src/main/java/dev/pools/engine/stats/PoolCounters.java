package dev.pools.engine.stats;

import static java.util.Objects.requireNonNull;

import dev.pools.TaskGroupStats;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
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

    /** A group's figures without its running tasks, which hold for as long as its counters have this checksum. */
    private record LastRead(long checksum, TaskGroupStats idle) {

        TaskGroupStats with(Map<String, List<Running>> running) {
            List<Running> own = running.get(idle.name());
            if (own == null) {
                return idle;
            }
            Duration time = Duration.ZERO;
            for (Running task : own) {
                time = time.plusNanos(task.nanos());
            }
            return new TaskGroupStats(idle.name(), own.size(), time, idle.outcomes(), idle.waitTime(), idle.runTime());
        }
    }

    private final Map<String, NameCounters> byName = new ConcurrentHashMap<>();
    private final List<NameCounters> names = new ArrayList<>();
    private final NameCounters others = add(TaskGroupStats.OTHERS);
    private final TenantCounters tenants = new TenantCounters();
    private final Set<WorkerCounters> workers = Collections.newSetFromMap(new IdentityHashMap<>(4));
    private volatile boolean full;
    private final Counters all = new Counters();
    private final Map<String, LastRead> lastByName = new HashMap<>();
    private final Map<String, LastRead> lastByTenant = new HashMap<>();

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

    /** Most names and tenants have not changed since the reading before, and keep the figures that it made. */
    public synchronized Totals read(List<Running> running) {
        Map<String, List<Running>> runningByName = running.stream()
                .collect(Collectors.groupingBy(task -> task.name().name()));
        List<TaskGroupStats> stats = new ArrayList<>(names.size());
        for (NameCounters name : names) {
            long checksum = checksumOf(name);
            LastRead last = lastByName.get(name.name());
            if (last == null || last.checksum() != checksum) {
                last = new LastRead(checksum, statsOf(name.name(), updateTotals(name)));
                lastByName.put(name.name(), last);
            }
            if (name != others || checksum != 0 || runningByName.containsKey(name.name())) {
                stats.add(last.with(runningByName));
            }
        }
        return new Totals(all.copy(), List.copyOf(stats), byTenant(running));
    }

    private long checksumOf(NameCounters name) {
        long checksum = name.shared.checksum();
        for (WorkerCounters worker : workers) {
            Counters own = worker.find(name);
            checksum += own == null ? 0 : own.checksum();
        }
        // What is read next must be no older than the checksum, or a change could go unseen.
        VarHandle.acquireFence();
        return checksum;
    }

    /** Brings the name's total and the pool's up to date, and returns the name's. */
    private Counters updateTotals(NameCounters name) {
        Counters total = new Counters();
        name.addTo(total);
        for (WorkerCounters worker : workers) {
            Counters own = worker.find(name);
            if (own != null) {
                total.add(own);
            }
        }
        total.keepAtLeast(name.lastRead);
        all.addGrowth(name.lastRead, total);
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
        List<TaskGroupStats> stats = new ArrayList<>(counts.size());
        counts.forEach((tenant, counters) -> {
            long checksum = counters.checksum();
            LastRead last = lastByTenant.get(tenant);
            if (last == null || last.checksum() != checksum) {
                last = new LastRead(checksum, statsOf(tenant, counters));
                lastByTenant.put(tenant, last);
            }
            stats.add(last.with(runningByTenant));
        });
        if (lastByTenant.size() > counts.size()) {
            lastByTenant.keySet().retainAll(counts.keySet());
        }
        return List.copyOf(stats);
    }

    private static TaskGroupStats statsOf(String name, Counters counters) {
        return new TaskGroupStats(name, 0, Duration.ZERO, counters.outcomes(), counters.waitTime(), counters.runTime());
    }
}
