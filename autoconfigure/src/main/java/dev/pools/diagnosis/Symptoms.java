package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.count;
import static dev.pools.diagnosis.Figures.quote;
import static dev.pools.diagnosis.Figures.seconds;
import static dev.pools.diagnosis.Figures.time;
import static java.util.Comparator.comparing;
import static java.util.Comparator.naturalOrder;
import static java.util.Comparator.nullsFirst;
import static java.util.Objects.requireNonNullElse;

import dev.pools.Finding.Cause;
import dev.pools.Finding.Kind;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.PoolType;
import dev.pools.Setting;
import dev.pools.WorkerSnapshot;
import dev.pools.diagnosis.Cures.Cure;
import dev.pools.diagnosis.DeadlockDetector.Deadlock;
import dev.pools.history.Counts;
import dev.pools.history.Work;
import java.time.Duration;
import java.util.Map;
import java.util.Set;
import java.util.StringJoiner;
import org.jspecify.annotations.Nullable;

/** What shows in one pool at one tick: one rule for each kind of finding. */
final class Symptoms {

    /** A run of failures stays news for this long, so that a pool with a task a minute does not flap. */
    private static final double FAILURES_MATTER_SECONDS = 300;

    /** The keys with which Boot bounds the pools that it makes, by the names under which they are adopted. */
    private static final Map<String, String> QUEUE_KEYS = Map.of(
            "tomcat", "server.tomcat.threads.max-queue-capacity",
            "jetty", "server.jetty.threads.max-queue-capacity",
            "applicationTaskExecutor", "spring.task.execution.pool.queue-capacity");

    /** What was seen, and why. */
    record Symptom(String message, Verdict verdict) {}

    private final Evidence evidence;
    private final Set<Kind> open;
    private final Trend trend;
    private final Thresholds thresholds;
    private final PoolSnapshot pool;
    private final PoolStats stats;
    private @Nullable Verdict overloadVerdict;

    Symptoms(Evidence evidence, Set<Kind> open) {
        this.evidence = evidence;
        this.open = open;
        this.trend = evidence.trend;
        this.thresholds = evidence.thresholds;
        this.pool = evidence.pool;
        this.stats = pool.stats();
    }

    /** Returns the symptom of this kind, if it shows. */
    @Nullable
    Symptom of(Kind kind) {
        return switch (kind) {
            case DEADLOCKED -> deadlocked();
            case STALLED -> stalled();
            case REJECTING -> rejecting();
            case STUCK_TASK -> stuckTask();
            case FAILING -> failing();
            case SATURATED -> saturated();
            case UNUSED_MAX_SIZE -> unusedMaxSize();
            case UNBOUNDED -> unbounded();
        };
    }

    /** Returns why the pool is overloaded, if a symptom has asked. */
    @Nullable
    Verdict overloadVerdict() {
        return overloadVerdict;
    }

    private Verdict cause() {
        if (overloadVerdict == null) {
            overloadVerdict = Causes.of(evidence);
        }
        return overloadVerdict;
    }

    /** A backlog must last to open a finding, but any return of it keeps one open. */
    private boolean isBehind(Kind kind) {
        return open.contains(kind) ? trend.isBehind() : trend.staysBehind();
    }

    private @Nullable Symptom deadlocked() {
        Deadlock deadlock = evidence.deadlocks.deadlock();
        return deadlock == null ? null : new Symptom(DeadlockRule.describe(deadlock, evidence), cause());
    }

    private @Nullable Symptom stalled() {
        if (stats.completedTaskCount() == null || trend.blockedFor() < seconds(thresholds.stalledAfter())) {
            return null;
        }
        // Where tasks take minutes, minutes without a completion are normal.
        double usual = requireNonNullElse(
                evidence.baseline.runTime(), evidence.series.latest().meanRunSeconds());
        if (trend.blockedFor() < 3 * usual) {
            return null;
        }
        String message = "No task has finished for " + time(trend.blockedFor()) + ": " + load() + ".";
        if (Verdict.isFirm(cause().cause())) {
            return new Symptom(message, cause());
        }
        String name = evidence.isAdopted() ? null : evidence.dominantName();
        String advice = evidence.whereWorkersWait(name).strip()
                + " If they wait for tasks of this same pool, give those tasks another pool."
                + " If they wait for a downstream, give the call a time-out.";
        return new Symptom(message, Verdict.of(Cause.UNKNOWN, advice).byTask(name));
    }

    private @Nullable Symptom rejecting() {
        Counts recent = trend.recent();
        if (recent.lost() < thresholds.minRejections()) {
            return null;
        }
        StringJoiner how = new StringJoiner(", ", " (", "): ");
        if (recent.rejected() > 0) {
            how.add(recent.rejected() + " rejected");
        }
        if (recent.discarded() > 0) {
            how.add(recent.discarded() + " discarded");
        }
        if (recent.expired() > 0) {
            how.add(recent.expired() + " expired in the queue");
        }
        String tasks = count(recent.lost(), "task");
        String span = " in the last " + time(recent.seconds());
        String caller = evidence.readings.shutDownBy(pool.name());
        if (caller != null) {
            return new Symptom(
                    tasks + " did not run" + span + how + "the pool has been shut down.",
                    Verdict.of(
                            Cause.SHUT_DOWN,
                            "It was shut down by " + caller + ", and takes no task again. Remove that call and restart"
                                    + " the application, which shuts its pools down by itself."));
        }
        String loss = evidence.deadline().isZero() || trend.queueIsNearlyFull(pool)
                ? tasks + " did not run" + span
                : "The pool shed " + tasks + span + " to keep its deadline of " + time(evidence.deadline());
        return new Symptom(loss + how + load() + ".", cause());
    }

    private @Nullable Symptom stuckTask() {
        Duration limit = pool.settings().find(Setting.STUCK_AFTER).orElse(Duration.ZERO);
        if (evidence.isAdopted()
                || limit.isZero()
                || evidence.tasks().oldestRunning().compareTo(limit) <= 0) {
            return null;
        }
        String name = evidence.readings.workers(pool.name()).stream()
                .max(comparing(WorkerSnapshot::runningFor, nullsFirst(naturalOrder())))
                .map(WorkerSnapshot::taskName)
                .orElse(null);
        String message = (name == null ? "A task" : quote(name)) + " has been running for "
                + time(evidence.tasks().oldestRunning()) + "; stuck-after is " + time(limit) + ".";
        if (evidence.deadlocks.deadlock() != null) {
            return new Symptom(message, cause());
        }
        boolean timesOut =
                !pool.settings().find(Setting.RUN_TIMEOUT).orElse(Duration.ZERO).isZero();
        String advice = evidence.whereWorkersWait(name).strip()
                + (timesOut
                        ? " A task that ignores interrupts outlives run-timeout: give its call a time-out."
                        : " Set run-timeout to interrupt such tasks.")
                + " If this is normal here, raise stuck-after.";
        return new Symptom(message, Verdict.of(Cause.UNKNOWN, advice).byTask(name));
    }

    private @Nullable Symptom failing() {
        Counts recent = trend.recent();
        boolean inARow = trend.failuresInARow() >= thresholds.minFailures()
                && trend.sinceLastFailure() < FAILURES_MATTER_SECONDS;
        if (recent.failed() < thresholds.minFailures() && !inARow) {
            return null;
        }
        Work work = evidence.series.recentWork(evidence.tasks());
        String name = Evidence.top(
                        work.byName(), group -> failsOften(group.failed(), group.finished()) ? group.failed() : 0)
                .orElse(null);
        Work.Group group = name == null ? Work.Group.NONE : work.named(name);
        long ran = recent.succeeded() + recent.failed();
        String message;
        if (failsOften(recent.failed(), ran) && 2 * group.failed() <= recent.failed()) {
            message = recent.failed() + " of " + count(ran, "task") + " failed in the last " + time(recent.seconds())
                    + ".";
        } else if (name != null) {
            message = quote(name) + " failed " + group.failed() + " of "
                    + count(Math.max(group.failed(), group.finished()), "time") + " in the last " + time(work.seconds())
                    + ".";
        } else if (inARow) {
            message = "The last " + count(trend.failuresInARow(), "task") + " failed.";
        } else {
            return null;
        }
        return new Symptom(message, FailureRule.failure(evidence, name));
    }

    private boolean failsOften(long failed, long ran) {
        return failed >= thresholds.minFailures() && failed >= thresholds.failureRatio() * ran;
    }

    private @Nullable Symptom saturated() {
        if (!isBehind(Kind.SATURATED)) {
            return null;
        }
        long callerRan = trend.recent().callerRan();
        return new Symptom(
                "Behind for over " + time(thresholds.window()) + ": " + load() + "."
                        + (callerRan > 0 ? " Callers had to run " + count(callerRan, "task") + " themselves." : ""),
                cause());
    }

    private @Nullable Symptom unusedMaxSize() {
        if (!isBehind(Kind.UNUSED_MAX_SIZE)
                || Cures.growsEarly(pool)
                || Cures.is(pool, PoolType.SCHEDULED)
                || evidence.backlog() == 0
                || stats.poolSize() >= stats.maximumPoolSize()
                || (!open.contains(Kind.UNUSED_MAX_SIZE)
                        && trend.threadCountUnchangedFor() < seconds(thresholds.window()))) {
            return null;
        }
        String message = "The pool runs " + count(stats.poolSize(), "thread") + " with "
                + count(evidence.backlog(), "task") + " waiting, though max-size is "
                + (stats.maximumPoolSize() == Integer.MAX_VALUE ? "unlimited" : stats.maximumPoolSize()) + ".";
        String why = "Threads beyond core-size start only when the queue is full"
                + (stats.queueRemaining() == null ? ", which an unbounded queue never is." : ".");
        Verdict cause = cause();
        Cure threads = evidence.isAdopted() ? Cure.none("Raise core-size.") : Cures.growEarly(pool);
        return new Symptom(
                message,
                switch (cause.cause()) {
                    case TOO_SMALL_OR_SLOW ->
                        cause.advising(why + " If the downstream is healthy:").curedBy(threads);
                    case TOO_SMALL, BURST, UNKNOWN -> cause.advising(why).curedBy(threads);
                    default -> cause.advising(why + " " + cause.advice());
                });
    }

    private @Nullable Symptom unbounded() {
        boolean queue = stats.queueRemaining() == null;
        if (!evidence.isAdopted() || !(queue || stats.maximumPoolSize() == Integer.MAX_VALUE)) {
            return null;
        }
        String key = queue ? QUEUE_KEYS.get(pool.name()) : null;
        return new Symptom(
                queue
                        ? "The queue has no limit; it holds " + count(stats.queueSize(), "task") + "."
                        : "The number of threads has no limit; it is " + stats.poolSize() + ".",
                Verdict.of(
                        Cause.UNKNOWN,
                        "Nothing is wrong until it falls behind, and then the queue or the threads keep growing. "
                                + (key == null
                                        ? "Give it a bound where it is created, or move its work to a pool under pools.*."
                                        : "Give it a bound with " + key + ".")));
    }

    /** Returns how full the pool is now. */
    String load() {
        int max = stats.maximumPoolSize();
        Integer free = stats.queueRemaining();
        int backlog = evidence.backlog();
        return stats.activeCount() + " of " + count(stats.poolSize(), "thread") + " busy"
                + (max > stats.poolSize() && max < Integer.MAX_VALUE ? " (of " + max + " allowed), " : ", ")
                + count(backlog, "task") + " waiting"
                + (evidence.isAdopted() || backlog == 0
                        ? ""
                        : " for up to " + time(evidence.tasks().oldestWaiting()))
                + (free == null ? " in an unbounded queue" : ", room for " + free + " more");
    }
}
