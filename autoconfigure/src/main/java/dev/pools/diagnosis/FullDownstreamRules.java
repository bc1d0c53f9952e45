package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.count;
import static dev.pools.diagnosis.Figures.figure;
import static dev.pools.diagnosis.Figures.percent;
import static dev.pools.diagnosis.Figures.rounded;
import static dev.pools.diagnosis.Figures.seconds;

import dev.pools.Finding.Cause;
import dev.pools.PoolSnapshot;
import dev.pools.Setting;
import dev.pools.diagnosis.ResizeEffect.Ceiling;
import dev.pools.history.Counts;
import dev.pools.history.Work;
import java.util.List;
import java.util.Optional;
import org.jspecify.annotations.Nullable;

/** The signs that what the tasks call can take no more. */
final class FullDownstreamRules {

    private static final String VERDICT = "The downstream is the limit";
    private static final String WAY_OUT = " More threads would only wait there: give it more capacity, or less work.";

    private static final int RUN_TIMES_TO_GROW = 10;

    /** Longer than the time between the rises by which a resting pool checks for room. */
    private static final double SECONDS_WITHOUT_GROWTH = 50;

    private FullDownstreamRules() {}

    static Optional<Verdict> resizeBoughtNothing(Evidence evidence) {
        Ceiling ceiling = evidence.resize.ceiling();
        // Far below the rate that was found, something else has gone wrong since.
        if (ceiling == null
                || evidence.load().finishedPerSecond()
                        < 0.6
                                * Math.min(
                                        ceiling.before().perSecond(),
                                        ceiling.after().perSecond())) {
            return Optional.empty();
        }
        String effect = ceiling.boughtNothing() ? "nothing" : "only " + percent(ceiling.gain() - 1) + " more";
        Verdict verdict = full(
                evidence,
                ": going from " + ceiling.before().threads() + " to "
                        + ceiling.after().threads() + " threads bought "
                        + effect + " (" + figure(ceiling.before().perSecond()) + " and then "
                        + rounded(ceiling.after().perSecond(), "task") + " a second).");
        if (evidence.pool.stats().poolSize() > ceiling.usefulThreads()) {
            verdict = verdict.curedBy(Cures.shrinkTo(evidence.pool, ceiling.usefulThreads()));
        }
        return Optional.of(
                verdict.adding(evidence.waits().describe(verdict.taskName()) + WAY_OUT + evidence.shedding()));
    }

    static Optional<Verdict> workersQueueAtALimit(Evidence evidence) {
        List<Waits.Place> places = evidence.waits().atLimits();
        double waiting = places.stream().mapToDouble(Waits.Place::share).sum();
        // Workers also queue for connections when those who hold one have become slow.
        double slowdownPastTheLimit = evidence.slowdown().factor() * (1 - waiting);
        if (waiting < 0.1 || slowdownPastTheLimit >= evidence.thresholds.slowdown()) {
            return Optional.empty();
        }
        return Optional.of(full(evidence, "." + places.getFirst().describe() + WAY_OUT + evidence.shedding())
                .byTask(places.getFirst().taskName()));
    }

    static Optional<Verdict> adaptivePoolHasSettled(Evidence evidence) {
        PoolSnapshot pool = evidence.pool;
        int size = pool.stats().corePoolSize();
        if (!Cures.isAdaptive(pool)
                || size >= Cures.maxSize(pool)
                || !(throughputIsLevel(evidence, size) || hasLongStoppedGrowing(evidence))) {
            return Optional.empty();
        }
        boolean atCore =
                size <= Math.max(1, pool.settings().find(Setting.CORE_SIZE).orElse(0));
        return Optional.of(full(
                evidence,
                ": this adaptive pool stays at " + (atCore ? "its core size of " : "about ") + count(size, "thread")
                        + ", because more bring no more throughput."
                        + evidence.slowdown().describe(evidence)
                        + evidence.waits().describe(null) + WAY_OUT + evidence.shedding()));
    }

    private static boolean throughputIsLevel(Evidence evidence, int size) {
        Counts load = evidence.load();
        Counts lately = evidence.series.since(evidence.trend.now() - load.seconds() / 2);
        return evidence.trend.overloadedFor() >= seconds(evidence.thresholds.window()) - 1
                && load.finished() >= (long) RUN_TIMES_TO_GROW * size
                && lately.finishedPerSecond() <= 1.1 * load.finishedPerSecond();
    }

    /** In a fleet, throughput swings with the others' probes, and one window may hold only a few slow calls. */
    private static boolean hasLongStoppedGrowing(Evidence evidence) {
        Counts load = evidence.trend.sizingLoad(true);
        double span = Math.max(SECONDS_WITHOUT_GROWTH, RUN_TIMES_TO_GROW * load.meanRunSeconds());
        double middle = evidence.trend.now() - span;
        return evidence.trend.overloadedFor() >= 2 * span
                && evidence.series.since(middle).finished() >= Trend.ENOUGH_TASKS
                && evidence.series.peakSince(middle).threads()
                        <= evidence.series.peakBetween(middle - span, middle).threads();
    }

    /** A downstream that has turned slow lets fewer tasks through than before. One that is full lets as many through. */
    static Optional<Verdict> runTimeRoseWithTheLoad(Evidence evidence) {
        Counts load = evidence.load();
        double before = evidence.trend.rateBeforeOnset();
        Slowdown slowdown = evidence.slowdown();
        if (slowdown.factor() < 1.25
                || before == 0
                || !Trend.isEnoughToSizeBy(load)
                || load.arrivalsPerSecond() < 1.25 * before
                || !ownLoadRose(evidence, slowdown.taskName(), load.arrivalsPerSecond() / before)
                || load.finishedPerSecond() < 0.95 * before) {
            return Optional.empty();
        }
        return Optional.of(full(
                evidence,
                ": run time rose with the load, which went from " + figure(before) + " to "
                        + rounded(load.arrivalsPerSecond(), "task") + " a second, of which "
                        + figure(load.finishedPerSecond()) + " get through." + slowdown.describe(evidence)
                        + evidence.waits().describe(slowdown.taskName()) + WAY_OUT + evidence.shedding()));
    }

    /** More tasks of other names say nothing of what the slow one calls. Its part of the arrivals is read off those that left. */
    private static boolean ownLoadRose(Evidence evidence, @Nullable String name, double riseOfAll) {
        if (name == null) {
            return true;
        }
        Work.Group own = evidence.named(name);
        Work.Group all = evidence.work().total();
        double part = (double) (own.finished() + own.lost()) / Math.max(1, all.finished() + all.lost());
        return part * riseOfAll >= 1.25 * evidence.baseline.partOfTasks(name);
    }

    static Optional<Verdict> resizeIsPending(Evidence evidence) {
        return evidence.resize.isPending(evidence.trend.now())
                ? Optional.of(Verdict.of(
                        Cause.UNKNOWN, "The pool has just grown. The next seconds will tell what that bought."))
                : Optional.empty();
    }

    private static Verdict full(Evidence evidence, String reason) {
        return Verdict.of(Cause.FULL_DOWNSTREAM, VERDICT + reason).byTask(evidence.dominantName());
    }
}
