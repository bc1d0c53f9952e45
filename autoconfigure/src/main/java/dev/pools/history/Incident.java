package dev.pools.history;

import dev.pools.Finding;
import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * A stretch of time in which a pool had findings.
 *
 * @param start when the trouble began, which may be before the first finding opened
 * @param end when a symptom last showed; null while a finding is open
 * @param kinds of all its findings, the most urgent first
 * @param finding the one that explains it best
 * @param counts what became of the tasks meanwhile
 * @param stack the top of a typical busy worker's stack; empty if none was taken
 */
public record Incident(
        Instant start,
        @Nullable Instant end,
        List<Finding.Kind> kinds,
        Finding finding,
        Levels peaks,
        Counts counts,
        List<StackTraceElement> stack) {}
