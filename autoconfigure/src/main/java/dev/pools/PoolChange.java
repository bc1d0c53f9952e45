package dev.pools;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A change that was applied to a pool.
 *
 * @param before the old values of the settings that changed
 * @param after their new values; empty if no setting changed, as when an adaptive pool moves within its bounds
 * @param notes what its author should know, such as that a new value has no effect yet
 */
public record PoolChange(
        String pool,
        Instant time,
        Source source,
        @Nullable String principal,
        @Nullable String reason,
        PoolSettings before,
        PoolSettings after,
        List<String> notes) {

    /** Where a change came from. */
    public enum Source {
        /** The actuator endpoint, over HTTP or JMX. */
        ENDPOINT,
        /** {@link PoolRegistry}, or one of the JDK's setters. */
        CODE,
        /** A reload of the configuration. */
        CONFIGURATION,
        /** The end of an override's time to live. */
        EXPIRY,
        /** An adaptive pool's own decision. */
        ADAPTIVE;

        @Override
        public String toString() {
            return Spelling.dashed(this);
        }
    }
}
