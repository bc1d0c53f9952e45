package dev.pools.control;

import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** How reloads of the configuration have gone. */
public interface ReloadStatus {

    /** Returns how many reloads found a good configuration, whether or not it differed. */
    long successes();

    /** Returns how many reloads were refused, leaving the last good settings in force. */
    long failures();

    /** Returns why the latest reload was refused, or null if it was good or there has been none. */
    @Nullable
    Failure failure();

    /**
     * A refused reload.
     *
     * @param time when reloads began to fail for this reason
     */
    record Failure(Instant time, String message) {}
}
