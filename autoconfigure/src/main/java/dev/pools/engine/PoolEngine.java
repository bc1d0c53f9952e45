package dev.pools.engine;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.QUEUE_TYPE;
import static dev.pools.Setting.TYPE;

import dev.pools.Pool;
import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.PoolType;
import dev.pools.WorkerSnapshot;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Assembles a pool, and is the handle by which the registry changes it. */
public final class PoolEngine {

    final StandardPool standard;
    private final Pool pool;

    PoolEngine(
            String name,
            PoolSettings settings,
            Collaborators collaborators,
            ThreadLocal<@Nullable Worker> currentWorker) {
        Backlog backlog = new Backlog(name, Store.of(settings.get(QUEUE_TYPE), settings.get(QUEUE_CAPACITY)));
        Feed feed = new Feed(new Crew(Tuning.of(name, settings, 0), backlog, currentWorker));
        if (settings.get(TYPE) == PoolType.SCHEDULED) {
            ScheduledPool scheduled = new ScheduledPool(feed, collaborators);
            this.standard = scheduled.inner;
            this.pool = scheduled;
        } else {
            this.standard = new StandardPool(feed, collaborators, null);
            this.pool = standard;
        }
    }

    /** Returns the executor that the application is given. */
    public Pool pool() {
        return pool;
    }

    public PoolSettings settings() {
        return standard.settings();
    }

    public PoolStats stats() {
        return standard.stats();
    }

    public List<WorkerSnapshot> workers() {
        return Readings.workers(standard.crew);
    }

    public void apply(PoolSettings target) {
        standard.retune(Tuning.of(standard.name(), target, standard.getCorePoolSize()));
    }

    /**
     * Runs an adaptive pool on this many threads, kept between its {@code core-size} (at least 1) and {@code max-size}.
     * Does nothing while {@code adaptive} is off. Calls never overlap with each other or with {@link #apply}.
     */
    public void adaptTo(int threads) {
        if (settings().get(ADAPTIVE)) {
            standard.retune(Tuning.of(standard.name(), settings(), threads));
        }
    }
}
