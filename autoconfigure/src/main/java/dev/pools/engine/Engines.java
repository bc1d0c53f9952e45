package dev.pools.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.AwaitedTask;
import dev.pools.PoolSettings;
import dev.pools.engine.task.Framework;
import java.time.Duration;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import org.jspecify.annotations.Nullable;

/** Makes an application's pools, and knows them all, so that they can pause and drain together. */
public final class Engines {

    private final SharedParts shared;
    private final Queue<PoolEngine> pools = new ConcurrentLinkedQueue<>();

    private final @Nullable ClassLoader classLoader = Thread.currentThread().getContextClassLoader();
    private boolean paused;

    public Engines(Framework framework) {
        this.shared = new SharedParts(framework);
    }

    /** Makes the engines of a child context. Its pools pause and drain apart from the parent's, but share its helpers. */
    public Engines(Engines parent) {
        this.shared = parent.shared;
    }

    /** Makes a pool, with no worker yet, from complete and valid settings. */
    public synchronized PoolEngine create(String name, PoolSettings settings, Collaborators collaborators) {
        // Workers get the class loader of the thread that makes their pool, which may be any thread.
        Thread thread = Thread.currentThread();
        ClassLoader callers = thread.getContextClassLoader();
        thread.setContextClassLoader(classLoader);
        try {
            PoolEngine engine = new PoolEngine(name, settings, collaborators, shared);
            engine.parts.shutdown.setPaused(paused);
            pools.add(engine);
            return engine;
        } finally {
            thread.setContextClassLoader(callers);
        }
    }

    /** Stops and forgets a pool that never went into use. */
    public void discard(PoolEngine engine) {
        engine.parts.shutdown.shutdown();
        pools.remove(engine);
    }

    /** Lets every pool finish its work, stops them all, and gives up on what is left when the time is up. */
    public void drain(Duration allowed) {
        drain(allowed, false);
    }

    /** The same, but a pool that finishes in time goes on taking tasks, until it is {@linkplain #drain drained}. */
    public void drainAndStayOpen(Duration allowed) {
        drain(allowed, true);
    }

    private void drain(Duration allowed, boolean stayOpen) {
        String why = "They could not finish within spring.lifecycle.timeout-per-shutdown-phase"
                + Messages.inMillis(NANOSECONDS.convert(allowed));
        new Drain(unfinished(), allowed).run(shared.currentWorker.get(), stayOpen, why);
    }

    /** Stops every pool at once, interrupting its tasks and failing their futures. The sentence is for the log. */
    public void abandon(String why) {
        new Drain(unfinished(), Duration.ZERO).run(shared.currentWorker.get(), false, why);
    }

    /** Has the pools start no more tasks, and waits this long for those that are running. They still take tasks. */
    public void pause(Duration allowed) {
        setPaused(true);
        new Drain(unfinished(), allowed).awaitQuiet();
    }

    public void resume() {
        setPaused(false);
    }

    private synchronized void setPaused(boolean paused) {
        this.paused = paused;
        unfinished().forEach(pool -> pool.setPaused(paused));
    }

    /** Returns whether no pool has a task that is running or ready to. */
    public boolean isIdle() {
        return new Drain(unfinished(), Duration.ZERO).isIdle();
    }

    private List<PoolShutdown> unfinished() {
        return pools.stream()
                .map(engine -> engine.parts.shutdown)
                .filter(pool -> !pool.isTerminated() && !pool.isAbandoned())
                .toList();
    }

    /** Returns the tasks, in any pool, for which one pool's workers wait. */
    public List<AwaitedTask> awaitedBy(PoolEngine engine) {
        AwaitedTasks awaited = new AwaitedTasks(engine.parts.set);
        pools.forEach(other -> awaited.search(other.pool().name(), other.parts.backlog, other.parts.set));
        return awaited.list();
    }

    /** Counts the task that the calling worker is running as failed, though it will return normally. */
    public void reportFailure(Throwable failure) {
        Worker worker = shared.currentWorker.get();
        if (worker != null && worker.ownJob() != null) {
            worker.reportedFailure = failure;
        }
    }
}
