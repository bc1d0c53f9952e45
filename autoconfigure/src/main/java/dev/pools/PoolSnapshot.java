package dev.pools;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * One pool at one moment.
 *
 * @param settings what is in force, read back from the running pool
 * @param configured what the configuration asks for, or what an adopted pool's owner last set
 * @param overrides the live settings that were changed on this instance alone
 * @param awaitingRestart settings whose configured value cannot take effect while the pool runs
 */
public record PoolSnapshot(
        String name,
        Origin origin,
        PoolSettings settings,
        PoolSettings configured,
        List<Overridden> overrides,
        List<Setting<?>> awaitingRestart,
        PoolStats stats) {

    /** Where a pool comes from. */
    public enum Origin {
        /** From {@code pools.*}. */
        CONFIGURED,
        /** From {@link PoolRegistry#create}. */
        CREATED,
        /** No longer in the configuration, but still running, because beans hold it. */
        REMOVED,
        /** Made by the application or its server, and only observed. */
        ADOPTED;

        @Override
        public String toString() {
            return Spelling.dashed(this);
        }
    }

    /**
     * A value laid over the configured one.
     *
     * @param expiresAt null if it lasts until a reset or restart
     */
    public record Overridden(
            Setting<?> setting,
            Object value,
            @Nullable Instant expiresAt,
            @Nullable String reason) {}
}
