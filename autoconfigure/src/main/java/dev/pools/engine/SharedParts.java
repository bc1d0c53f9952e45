package dev.pools.engine;

import dev.pools.engine.task.Framework;
import dev.pools.engine.task.Job;
import dev.pools.engine.task.JobFactory;
import org.jspecify.annotations.Nullable;

/** What all of an application's pools share, so that the number of helper threads does not grow with theirs. */
final class SharedParts {

    @SuppressWarnings("ThreadLocalUsage")
    final ThreadLocal<@Nullable Worker> currentWorker = new ThreadLocal<>();

    final PoolTimer timer;
    final TaskClock.Ticker ticker;
    final CallbackThreads callbacks;
    final JobFactory.Shared jobs;

    SharedParts(Framework framework) {
        EagerClasses.initialize();
        HelperThreads threads = new HelperThreads();
        this.timer = new PoolTimer(threads);
        PoolTimer.Alarm tick = timer.newPassingAlarm();
        this.ticker = new TaskClock.Ticker(System::nanoTime, tick::ringBy);
        tick.setDuty(ticker::tick);
        this.callbacks = new CallbackThreads(threads, timer);
        this.jobs = new JobFactory.Shared(framework, this::currentTaskName, this::currentTenant);
    }

    private @Nullable String currentTenant(String tenantKey) {
        Worker worker = currentWorker.get();
        Job job = worker != null && tenantKey.equals(worker.pool.settings.tenantKey()) ? worker.ownJob() : null;
        return job == null ? null : job.options.tenant();
    }

    private @Nullable String currentTaskName() {
        Worker worker = currentWorker.get();
        Job job = worker == null ? null : worker.ownJob();
        return job == null ? null : job.name.name();
    }
}
