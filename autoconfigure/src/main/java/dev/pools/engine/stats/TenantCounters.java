package dev.pools.engine.stats;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.Outcome;
import dev.pools.TaskGroupStats;
import java.util.Collection;
import java.util.Collections;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * Counts by tenant, in a table of a fixed size. Once it is full, newcomers count as one. Each time that those have used
 * some more of the workers' time, the one at hand replaces the tenant that has lately used the least; so a heavy tenant
 * gets an entry however many light ones came first.
 */
public final class TenantCounters {

    private static final long NANOS_PER_REPLACEMENT = MILLISECONDS.toNanos(20);

    /** What a task that did not run weighs, so that a tenant whose tasks are all refused shows too. */
    private static final long LEAST_WEIGHT_NANOS = 20_000;

    private static final class Tenant {
        final Counters counters = new Counters();

        /** The time that it has used, with older use counting for less. */
        long weight;
    }

    private final Map<String, Tenant> tenants = new HashMap<>();
    private @Nullable Tenant others;
    private int replacements;

    /** Records a task that has ended. A negative run time says that it did not run, and a null outcome is left out. */
    public synchronized void record(String tenant, long waitNanos, long runNanos, @Nullable Outcome outcome) {
        Tenant entry = entryFor(tenant);
        entry.weight += Math.max(runNanos, LEAST_WEIGHT_NANOS);
        if (runNanos >= 0) {
            entry.counters.recordWait(waitNanos);
            entry.counters.recordRun(runNanos);
        }
        if (outcome != null) {
            entry.counters.count(outcome);
        }
    }

    private Tenant entryFor(String tenant) {
        Tenant entry = tenants.get(tenant);
        if (entry != null) {
            return entry;
        }
        if (tenants.size() >= TaskGroupStats.LIMIT) {
            if (others == null) {
                others = new Tenant();
            }
            if (others.weight < NANOS_PER_REPLACEMENT) {
                return others;
            }
            others.weight = 0;
            others.counters.add(removeLightest().counters);
        }
        entry = new Tenant();
        entry.weight = others == null ? 0 : NANOS_PER_REPLACEMENT;
        tenants.put(tenant, entry);
        return entry;
    }

    private Tenant removeLightest() {
        if (++replacements % TaskGroupStats.LIMIT == 0) {
            tenants.values().forEach(tenant -> tenant.weight /= 2);
        }
        Map.Entry<String, Tenant> lightest =
                Collections.min(tenants.entrySet(), Comparator.comparingLong(entry -> entry.getValue().weight));
        Tenant removed = lightest.getValue();
        tenants.remove(lightest.getKey());
        return removed;
    }

    /** Returns the name under which a tenant's tasks are shown. */
    public synchronized String shownAs(String tenant) {
        return tenants.size() < TaskGroupStats.LIMIT || tenants.containsKey(tenant) ? tenant : TaskGroupStats.OTHERS;
    }

    /** Returns a copy of the counts. A tenant that is running its first task gets an entry if there is room. */
    synchronized Map<String, Counters> read(Collection<String> running) {
        running.forEach(this::entryFor);
        Map<String, Counters> copies = new HashMap<>();
        tenants.forEach((name, tenant) -> copies.put(name, tenant.counters.copy()));
        if (others != null) {
            copies.put(TaskGroupStats.OTHERS, others.counters.copy());
        }
        return copies;
    }
}
