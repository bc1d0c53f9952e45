package dev.pools.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.Objects.requireNonNullElse;
import static java.util.Objects.requireNonNullElseGet;

import dev.pools.Finding;
import dev.pools.PoolChange;
import dev.pools.PoolEvent;
import java.io.ByteArrayOutputStream;
import java.net.ConnectException;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.function.LongSupplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.util.PatternMatchUtils;

/** One receiver of alerts. Logs give only its name, because its URL is a credential. */
final class Webhook {

    private static final Log log = LogFactory.getLog(Webhook.class);
    private static final Duration SHORTEST_BACKOFF = Duration.ofSeconds(1);
    private static final Duration LONGEST_BACKOFF = Duration.ofMinutes(5);
    private static final int MAX_REPLY_BYTES = 8192;

    private final String name;
    private final AlertProperties.Target target;
    private final AlertProperties properties;
    private final String instance;
    private final LongSupplier nanoTime;
    private final Address address;
    private final Outbox outbox;
    private @Nullable HttpClient client;
    private @Nullable Long nextMessageAt;
    private Duration backoff = Duration.ZERO;
    private @Nullable Long retryAfterEndsAt;

    Webhook(
            String name,
            AlertProperties.Target target,
            AlertProperties properties,
            String instance,
            LongSupplier nanoTime) {
        String key = AlertProperties.PREFIX + ".webhooks." + name;
        this.address = new Address(key, target);
        if (!target.secret().isEmpty() && !target.format().signs()) {
            throw new IllegalArgumentException(
                    key + ".secret is set, but " + target.format() + " messages are not signed; remove it");
        }
        this.name = name;
        this.target = target;
        this.properties = properties;
        this.instance = instance;
        this.nanoTime = nanoTime;
        this.outbox = new Outbox(properties.quietPeriod());
    }

    void offer(PoolEvent event) {
        if (wants(event)
                && target.pools().stream().anyMatch(pattern -> PatternMatchUtils.simpleMatch(pattern, event.pool()))) {
            outbox.add(event);
        }
    }

    private boolean wants(PoolEvent event) {
        Finding finding = Alert.findingOf(event);
        if (finding != null) {
            return target.kinds() == null
                    ? finding.kind() != Finding.Kind.UNBOUNDED
                    : target.kinds().contains(finding.kind());
        }
        return target.changes()
                && event instanceof PoolEvent.Changed changed
                && changed.change().source() != PoolChange.Source.ADAPTIVE
                && !changed.change().after().isEmpty();
    }

    /** Sends at most one message, and waits for the reply. Calls never overlap. */
    void flush() {
        long now = nanoTime.getAsLong();
        if (nextMessageAt != null && now - nextMessageAt < 0) {
            return;
        }
        // What an error, such as a full heap, left undelivered in the last call.
        outbox.putBack();
        List<Alert> alerts = outbox.takeDue(now);
        if (alerts.isEmpty()) {
            return;
        }
        DeliveryFailure failure = send(alerts);
        if (failure != null && failure.temporary()) {
            outbox.putBack();
            retryLater(failure);
            return;
        }
        if (failure != null) {
            logLoss(failure.cause(), alerts);
        }
        outbox.delivered(now);
        backoff = Duration.ZERO;
        nextMessageAt = now + properties.minInterval().toNanos();
    }

    /** Sends whatever is left in one last message, at once, unless the receiver has asked us to wait. */
    void flushAll() {
        outbox.putBack();
        List<Alert> alerts = outbox.takeAll();
        if (alerts.isEmpty()) {
            return;
        }
        boolean askedToWait = retryAfterEndsAt != null && nanoTime.getAsLong() - retryAfterEndsAt < 0;
        DeliveryFailure failure =
                askedToWait ? DeliveryFailure.temporary("a Retry-After that outlasts the application") : send(alerts);
        if (failure != null) {
            logLoss(failure.cause(), alerts);
        }
    }

    private void retryLater(DeliveryFailure failure) {
        Duration doubled = Collections.min(List.of(backoff.multipliedBy(2), LONGEST_BACKOFF));
        backoff = Collections.max(List.of(doubled, properties.minInterval(), SHORTEST_BACKOFF));
        Duration wait = Collections.max(List.of(backoff, failure.retryAfter()));
        long now = nanoTime.getAsLong();
        nextMessageAt = now + wait.toNanos();
        retryAfterEndsAt = now + failure.retryAfter().toNanos();
        log.warn("Webhook '" + name + "' failed with " + failure.cause() + "; trying again in " + wait.toSeconds()
                + " s");
    }

    private void logLoss(String cause, List<Alert> alerts) {
        log.warn("Webhook '" + name + "' failed with " + cause + "; giving up on " + alerts.size() + " alert(s)");
    }

    /** Made on the webhook's own thread, from which the client's threads inherit. */
    private HttpClient newClient() {
        // Over plain HTTP the default asks for an upgrade to HTTP/2, which some small receivers fail on.
        return HttpClient.newBuilder()
                .version(HttpClient.Version.HTTP_1_1)
                .connectTimeout(properties.timeout())
                .build();
    }

    private @Nullable DeliveryFailure send(List<Alert> alerts) {
        if (Thread.currentThread().isInterrupted()) {
            return DeliveryFailure.temporary("an interrupt");
        }
        ByteArrayOutputStream reply = new ByteArrayOutputStream();
        // An OutOfMemoryError ends a client's selector thread for good, so one is kept only once it is seen to work.
        HttpClient used = requireNonNullElseGet(client, this::newClient);
        client = null;
        Future<HttpResponse<Void>> exchange = used.sendAsync(
                target.format().request(address, target.secret(), instance, alerts, Instant.now()),
                HttpResponse.BodyHandlers.ofByteArrayConsumer(
                        part -> part.filter(_ -> reply.size() < MAX_REPLY_BYTES).ifPresent(reply::writeBytes)));
        try {
            // A request's own time-out ends at the headers, and would let a reply trickle for ever.
            HttpResponse<Void> response = exchange.get(properties.timeout().toNanos(), TimeUnit.NANOSECONDS);
            client = used;
            String refusal = target.format().refusal(response.statusCode(), reply.toString(UTF_8));
            return refusal == null ? null : DeliveryFailure.of(refusal, response);
        } catch (TimeoutException ex) {
            return DeliveryFailure.temporary(
                    "no reply within " + properties.timeout().toMillis() + " ms");
        } catch (ExecutionException ex) {
            client = ex.getCause() instanceof ConnectException ? used : null;
            // Its message may quote the URL.
            return DeliveryFailure.temporary(
                    requireNonNullElse(ex.getCause(), ex).getClass().getSimpleName());
        } catch (InterruptedException ex) {
            Thread.currentThread().interrupt();
            return DeliveryFailure.temporary("an interrupt");
        } finally {
            exchange.cancel(true);
        }
    }
}
