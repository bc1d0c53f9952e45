package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.seconds;
import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.pools.PoolSnapshot;
import dev.pools.Setting;
import dev.pools.history.Work;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * What is usual for a pool: how long each name runs, and which share of the workers' time each name and tenant takes.
 *
 * <p>It learns from stretches in which the pool kept up, and forgets over about ten minutes of those. Trouble starts
 * some seconds before a pool counts as behind. So a stretch is calm only if the backlog did not grow, and is learnt only
 * once the next one has been calm too.
 *
 * <p>Keeping up is not enough, since more threads can ease an incident without ending it. So a run time well above the
 * usual one is not learnt until it has lasted half an hour, and after an overload the shares wait until the load is back
 * to its level.
 */
final class Baseline {

    private static final double MEMORY_SECONDS = 600;
    private static final double NEW_NORMAL_SECONDS = 1800;
    private static final int FEWEST_TASKS = 5;

    /** A backlog that has risen to a new level, and stays there, becomes calm in time. */
    private static final double HARMLESS_GROWTH_PER_TASK = 0.01;

    /** Sums in which the past weighs less and less. */
    private static final class Usual {
        float tasks;
        float runSeconds;
        float busySeconds;
        float slowFor;
    }

    private final double stretchSeconds;
    // Immutable maps, which take well under half the memory of a HashMap.
    private Map<String, Usual> names = Map.of();
    private Map<String, Float> tenantSeconds = Map.of();
    private @Nullable Work previousStretchStart;
    private @Nullable Work stretchStart;
    private double calmBacklog;
    private double calmSince;
    private double calmSeconds;
    private double busySeconds;
    private double sharesPausedFor;
    private String tenantKey = "";
    private double busySecondsUnderTenantKey;

    Baseline(Thresholds thresholds, double now) {
        this.stretchSeconds = Math.min(5, seconds(thresholds.window()) / 2);
        this.calmSince = now;
    }

    /** @param totals the latest that were kept, which may be a few ticks old */
    void advance(PoolSnapshot pool, Trend trend, Work totals) {
        String key = pool.settings().find(Setting.TENANT_KEY).orElse("");
        if (!key.equals(tenantKey)) {
            // Another key makes other tenants, of whose past nothing is known.
            tenantKey = key;
            tenantSeconds = Map.of();
            busySecondsUnderTenantKey = 0;
            previousStretchStart = stretchStart = null;
        }
        int backlog = Trend.backlog(pool);
        calmBacklog += HARMLESS_GROWTH_PER_TASK * trend.step().finished();
        if (trend.isOverloaded()) {
            previousStretchStart = stretchStart = null;
            calmSince = trend.now();
            sharesPausedFor = trend.overloadJustBegan() ? sharesPausedFor : MEMORY_SECONDS;
        } else if (stretchStart == null) {
            stretchStart = totals.seconds() >= calmSince ? totals : null;
            calmBacklog = backlog;
        } else if (totals.seconds() - stretchStart.seconds() >= stretchSeconds) {
            // Even a healthy pool often has a task or so waiting for each thread.
            boolean calm = backlog <= Math.max(calmBacklog, pool.stats().poolSize());
            if (calm && previousStretchStart != null) {
                learn(stretchStart.since(previousStretchStart));
            }
            previousStretchStart = calm ? stretchStart : null;
            stretchStart = totals;
            calmBacklog = calm ? backlog : calmBacklog;
        }
    }

    private void learn(Work stretch) {
        double busy = stretch.total().busySeconds();
        if (busy == 0) {
            return;
        }
        float kept = (float) Math.exp(-stretch.seconds() / MEMORY_SECONDS);
        names = stretch.byName().keySet().stream()
                .collect(toUnmodifiableMap(name -> name, name -> names.getOrDefault(name, new Usual())));
        boolean usualPace = true;
        for (Map.Entry<String, Usual> name : names.entrySet()) {
            usualPace &= learnRunTime(name.getValue(), stretch.named(name.getKey()), kept, stretch.seconds());
        }
        boolean usualLoad = busy * calmSeconds <= 1.5 * busySeconds * stretch.seconds();
        sharesPausedFor = usualLoad ? 0 : sharesPausedFor - stretch.seconds();
        if (usualPace && sharesPausedFor <= 0) {
            learnShares(stretch, kept);
            calmSeconds = calmSeconds * kept + stretch.seconds();
            busySeconds = busySeconds * kept + busy;
            busySecondsUnderTenantKey = busySecondsUnderTenantKey * kept + busy;
        }
    }

    /** Returns false if the name ran more slowly than usual. */
    private static boolean learnRunTime(Usual usual, Work.Group group, float kept, double seconds) {
        // Calls that fail are often quick, or run into a time-out.
        if (group.finished() == 0 || group.failed() > 0.25 * group.finished()) {
            return true;
        }
        double allowedRise = 1.4 + 4 / Math.sqrt(Math.min(usual.tasks, (double) group.finished()));
        if (usual.tasks >= FEWEST_TASKS && group.meanRunSeconds() > allowedRise * usual.runSeconds / usual.tasks) {
            usual.slowFor += (float) seconds;
            if (usual.slowFor < NEW_NORMAL_SECONDS) {
                return false;
            }
            usual.tasks = usual.runSeconds = 0;
        } else if (usual.slowFor > 0) {
            // The stretch in which it recovered still holds some slow tasks.
            usual.slowFor = 0;
            return false;
        }
        usual.slowFor = 0;
        usual.tasks = usual.tasks * kept + (float) group.finished();
        usual.runSeconds = usual.runSeconds * kept + (float) group.runSeconds();
        return true;
    }

    private void learnShares(Work stretch, float kept) {
        names.forEach((name, usual) -> usual.busySeconds =
                usual.busySeconds * kept + (float) stretch.named(name).busySeconds());
        tenantSeconds = stretch.byTenant().entrySet().stream()
                .collect(toUnmodifiableMap(
                        Map.Entry::getKey,
                        tenant -> tenantSeconds.getOrDefault(tenant.getKey(), 0f) * kept
                                + (float) tenant.getValue().busySeconds()));
    }

    /** Returns how many tasks it has learnt from, the older ones counting for less. */
    double tasks() {
        return names.values().stream().mapToDouble(usual -> usual.tasks).sum();
    }

    boolean isKnown() {
        return tasks() >= Trend.ENOUGH_TASKS && busySeconds > 0;
    }

    /** Returns the usual run time over all names; null if too few tasks were timed. */
    @Nullable
    Double runTime() {
        return isKnown()
                ? names.values().stream().mapToDouble(usual -> usual.runSeconds).sum() / tasks()
                : null;
    }

    @Nullable
    Double runTime(String name) {
        Usual usual = names.get(name);
        return usual == null || usual.tasks < FEWEST_TASKS ? null : (double) usual.runSeconds / usual.tasks;
    }

    /** Returns which part of the tasks usually has this name. */
    double partOfTasks(String name) {
        Usual usual = names.get(name);
        return usual == null ? 0 : usual.tasks / Math.max(1, tasks());
    }

    double shareOfName(String name) {
        Usual usual = names.get(name);
        return usual == null ? 0 : shareOf(usual.busySeconds, busySeconds);
    }

    boolean knowsTenants() {
        return isKnown() && busySecondsUnderTenantKey > 0;
    }

    double shareOfTenant(String tenant) {
        return shareOf(tenantSeconds.getOrDefault(tenant, 0f), busySecondsUnderTenantKey);
    }

    private static double shareOf(double seconds, double all) {
        return all == 0 ? 0 : Math.min(1, seconds / all);
    }
}
