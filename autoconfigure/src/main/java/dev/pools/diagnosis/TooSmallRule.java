package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.quote;

import dev.pools.Finding.Cause;
import dev.pools.PoolSnapshot;
import dev.pools.SizeAdvice;
import dev.pools.diagnosis.Cures.Cure;

/** What is left when nothing is wrong with the tasks or with what they call: the size. */
final class TooSmallRule {

    private TooSmallRule() {}

    static Verdict bySize(Evidence evidence) {
        if (evidence.load().finished() == 0) {
            String name = evidence.dominantName();
            return Verdict.of(
                            Cause.UNKNOWN,
                            "No task has finished lately, so the cause is not known."
                                    + (name == null
                                            ? ""
                                            : " " + quote(name) + " " + evidence.holds(evidence.named(name)) + ".")
                                    + evidence.whereWorkersWait(name))
                    .byTask(name);
        }
        PoolSnapshot pool = evidence.pool;
        if (Cures.isAdaptive(pool) && pool.stats().corePoolSize() < Cures.maxSize(pool)) {
            return Verdict.of(Cause.UNKNOWN, "This adaptive pool is still finding its size." + evidence.pace());
        }
        SizeAdvice advice = evidence.sizeAdvice();
        Integer size = advice.recommendedSize();
        if (size == null) {
            return Verdict.of(
                    Cause.UNKNOWN, "Too few tasks have ended to tell the cause or to name a size." + evidence.pace());
        }
        if (size <= pool.stats().poolSize()) {
            return largeEnough(evidence, advice);
        }
        Cure cure = Cures.growTo(pool, size);
        boolean fallsShort = size < advice.arrivalsPerSecond() * advice.meanRunSeconds();
        String figures = evidence.pace() + (fallsShort ? " Threads alone will not do. " + advice.reasoning() : "");
        if (evidence.baseline.isKnown()) {
            return Verdict.of(Cause.TOO_SMALL, "The pool is too small.")
                    .curedBy(cure)
                    .adding(figures);
        }
        return Verdict.of(
                        Cause.TOO_SMALL_OR_SLOW,
                        "There is no calm time to compare with, so either the pool is too small or the downstream is"
                                + " slow." + figures + evidence.waits().describe(null) + " If that run time is normal:")
                .curedBy(cure);
    }

    private static Verdict largeEnough(Evidence evidence, SizeAdvice advice) {
        if (advice.arrivalsPerSecond() * advice.meanRunSeconds()
                > evidence.pool.stats().poolSize()) {
            return Verdict.of(Cause.UNKNOWN, "More threads are not the cure. " + advice.reasoning());
        }
        String verdict = "The pool is large enough for its mean load";
        return evidence.trend.step().lost() == 0
                ? Verdict.of(Cause.CATCHING_UP, verdict + ", and should catch up." + evidence.pace())
                : Verdict.of(Cause.BURST, verdict + ", but its bursts do not fit." + BurstRules.makeRoom(evidence));
    }

    static Verdict adopted(Evidence evidence) {
        PoolSnapshot pool = evidence.pool;
        int threads =
                Math.max(2, Math.min(Cures.mostThreads(pool), 2 * pool.stats().poolSize()));
        return Verdict.of(
                Cause.UNKNOWN,
                "Tasks of an adopted pool are not timed, so the cause is not known." + evidence.whereWorkersWait(null)
                        + " If what they call is healthy, the pool is too small. "
                        + Cures.growTo(pool, threads).advice());
    }
}
