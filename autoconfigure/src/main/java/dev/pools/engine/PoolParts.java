package dev.pools.engine;

import static dev.pools.Setting.FAIR;
import static dev.pools.Setting.MAX_SHARE;
import static java.util.Objects.requireNonNullElseGet;

import dev.pools.engine.stats.Failures;
import dev.pools.engine.stats.PoolCounters;
import dev.pools.engine.task.JobFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ThreadFactory;
import java.util.stream.Stream;

/** The parts of one pool, put together. Each uses only those that are made before it. */
final class PoolParts {

    final PoolState state;
    final WorkerSet set;
    final Backlog backlog;
    final Workers workers;
    final Removals removals;
    final Intake intake;
    final PoolShutdown shutdown;
    final StatsReader reader;

    private final Timeouts timeouts;
    private final PoolTimer timer;
    private final List<PoolTimer.Alarm> alarms = new ArrayList<>();

    PoolParts(EffectiveSettings settings, Collaborators collaborators, SharedParts shared) {
        ThreadFactory factory =
                requireNonNullElseGet(collaborators.threadFactory(), () -> new PoolThreadFactory(settings.all()));
        this.timer = shared.timer;
        PoolTimer.Alarm expiry = newAlarm();
        PoolTimer.Alarm due = newAlarm();
        PoolTimer.Alarm overrun = newAlarm();
        PoolCounters counters = new PoolCounters();

        this.state = new PoolState(settings, shared.ticker);
        this.set = new WorkerSet(counters);
        this.backlog = new Backlog(state, set, expiry, due);
        Messages messages = new Messages(state, set, backlog);
        Outcomes outcomes =
                new Outcomes(settings.pool(), counters, messages, shared.callbacks, timer.newPassingAlarm());
        Failures failures = outcomes.failures;
        TaskRunner runner = new TaskRunner(state, backlog, outcomes, overrun);
        this.workers = new Workers(
                state,
                set,
                backlog,
                runner,
                failures,
                factory,
                shared.currentWorker,
                timer,
                this::newAlarm,
                this::closeAlarms);
        this.removals = new Removals(backlog, workers, outcomes);
        Admission admission = new Admission(state, set, workers, backlog, removals, messages, failures);
        Overflow overflow = new Overflow(state, admission, backlog, workers, removals, messages, failures);
        JobFactory jobs = new JobFactory(shared.jobs, counters, collaborators.decorator(), collaborators.context());
        this.intake = new Intake(state, jobs, admission, overflow, backlog, removals, messages, counters);
        this.timeouts = new Timeouts(state, backlog, set, removals, outcomes, messages, expiry, overrun);
        this.shutdown = new PoolShutdown(state, set, workers, backlog, removals, outcomes, messages);
        this.reader = new StatsReader(state, set, workers.idle, backlog, outcomes);

        intake.handler = collaborators.rejectionHandler();
        due.setDuty(() -> {
            long now = System.nanoTime();
            backlog.releaseDue(now);
            backlog.watchForDue();
            backlog.updateShares(now);
            workers.serveBacklog();
        });
        backlog.resort();
    }

    private PoolTimer.Alarm newAlarm() {
        PoolTimer.Alarm alarm = timer.newAlarm();
        alarms.add(alarm);
        return alarm;
    }

    private void closeAlarms() {
        for (int index = 0; index < alarms.size(); index++) {
            alarms.get(index).close();
        }
    }

    /** Moves to new settings, and has the jobs and workers that the pool has follow them. */
    void apply(EffectiveSettings target) {
        EffectiveSettings before = state.settings;
        if (target.policy() != before.policy()) {
            intake.handler = null;
        }
        state.settings = target;
        if (target.sorted() != before.sorted()
                || Stream.of(FAIR, MAX_SHARE)
                        .anyMatch(key ->
                                !target.all().get(key).equals(before.all().get(key)))) {
            backlog.resort();
            set.list().forEach(this::regroup);
        }
        backlog.updateShares(System.nanoTime());
        if (target.core() < before.core()
                || target.max() < before.max()
                || target.coreTimesOut() != before.coreTimesOut()
                || target.keepAliveNanos() < before.keepAliveNanos()) {
            set.unparkIdle();
        }
        workers.serveBacklog();
        backlog.blocked.signalAll();
        timeouts.settingsChanged();
    }

    private void regroup(Worker worker) {
        Worker.Running task = worker.running();
        if (task != null) {
            worker.whileHeld(task, backlog::regroup);
        }
    }
}
