package dev.pools;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * A request to override settings.
 *
 * @param settings the new values; with none, the ttl applies to all of the pool's overrides
 * @param ttl how long the override lasts from now. With null, a setting that is overridden already keeps its expiry,
 *     and otherwise the change lasts until a reset or restart. {@code ChronoUnit.FOREVER.getDuration()} removes an expiry
 * @param reason null to keep the override's earlier reason, if it has one
 */
public record ChangeRequest(
        PoolSettings settings,
        @Nullable Duration ttl,
        @Nullable String reason,
        PoolChange.Source source,
        @Nullable String principal) {

    /** Returns a request from code, with no ttl and no reason. */
    public static ChangeRequest of(PoolSettings settings) {
        return new ChangeRequest(settings, null, null, PoolChange.Source.CODE, null);
    }

    /** Returns a copy that is undone after this long. */
    public ChangeRequest lasting(Duration ttl) {
        return new ChangeRequest(settings, ttl, reason, source, principal);
    }

    /** Returns a copy that gives this reason in the history and the log. */
    public ChangeRequest because(String reason) {
        return new ChangeRequest(settings, ttl, reason, source, principal);
    }
}
