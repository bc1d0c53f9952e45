package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.figure;
import static dev.pools.diagnosis.Figures.time;

import dev.pools.Finding.Cause;
import dev.pools.PoolStats;
import dev.pools.Setting;
import dev.pools.history.Counts;
import java.util.Objects;
import java.util.Optional;
import java.util.stream.DoubleStream;

/** Trouble that has only just begun, is passing, or has passed. */
final class BurstRules {

    private BurstRules() {}

    static Optional<Verdict> caughtUp(Evidence evidence) {
        PoolStats stats = evidence.pool.stats();
        if (evidence.backlog() == 0 && stats.queueSize() > 0 && Objects.equals(stats.queueRemaining(), 0)) {
            return Optional.of(Verdict.of(
                    Cause.BURST,
                    "The queue is full of tasks that wait for their time or their key, so threads would not help."
                            + " Raise queue-capacity."));
        }
        Trend trend = evidence.trend;
        boolean hasRoom = evidence.backlog() == 0 && stats.activeCount() < stats.poolSize();
        // A pool that sheds load keeps no queue and has idle moments, so only a spell without losses shows an end.
        boolean over = trend.sinceOverloaded() >= Trend.ENOUGH_SECONDS || (hasRoom && trend.overloadedFor() == 0);
        if (!over) {
            return Optional.empty();
        }
        return Optional.of(
                trend.overloadJustBegan()
                        ? Verdict.of(
                                Cause.BURST, "The pool has caught up, but a burst did not fit." + makeRoom(evidence))
                        : Verdict.of(Cause.CATCHING_UP, "The pool has caught up."));
    }

    static Optional<Verdict> catchingUp(Evidence evidence) {
        Trend trend = evidence.trend;
        if (trend.step().lost() > 0 || trend.overloadJustBegan()) {
            return Optional.empty();
        }
        // The short span sees a cure at once, and the long one sees a slow decline through the noise.
        double changed = Math.min(trend.changedAt(), trend.now() - 0.5);
        return DoubleStream.of(trend.now() - Trend.ENOUGH_SECONDS, trend.overloadStart())
                .mapToObj(start -> evidence.series.since(Math.max(start, changed)))
                .filter(Trend::isDraining)
                .findFirst()
                .map(load -> draining(evidence, load));
    }

    private static Verdict draining(Evidence evidence, Counts load) {
        double left = evidence.backlog() * load.seconds() / (load.finished() - load.arrived());
        return Verdict.of(
                Cause.CATCHING_UP,
                "The pool is catching up, and needs about " + time(left) + " more. Tasks arrive at "
                        + figure(load.arrivalsPerSecond()) + " a second and finish at "
                        + figure(load.finishedPerSecond()) + ".");
    }

    static Optional<Verdict> justBegan(Evidence evidence) {
        if (!evidence.trend.overloadJustBegan() || evidence.trend.blockedFor() >= Trend.ENOUGH_SECONDS) {
            return Optional.empty();
        }
        return Optional.of(Verdict.of(
                Cause.BURST,
                "This has only just begun, and the next seconds will tell whether it lasts. If it is a burst:"
                        + makeRoom(evidence)));
    }

    /** Returns what lets a burst through, with a space before it. */
    static String makeRoom(Evidence evidence) {
        if (!evidence.deadline().isZero()) {
            return " Add threads, or raise deadline if callers can wait longer.";
        }
        Counts recent = evidence.trend.recent();
        if (recent.expired() > 0 && recent.expired() == recent.lost()) {
            return " Raise queue-timeout, or add threads.";
        }
        boolean handsOff = evidence.pool.settings().find(Setting.QUEUE_CAPACITY).orElse(0) == 0;
        return " Raise " + (handsOff ? "max-size" : "queue-capacity")
                + ", or slow the submitter down with rejection-policy: block.";
    }
}
