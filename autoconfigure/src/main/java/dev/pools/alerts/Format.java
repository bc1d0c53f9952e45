package dev.pools.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.URLEncoder;
import java.net.http.HttpRequest;
import java.security.GeneralSecurityException;
import java.time.Instant;
import java.util.Base64;
import java.util.HashMap;
import java.util.HexFormat;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.json.JsonParseException;
import org.springframework.boot.json.JsonParserFactory;
import org.springframework.boot.json.JsonWriter;

/** How a service wants its messages written and signed, and how it reports a refusal. */
enum Format {
    /** Every field, for a receiver of your own. */
    JSON,
    /** A Slack incoming webhook. */
    SLACK,
    /** A DingTalk custom robot. */
    DINGTALK,
    /** A WeCom group robot. */
    WECOM,
    /** A Lark or Feishu custom bot. */
    LARK;

    /** WeCom takes 2,048 bytes of text, the least of all; the rest is room for the closing line. */
    private static final int MAX_TEXT_BYTES = 2000;

    boolean signs() {
        return this != SLACK && this != WECOM;
    }

    /** @param secret empty to send the message unsigned */
    HttpRequest request(Address address, String secret, String instance, List<Alert> alerts, Instant now) {
        URI url = address.url;
        String body = JsonWriter.standard().writeToString(body(secret, instance, alerts, now));
        HttpRequest.Builder request = HttpRequest.newBuilder(url)
                .header("Content-Type", "application/json; charset=utf-8")
                .POST(HttpRequest.BodyPublishers.ofString(body));
        address.headers.forEach(request::setHeader);
        if (this == JSON && !secret.isEmpty()) {
            request.header("X-Pools-Signature", "sha256=" + HexFormat.of().formatHex(hmac(secret, body)));
        }
        if (this == DINGTALK && !secret.isEmpty()) {
            long millis = now.toEpochMilli();
            String sign = URLEncoder.encode(base64(hmac(secret, millis + "\n" + secret)), UTF_8);
            request.uri(URI.create(
                    url + (url.getRawQuery() == null ? "?" : "&") + "timestamp=" + millis + "&sign=" + sign));
        }
        return request.build();
    }

    private Map<String, ?> body(String secret, String instance, List<Alert> alerts, Instant now) {
        return switch (this) {
            case JSON ->
                Map.of(
                        "instance", instance,
                        "time", now.toString(),
                        "alerts", alerts.stream().map(Alert::fields).toList());
            case SLACK -> Map.of("text", text(instance, alerts), "mrkdwn", false);
            case DINGTALK, WECOM -> Map.of("msgtype", "text", "text", Map.of("content", text(instance, alerts)));
            case LARK -> {
                Map<String, Object> body =
                        new HashMap<>(Map.of("msg_type", "text", "content", Map.of("text", text(instance, alerts))));
                if (!secret.isEmpty()) {
                    // Lark makes the time and the secret the key, and signs an empty message with it.
                    body.put("timestamp", Long.toString(now.getEpochSecond()));
                    body.put("sign", base64(hmac(now.getEpochSecond() + "\n" + secret, "")));
                }
                yield body;
            }
        };
    }

    private String text(String instance, List<Alert> alerts) {
        String text = plain("Pools: " + instance);
        for (int i = 0; i < alerts.size(); i++) {
            String longer = text + "\n" + plain(alerts.get(i).text());
            if (longer.getBytes(UTF_8).length > MAX_TEXT_BYTES) {
                return text + "\nAnd " + (alerts.size() - i) + " more: see /actuator/pools.";
            }
            text = longer;
        }
        return text;
    }

    /** Even in a text message, angle brackets make mentions and links. Only Slack has an escape for them. */
    private String plain(String text) {
        return this == SLACK
                ? text.replace("&", "&amp;").replace("<", "&lt;").replace(">", "&gt;")
                : text.replace('<', '‹').replace('>', '›').replace("](", "] (");
    }

    /** Returns why the service refused a message, or null if it took it. Its own words may quote the URL. */
    @Nullable
    String refusal(int status, String reply) {
        if (status / 100 != 2) {
            return "HTTP status " + status;
        }
        if (this == JSON || this == SLACK) {
            return null;
        }
        String field = this == LARK ? "code" : "errcode";
        try {
            Map<String, Object> fields = JsonParserFactory.getJsonParser().parseMap(reply);
            // Jackson makes null of the JSON text "null".
            if (fields != null && fields.get(field) instanceof Number code) {
                return code.longValue() == 0 ? null : field + " " + code.longValue();
            }
            return "a reply with no " + field;
        } catch (JsonParseException ex) {
            return "a reply that is not JSON";
        }
    }

    private static byte[] hmac(String key, String message) {
        try {
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(key.getBytes(UTF_8), mac.getAlgorithm()));
            return mac.doFinal(message.getBytes(UTF_8));
        } catch (GeneralSecurityException ex) {
            throw new IllegalStateException("Every Java platform has HmacSHA256", ex);
        }
    }

    private static String base64(byte[] bytes) {
        return Base64.getEncoder().encodeToString(bytes);
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT);
    }
}
