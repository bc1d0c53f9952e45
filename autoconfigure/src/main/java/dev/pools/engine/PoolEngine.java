package dev.pools.engine;

import static dev.pools.Setting.ADAPTIVE;
import static dev.pools.Setting.TYPE;

import dev.pools.Pool;
import dev.pools.PoolSettings;
import dev.pools.PoolStats;
import dev.pools.PoolType;
import dev.pools.QueuedTasks;
import dev.pools.WorkerSnapshot;
import java.util.List;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/** The handle by which the registry reads and changes one pool. */
public final class PoolEngine {

    final PoolParts parts;
    private final Pool pool;

    PoolEngine(String name, PoolSettings settings, Collaborators collaborators, SharedParts shared) {
        this.parts = new PoolParts(EffectiveSettings.of(name, settings, 0), collaborators, shared);
        StandardPool standard = new StandardPool(parts, collaborators.setters());
        this.pool = settings.get(TYPE) == PoolType.SCHEDULED
                ? new ScheduledPool(standard, parts, collaborators.setters())
                : standard;
        parts.intake.executor = (ThreadPoolExecutor) pool;
    }

    /** Returns the executor that the application is given. */
    public Pool pool() {
        return pool;
    }

    /** Returns the settings in force. */
    public PoolSettings settings() {
        return parts.state.settings.all();
    }

    public PoolStats stats() {
        return parts.reader.stats();
    }

    public List<WorkerSnapshot> workers() {
        return parts.reader.workers();
    }

    /** Returns the stack frame of the application's code that shut the pool down; null if none has. */
    public @Nullable String shutDownBy() {
        return parts.state.shutDownBy;
    }

    public QueuedTasks queuedTasks() {
        return parts.reader.queued();
    }

    /** Moves to a whole, valid set of settings. Calls never overlap. */
    public void apply(PoolSettings target) {
        parts.apply(EffectiveSettings.of(pool.name(), target, parts.state.settings.core()));
    }

    /**
     * Runs an adaptive pool on this many threads, kept between its {@code core-size} (at least 1) and {@code max-size}.
     * Does nothing while {@code adaptive} is off. Calls never overlap with each other or with {@link #apply}.
     */
    public void adaptTo(int threads) {
        if (settings().get(ADAPTIVE)) {
            parts.apply(EffectiveSettings.of(pool.name(), settings(), threads));
        }
    }
}
