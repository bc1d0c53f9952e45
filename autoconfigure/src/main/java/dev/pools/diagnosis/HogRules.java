package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.figure;
import static dev.pools.diagnosis.Figures.percent;
import static dev.pools.diagnosis.Figures.quote;
import static java.util.Comparator.comparingInt;

import dev.pools.Finding.Cause;
import dev.pools.PoolStats;
import dev.pools.QueuedTasks;
import dev.pools.Setting;
import dev.pools.TaskGroupStats;
import dev.pools.diagnosis.Cures.Cure;
import dev.pools.history.Counts;
import dev.pools.history.Work;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** One tenant or task name takes far more of the workers' time than it used to, at the cost of the others. */
final class HogRules {

    /** By how much the ratio of its time to the others' must have grown. */
    private static final double GROWTH = 2.5;

    /** Where the others never had more than this share, the pool is simply this group's. */
    private static final double LEAST_FOR_OTHERS = 0.05;

    private HogRules() {}

    /** Under {@code fair} or {@code max-share} a flood gets only what is left over, so it shows in what it asks for. */
    static Optional<Verdict> contained(Evidence evidence) {
        if (!Cures.isolates(evidence.pool)
                || evidence.backlog() == 0
                || evidence.slowdown().isToBlame(evidence)) {
            return Optional.empty();
        }
        QueuedTasks queued = evidence.readings.queuedTasks(evidence.pool.name());
        String tenant = holderOfMost(queued.byTenant(), evidence.backlog());
        if (tenant != null) {
            Work.Group group = evidence.work().byTenant().getOrDefault(tenant, Work.Group.NONE);
            int waiting = queued.byTenant().getOrDefault(tenant, 0);
            return flood(evidence, "Tenant " + quote(tenant), group, usualShareOfTenant(evidence, tenant), waiting)
                    .map(verdict -> verdict.byTenant(tenant));
        }
        String name = holderOfMost(queued.byName(), evidence.backlog());
        if (name == null || !evidence.baseline.isKnown() || !evidence.isGroupedByName(name)) {
            return Optional.empty();
        }
        int waiting = queued.byName().getOrDefault(name, 0);
        return flood(evidence, quote(name), evidence.named(name), evidence.baseline.shareOfName(name), waiting)
                .map(verdict -> verdict.byTask(name));
    }

    private static @Nullable String holderOfMost(Map<String, Integer> queued, int backlog) {
        return queued.entrySet().stream()
                .filter(group ->
                        group.getValue() > backlog / 2 && !group.getKey().equals(TaskGroupStats.OTHERS))
                .max(Map.Entry.comparingByValue())
                .map(Map.Entry::getKey)
                .orElse(null);
    }

    private static Optional<Verdict> flood(Evidence evidence, String who, Work.Group group, double usual, int waiting) {
        Counts load = evidence.load();
        double partOfQueue = Math.min(1, (double) waiting / evidence.backlog());
        double unservedPerSecond = partOfQueue * Math.max(0, load.arrivalsPerSecond() - load.finishedPerSecond());
        double unserved = unservedPerSecond * evidence.work().seconds() * group.meanRunSeconds();
        double askedFor =
                (group.busySeconds() + unserved) / (evidence.work().total().busySeconds() + unserved);
        if (!crowdsOthersOut(evidence, askedFor, usual)) {
            return Optional.empty();
        }
        return Optional.of(Verdict.of(
                        Cause.HOG,
                        who + " floods the pool, but is contained: its own tasks wait, and are " + percent(partOfQueue)
                                + " of the backlog. Slow it down at its source, or add threads if it should get more.")
                .curedBy(Cures.isolate(evidence.pool, evidence.runsLong(group))));
    }

    /** With no past to go by, tenants are taken to be equals. */
    private static double usualShareOfTenant(Evidence evidence, String tenant) {
        return evidence.baseline.knowsTenants()
                ? evidence.baseline.shareOfTenant(tenant)
                : 1.0 / evidence.work().byTenant().size();
    }

    static Optional<Verdict> tenant(Evidence evidence) {
        Map<String, Work.Group> tenants = evidence.work().byTenant();
        return Evidence.top(tenants, Work.Group::busySeconds).flatMap(tenant -> {
            Work.Group group = tenants.getOrDefault(tenant, Work.Group.NONE);
            double usual = usualShareOfTenant(evidence, tenant);
            if (!crowdsOthersOut(evidence, evidence.shareOf(group), usual)) {
                return Optional.empty();
            }
            return Optional.of(
                    hog(evidence, "Tenant " + quote(tenant), group, evidence.baseline.knowsTenants() ? usual : null)
                            .byTenant(tenant)
                            .curedBy(Cures.isolate(evidence.pool, evidence.runsLong(group))));
        });
    }

    static Optional<Verdict> name(Evidence evidence) {
        String name = evidence.dominantName();
        if (name == null || !evidence.baseline.isKnown()) {
            return Optional.empty();
        }
        Work.Group group = evidence.named(name);
        double usual = evidence.baseline.shareOfName(name);
        if (!crowdsOthersOut(evidence, evidence.shareOf(group), usual)
                || evidence.slowdown().isToBlame(evidence)) {
            return Optional.empty();
        }
        return Optional.of(hog(evidence, quote(name), group, usual).byTask(name).curedBy(isolate(evidence, name)));
    }

    /** Returns how to keep a name from holding up other work. */
    static Cure isolate(Evidence evidence, String name) {
        return evidence.isGroupedByName(name)
                ? Cures.isolate(evidence.pool, evidence.runsLong(evidence.named(name)))
                : Cure.none("Give it a pool of its own: fair and max-share tell its tasks apart by tenant.");
    }

    static boolean hasNeighbours(double usualShare) {
        return usualShare <= 1 - LEAST_FOR_OTHERS;
    }

    private static boolean crowdsOthersOut(Evidence evidence, double share, double usual) {
        // Doubled, because the tasks' lengths vary as well as their number.
        double variance = 2 * usual * (1 - usual) / independentTasks(evidence);
        return share >= 0.5
                && hasNeighbours(usual)
                && share * (1 - usual) >= GROWTH * usual * (1 - share)
                && share - usual >= 3 * Math.sqrt(variance);
    }

    /** Returns how many tasks the shares rest on. Where a few long ones take most of the time, that is those few. */
    private static double independentTasks(Evidence evidence) {
        double squares = 0;
        for (TaskGroupStats name : evidence.tasks().byName()) {
            Work.Group group = evidence.named(name.name());
            squares += Math.pow(evidence.shareOf(group), 2) / Math.max(1, group.finished() + name.running());
        }
        return 1 / squares;
    }

    private static Verdict hog(Evidence evidence, String who, Work.Group group, @Nullable Double usual) {
        return Verdict.of(
                Cause.HOG,
                who + " crowds out the other work: it " + evidence.holds(group) + " and takes "
                        + percent(evidence.shareOf(group)) + " of their time"
                        + (usual != null ? " (usually " + percent(usual) + ")." : "."));
    }

    static Optional<Verdict> heldAtMaxShare(Evidence evidence) {
        PoolStats stats = evidence.pool.stats();
        double maxShare = evidence.pool.settings().find(Setting.MAX_SHARE).orElse(1.0);
        if (maxShare == 1 || stats.activeCount() >= stats.poolSize()) {
            return Optional.empty();
        }
        int cap = Math.max(1, (int) (maxShare * stats.poolSize()));
        String advice = " is held at max-share " + figure(maxShare) + ", so its tasks wait or are refused while the"
                + " other threads stay free. Raise max-share or the size if it should get more.";
        return atCap(evidence.tasks().byTenant(), cap)
                .map(tenant -> Verdict.of(Cause.HOG, "Tenant " + quote(tenant) + advice)
                        .byTenant(tenant))
                .or(() -> atCap(evidence.tasks().byName(), cap)
                        .map(name -> Verdict.of(Cause.HOG, quote(name) + advice).byTask(name)));
    }

    private static Optional<String> atCap(List<TaskGroupStats> groups, int cap) {
        return groups.stream()
                .filter(group -> group.running() >= cap && !group.name().equals(TaskGroupStats.OTHERS))
                .max(comparingInt(TaskGroupStats::running))
                .map(TaskGroupStats::name);
    }
}
