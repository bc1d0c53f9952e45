package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.quoteSome;
import static java.util.Objects.requireNonNullElse;
import static java.util.function.Predicate.not;

import dev.pools.Finding.Cause;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.Setting;
import dev.pools.diagnosis.Cures.Cure;
import dev.pools.diagnosis.DeadlockDetector.Deadlock;
import java.util.List;
import java.util.Optional;

/** Words a deadlock, and names the size that frees it. */
final class DeadlockRule {

    /** More tasks that will wait come in while someone reads the advice and applies it. */
    private static final double SECONDS_TO_APPLY = 30;

    private DeadlockRule() {}

    static String describe(Deadlock deadlock, Evidence evidence) {
        int busy = evidence.pool.stats().activeCount();
        String workers = (busy == 1 ? "The only busy worker, in " : "All " + busy + " busy workers, in ")
                + quoteSome(deadlock.waiting())
                + (busy == 1 ? ", waits" : ", wait");
        List<String> others = deadlock.pools().stream()
                .filter(not(evidence.pool.name()::equals))
                .toList();
        return others.isEmpty()
                ? workers + " for " + quoteSome(deadlock.awaited()) + ", which is queued in this same pool."
                : workers + " for tasks that cannot end, and the workers of " + quoteSome(others) + " wait too: "
                        + quoteSome(deadlock.awaited()) + " is needed, and is queued in this pool.";
    }

    static Optional<Verdict> deadlock(Evidence evidence) {
        Deadlock deadlock = evidence.deadlocks.deadlock();
        if (deadlock == null) {
            return Optional.empty();
        }
        return Optional.of(Verdict.of(Cause.DEADLOCK, "The workers wait for tasks that are queued behind them.")
                .byTask(deadlock.waiting().isEmpty() ? null : deadlock.waiting().getFirst())
                .curedBy(cure(deadlock, evidence))
                .adding(" That frees them for now. For good, give " + quoteSome(deadlock.awaited())
                        + " a pool of its own, or chain it with thenCompose and do not wait."));
    }

    private static Cure cure(Deadlock deadlock, Evidence evidence) {
        PoolSnapshot pool = evidence.pool;
        PoolStats stats = pool.stats();
        if (pool.settings().find(Setting.MAX_SHARE).orElse(1.0) < 1 && stats.activeCount() < stats.corePoolSize()) {
            return new Cure("Set max-share: 1.", PoolSettings.of(Setting.MAX_SHARE, 1.0));
        }
        // Each queued task of the waiting kind will hold a new thread too, before the tasks that it waits for get one.
        double arriving = evidence.deadlocks.waitingPerSecond();
        double toCome = Math.min(arriving * SECONDS_TO_APPLY, requireNonNullElse(stats.queueRemaining(), 0));
        int threads = stats.activeCount() + deadlock.queuedWaiting() + (int) Math.ceil(toCome) + 1;
        return Cures.forceTo(pool, Math.min(threads, Cures.mostThreads(pool) - 1));
    }
}
