package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.figure;
import static dev.pools.diagnosis.Figures.percent;
import static dev.pools.diagnosis.Figures.quote;
import static java.util.Comparator.comparingInt;

import dev.pools.Finding.Cause;
import dev.pools.PoolStats;
import dev.pools.Setting;
import dev.pools.TaskGroupStats;
import dev.pools.diagnosis.Cures.Cure;
import dev.pools.history.Work;
import java.util.List;
import java.util.Map;
import java.util.Optional;

/** One tenant or task name takes far more of the workers' time than it used to, at the cost of the others. */
final class HogRules {

    /** By how much the ratio of its time to the others' must have grown. */
    private static final double GROWTH = 2.5;

    /** Where the others never had more than this share, the pool is simply this group's. */
    private static final double LEAST_FOR_OTHERS = 0.05;

    private HogRules() {}

    static Optional<Verdict> tenant(Evidence evidence) {
        Map<String, Work.Group> tenants = evidence.work().byTenant();
        return Evidence.top(tenants, Work.Group::busySeconds).flatMap(tenant -> {
            Work.Group group = tenants.getOrDefault(tenant, Work.Group.NONE);
            // With no past to go by, tenants are taken to be equals.
            double usual = evidence.baseline.isKnown() ? evidence.baseline.shareOfTenant(tenant) : 1.0 / tenants.size();
            if (!crowdsOthersOut(evidence, group, usual)) {
                return Optional.empty();
            }
            return Optional.of(hog(evidence, "Tenant " + quote(tenant), group, usual)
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
        if (!crowdsOthersOut(evidence, group, usual) || evidence.slowdown().isToBlame(evidence)) {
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

    private static boolean crowdsOthersOut(Evidence evidence, Work.Group group, double usual) {
        double share = evidence.shareOf(group);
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

    private static Verdict hog(Evidence evidence, String who, Work.Group group, double usual) {
        return Verdict.of(
                Cause.HOG,
                who + " crowds out the other work: it " + evidence.holds(group) + " and takes "
                        + percent(evidence.shareOf(group)) + " of their time"
                        + (evidence.baseline.isKnown() ? " (usually " + percent(usual) + ")." : "."));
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
