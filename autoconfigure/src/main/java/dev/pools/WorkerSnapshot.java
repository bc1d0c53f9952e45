package dev.pools;

import java.time.Duration;
import org.jspecify.annotations.Nullable;

/**
 * One of a pool's workers.
 *
 * @param runningFor the age of its task; null while it is idle
 * @param taskName the name of its task; null while it is idle
 */
public record WorkerSnapshot(
        Thread thread,
        @Nullable Duration runningFor,
        @Nullable String taskName,
        @Nullable String tenant) {}
