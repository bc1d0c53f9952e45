package dev.pools.alerts;

import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.time.format.DateTimeParseException;

/**
 * Why a message was not delivered.
 *
 * @param cause safe to log: it holds neither the URL nor the server's words
 * @param temporary whether the same request may succeed later
 * @param retryAfter how long the receiver asked us to wait; zero if it did not
 */
record DeliveryFailure(String cause, boolean temporary, Duration retryAfter) {

    private static final Duration LONGEST_RETRY_AFTER = Duration.ofDays(1);

    static DeliveryFailure temporary(String cause) {
        return new DeliveryFailure(cause, true, Duration.ZERO);
    }

    /** Chat services report a rate limit with a code of their own in a 2xx reply, so such a refusal is temporary. */
    static DeliveryFailure of(String cause, HttpResponse<?> reply) {
        int status = reply.statusCode();
        boolean temporary = status < 300 || status >= 500 || status == 408 || status == 429;
        Duration asked = reply.headers()
                .firstValue("Retry-After")
                .map(DeliveryFailure::parse)
                .orElse(Duration.ZERO);
        return new DeliveryFailure(
                cause, temporary, asked.compareTo(LONGEST_RETRY_AFTER) > 0 ? LONGEST_RETRY_AFTER : asked);
    }

    /** The header holds a number of seconds or an HTTP date. */
    private static Duration parse(String retryAfter) {
        if (retryAfter.matches("\\d{1,18}")) {
            return Duration.ofSeconds(Long.parseLong(retryAfter));
        }
        try {
            Instant until = ZonedDateTime.parse(retryAfter, DateTimeFormatter.RFC_1123_DATE_TIME)
                    .toInstant();
            Instant now = Instant.now();
            return until.isAfter(now) ? Duration.between(now, until) : Duration.ZERO;
        } catch (DateTimeParseException neither) {
            return Duration.ZERO;
        }
    }
}
