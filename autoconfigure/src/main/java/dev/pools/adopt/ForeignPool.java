package dev.pools.adopt;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.KEEP_ALIVE;
import static dev.pools.Setting.MAX_SIZE;

import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.WorkerSnapshot;
import dev.pools.control.ManagedPool;
import java.time.Duration;
import java.util.List;
import java.util.Set;
import org.jspecify.annotations.Nullable;

/** An executor that the application or its server made, read and resized through its public methods. */
abstract class ForeignPool implements ManagedPool {

    static final Set<Setting<?>> SIZES_AND_KEEP_ALIVE = Set.of(CORE_SIZE, MAX_SIZE, KEEP_ALIVE);

    /** Returns the settings that the executor has setters for. */
    abstract Set<Setting<?>> changeable();

    abstract boolean isStopped();

    abstract void setCoreSize(int size);

    abstract void setMaxSize(int size);

    abstract void setKeepAlive(Duration keepAlive);

    @Override
    public List<WorkerSnapshot> workers() {
        return List.of();
    }

    @Override
    public @Nullable String whyFixed(Setting<?> setting) {
        if (isStopped()) {
            return "its owner has stopped it";
        }
        if (changeable().contains(setting)) {
            return null;
        }
        return "this adopted pool can change only "
                + Setting.all().stream().filter(changeable()::contains).toList()
                + ". A pool under pools.* can change more";
    }

    @Override
    public void apply(PoolSettings target) {
        PoolSettings live = settings();
        PoolSettings changed = target.only(key -> !target.find(key).equals(live.find(key)));
        // The core size may never pass the maximum, not even between two calls.
        if (target.get(CORE_SIZE) > live.get(CORE_SIZE)) {
            changed.find(MAX_SIZE).ifPresent(this::setMaxSize);
            changed.find(CORE_SIZE).ifPresent(this::setCoreSize);
        } else {
            changed.find(CORE_SIZE).ifPresent(this::setCoreSize);
            changed.find(MAX_SIZE).ifPresent(this::setMaxSize);
        }
        changed.find(KEEP_ALIVE).ifPresent(this::setKeepAlive);
    }
}
