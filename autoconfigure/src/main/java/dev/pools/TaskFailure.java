package dev.pools;

import java.time.Instant;
import java.util.List;
import org.jspecify.annotations.Nullable;

/**
 * The failures of one task name with one type of exception. All but the count describe a recent one of them.
 *
 * @param type the exception's class name
 * @param message the exception's message, which can hold secrets
 * @param stack the top of the exception's stack trace
 */
public record TaskFailure(
        String taskName,
        String type,
        long count,
        Instant time,
        @Nullable String tenant,
        @Nullable String message,
        List<StackTraceElement> stack) {}
