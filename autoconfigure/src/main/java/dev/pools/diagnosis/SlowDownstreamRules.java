package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.quote;
import static dev.pools.diagnosis.Figures.seconds;
import static dev.pools.diagnosis.Figures.time;

import dev.pools.Finding.Cause;
import dev.pools.history.Work;
import java.util.Optional;

/** Tasks run longer than they used to, or longer than the pool allows. */
final class SlowDownstreamRules {

    private SlowDownstreamRules() {}

    static Optional<Verdict> runTimeRose(Evidence evidence) {
        Slowdown slowdown = evidence.slowdown();
        if (!slowdown.isToBlame(evidence)) {
            return Optional.empty();
        }
        String name = slowdown.taskName();
        Verdict verdict = Verdict.of(
                        Cause.SLOW_DOWNSTREAM,
                        "The downstream is slow." + slowdown.describe(evidence) + evidence.whereWorkersWait(name)
                                + " More threads help only if it has capacity to spare.")
                .byTask(name);
        return Optional.of(
                name != null && holdsUpOthers(evidence, name)
                        ? verdict.curedBy(HogRules.isolate(evidence, name))
                        : verdict);
    }

    /** Returns whether the name has taken over from work that is not slow itself. */
    private static boolean holdsUpOthers(Evidence evidence, String name) {
        double usual = evidence.baseline.shareOfName(name);
        double othersShare = 1 - evidence.shareOf(evidence.named(name));
        return HogRules.hasNeighbours(usual) && othersShare < (1 - usual) / 2;
    }

    /** A pool with a deadline refuses such tasks, so they hold few workers and show only in its losses. */
    static Optional<Verdict> slowerThanTheDeadline(Evidence evidence) {
        double deadline = seconds(evidence.deadline());
        if (deadline == 0) {
            return Optional.empty();
        }
        Work recent = evidence.series.recentWork(evidence.tasks());
        return Evidence.top(recent.byName(), Work.Group::lost).flatMap(name -> {
            Work.Group group = recent.named(name);
            double runTime = group.finished() == 0 ? group.busySeconds() : group.meanRunSeconds();
            if (runTime < deadline) {
                return Optional.empty();
            }
            Double usual = evidence.baseline.runTime(name);
            String refused =
                    quote(name) + " is refused, because it takes longer than the deadline of " + time(deadline);
            Verdict verdict = usual != null && usual < deadline
                    ? Verdict.of(
                            Cause.SLOW_DOWNSTREAM,
                            "The downstream is slow. " + refused + "; it used to take " + time(usual) + "."
                                    + evidence.whereWorkersWait(name))
                    : Verdict.of(Cause.UNKNOWN, refused + ". No size cures that: make it quicker, or raise deadline.");
            return Optional.of(verdict.byTask(name));
        });
    }
}
