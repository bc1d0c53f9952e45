package dev.pools.diagnosis;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * When findings open and close.
 *
 * @param window How long a backlog must last to raise a finding, and the span over which rates are measured.
 * @param clearAfter How long a symptom must be gone before its finding closes.
 * @param maxWait How long a task may wait for a thread before the pool counts as behind.
 * @param queueUsage Share of the queue's capacity from which the pool counts as behind.
 * @param stalledAfter How long tasks may wait while none finishes.
 * @param minRejections How many tasks must be rejected, discarded or expired within the window.
 * @param minFailures How many tasks must fail, within the window or in a row.
 * @param failureRatio Share of the tasks that ran within the window that must have failed.
 * @param slowdown How many times longer than usual tasks must run for a backlog to be blamed on them.
 */
@ConfigurationProperties(prefix = "management.pools.findings", ignoreUnknownFields = false)
public record Thresholds(
        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
        Duration window,

        @DefaultValue("10s") @DurationUnit(ChronoUnit.SECONDS)
        Duration clearAfter,

        @DefaultValue("1s") @DurationUnit(ChronoUnit.SECONDS)
        Duration maxWait,

        @DefaultValue("0.8") double queueUsage,

        @DefaultValue("30s") @DurationUnit(ChronoUnit.SECONDS)
        Duration stalledAfter,

        @DefaultValue("1") int minRejections,
        @DefaultValue("5") int minFailures,
        @DefaultValue("0.25") double failureRatio,
        @DefaultValue("2") double slowdown) {

    public Thresholds {
        requireBetween("window", window, Duration.ofSeconds(1), Duration.ofMinutes(10));
        requireBetween("clear-after", clearAfter, Duration.ZERO, Duration.ofDays(1));
        requireBetween("max-wait", maxWait, Duration.ofMillis(1), Duration.ofDays(1));
        requireBetween("queue-usage", queueUsage, 0.01, 1.0);
        requireBetween("stalled-after", stalledAfter, Duration.ofSeconds(1), Duration.ofDays(1));
        requireBetween("min-rejections", minRejections, 1, Integer.MAX_VALUE);
        requireBetween("min-failures", minFailures, 1, Integer.MAX_VALUE);
        requireBetween("failure-ratio", failureRatio, 0.0, 1.0);
        requireBetween("slowdown", slowdown, 1.0, 1000.0);
    }

    private static <T extends Comparable<T>> void requireBetween(String key, T value, T least, T most) {
        if (value.compareTo(least) < 0 || value.compareTo(most) > 0) {
            throw new IllegalArgumentException("management.pools.findings." + key + " is " + value
                    + "; give a value from " + least + " to " + most);
        }
    }
}
