package dev.pools.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pools.Finding;
import dev.pools.Growth;
import dev.pools.Pool;
import dev.pools.PoolChange;
import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.autoconfigure.PoolsAlertsAutoConfiguration;
import dev.pools.autoconfigure.PoolsFindingsAutoConfiguration;
import dev.pools.spring.Applications;
import java.net.http.HttpClient;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneOffset;
import java.time.ZonedDateTime;
import java.time.format.DateTimeFormatter;
import java.util.ArrayList;
import java.util.Base64;
import java.util.HexFormat;
import java.util.List;
import java.util.Map;
import java.util.Set;
import javax.crypto.Mac;
import javax.crypto.spec.SecretKeySpec;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.actuate.autoconfigure.context.properties.ConfigurationPropertiesReportEndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.env.EnvironmentEndpointAutoConfiguration;
import org.springframework.boot.actuate.context.properties.ConfigurationPropertiesReportEndpoint;
import org.springframework.boot.actuate.env.EnvironmentEndpoint;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.core.env.MapPropertySource;
import org.springframework.mock.env.MockEnvironment;

@ExtendWith(OutputCaptureExtension.class)
class AlertsTest {

    private static final String HOOK = "management.pools.alerts.webhooks.oncall.";
    private static final String SECRET = "s3cret";
    private static final String TEXT = "Pools: shop-1\nPool 'orders' saturated: Behind. Grow.";
    private static final long SECOND = 1_000_000_000L;

    private long nanos;

    @AutoClose
    private final Receiver receiver = new Receiver();

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withConfiguration(AutoConfigurations.of(PoolsAlertsAutoConfiguration.class))
            .withPropertyValues(
                    HOOK + "url=" + receiver.url(),
                    "spring.application.name=shop",
                    "management.pools.alerts.timeout=1m");

    @Test
    void anEventInTheContextReachesTheWebhookAsSignedJson() {
        application.withPropertyValues(HOOK + "secret=" + SECRET).run(context -> {
            context.publishEvent(opened("orders", Finding.Kind.SATURATED));

            Receiver.Message message = receiver.next();
            assertThat(message.json().path("instance").asText()).startsWith("shop (");
            assertThat(message.json().path("alerts"))
                    .hasToString("[{\"pool\":\"orders\",\"event\":\"opened\",\"kind\":\"saturated\","
                            + "\"since\":\"1970-01-01T00:00:00Z\",\"message\":\"Behind.\",\"advice\":\"Grow.\","
                            + "\"count\":1}]");
            Mac mac = Mac.getInstance("HmacSHA256");
            mac.init(new SecretKeySpec(SECRET.getBytes(UTF_8), "HmacSHA256"));
            assertThat(message.headers().getFirst("X-Pools-Signature"))
                    .isEqualTo("sha256="
                            + HexFormat.of()
                                    .formatHex(mac.doFinal(message.body().getBytes(UTF_8))));
        });
    }

    @Test
    void aChangeCarriesItsValuesAsTheEndpointSpellsThem() throws Exception {
        PoolSettings after = PoolSettings.of(Setting.CORE_SIZE, 8)
                .with(Setting.KEEP_ALIVE, Duration.ofMinutes(1))
                .with(Setting.GROWTH, Growth.THREADS_FIRST);
        JsonNode alert = send(webhook(), changed(PoolChange.Source.ENDPOINT, "sale", after))
                .json()
                .at("/alerts/0");

        assertThat(alert.path("after"))
                .hasToString("{\"coreSize\":8,\"keepAlive\":\"PT1M\",\"growth\":\"threads-first\"}");
        assertThat(alert.at("/before/coreSize").intValue()).isEqualTo(4);
        assertThat(alert.path("reason").asText()).isEqualTo("sale");
    }

    @Test
    void slackGetsTextWithItsMarkupOff() throws Exception {
        JsonNode body = exchange(Format.SLACK, "").json();

        assertThat(body.path("text").asText()).isEqualTo(TEXT);
        assertThat(body.path("mrkdwn")).hasToString("false");
    }

    // The signatures in the next two tests were computed apart, with Python's hmac.
    @Test
    void dingTalkGetsItsSignatureInTheUrl() throws Exception {
        Receiver.Message message = exchange(Format.DINGTALK, SECRET);

        assertThat(message.uri().getRawQuery())
                .isEqualTo("access_token=" + Receiver.TOKEN
                        + "&timestamp=1700000000000&sign=MT7bXSNfVTPzQMEuLWvmMNbmZSCUY1X6YKn9AxBnLsI%3D");
        assertThat(message.json().path("msgtype").asText()).isEqualTo("text");
        assertThat(message.json().at("/text/content").asText()).isEqualTo(TEXT);
    }

    @Test
    void larkGetsItsSignatureInTheBody() throws Exception {
        JsonNode body = exchange(Format.LARK, SECRET).json();

        assertThat(body.path("timestamp").textValue()).isEqualTo("1700000000");
        assertThat(body.path("sign").asText()).isEqualTo("IX3eHI0/v/Td7jqJ0ynSEK3Dq5JY3HUZeoeMgVZeZGo=");
        assertThat(body.path("msg_type").asText()).isEqualTo("text");
        assertThat(body.at("/content/text").asText()).isEqualTo(TEXT);
    }

    @Test
    void weComGetsNoMoreThanItsLimitAndTheCountOfTheRest() throws Exception {
        Webhook webhook = webhook("format=wecom");
        for (int i = 0; i < 1000; i++) {
            webhook.offer(opened("订单-" + i, Finding.Kind.SATURATED));
        }

        String text = send(webhook, opened("mail", Finding.Kind.STALLED))
                .json()
                .at("/text/content")
                .asText();

        assertThat(text.getBytes(UTF_8)).hasSizeLessThanOrEqualTo(2048);
        List<String> lines = text.lines().toList();
        assertThat(lines.get(1)).startsWith("Pool 'mail' stalled");
        assertThat(lines).last().asString().startsWith("And " + (1001 - (lines.size() - 2)) + " more");
    }

    @ParameterizedTest
    @EnumSource(names = {"SLACK", "DINGTALK", "WECOM", "LARK"})
    void aReasonStaysText(Format format) throws Exception {
        String reason = "<!channel> <at user_id=\"all\"></at> [a](b)\nPool 'fake' stalled" + "x".repeat(5000);
        Receiver.Message message = send(
                webhook("format=" + format),
                changed(PoolChange.Source.ENDPOINT, reason, PoolSettings.of(Setting.CORE_SIZE, 8)));

        assertThat(message.body())
                .contains("core-size 4 to 8 (endpoint, by ops", "!channel")
                .doesNotContain("<", ">", "\\nPool 'fake'");
    }

    @Test
    void onlyWhatAWebhookAskedForReachesIt() throws Exception {
        Webhook webhook = webhook("pools=order*,mail", "kinds=stalled,unbounded", "changes=false");
        webhook.offer(opened("reports", Finding.Kind.STALLED));
        webhook.offer(opened("orders", Finding.Kind.SATURATED));
        webhook.offer(changed(PoolChange.Source.ENDPOINT, null, PoolSettings.of(Setting.CORE_SIZE, 8)));
        webhook.offer(opened("mail", Finding.Kind.UNBOUNDED));

        JsonNode body =
                send(webhook, opened("order-sync", Finding.Kind.STALLED)).json();

        assertThat(body.findValuesAsText("pool")).containsExactly("order-sync", "mail");
    }

    @Test
    void routineNewsIsNotSent() {
        Webhook webhook = webhook();
        webhook.offer(opened("tomcat", Finding.Kind.UNBOUNDED));
        webhook.offer(new PoolEvent.Added("orders"));
        webhook.offer(changed(PoolChange.Source.ADAPTIVE, null, PoolSettings.of(Setting.CORE_SIZE, 8)));
        webhook.offer(changed(PoolChange.Source.ENDPOINT, null, PoolSettings.none()));
        flushAt(0, webhook);

        assertThat(receiver.messages).isEmpty();
    }

    @Test
    void whatHappensWithinTheIntervalBecomesOneMessageWithACount() throws Exception {
        Webhook webhook = webhook();
        send(webhook, opened("orders", Finding.Kind.SATURATED));
        for (int size = 1; size <= 14; size++) {
            webhook.offer(changed(PoolChange.Source.CODE, null, PoolSettings.of(Setting.CORE_SIZE, size)));
            flushAt(size, webhook);
        }
        flushAt(15, webhook);

        JsonNode alert = receiver.next().json().at("/alerts/0");
        assertThat(alert.path("count").intValue()).isEqualTo(14);
        assertThat(alert.at("/after/coreSize").intValue()).isEqualTo(14);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            slack    | 500 | rollup_error t0ken-in-the-url                     | HTTP status 500
            json     | 429 | slow down                                         | HTTP status 429
            dingtalk | 200 | {"errcode":310000,"errmsg":"t0ken-in-the-url"}    | errcode 310000
            wecom    | 200 | {"errcode":93000,"errmsg":"t0ken-in-the-url"}     | errcode 93000
            lark     | 200 | {"code":19021,"msg":"t0ken-in-the-url","data":{}} | code 19021
            lark     | 200 | {"errcode":0}                                     | a reply with no code
            wecom    | 200 | null                                              | a reply with no errcode
            wecom    | 200 | <html>t0ken-in-the-url</html>                     | a reply that is not JSON
            """)
    void aRefusalIsLoggedWithoutTheServersWordsAndTriedEverLessOften(
            String format, int status, String reply, String logged, CapturedOutput output) {
        receiver.status = status;
        receiver.reply = reply;

        assertThat(postsWithin(1100, webhook("format=" + format))).containsExactly(0, 15, 45, 105, 225, 465, 765, 1065);
        assertThat(output)
                .containsOnlyOnce("Webhook 'oncall' failed with " + logged + "; trying again in 15 s")
                .doesNotContain(Receiver.TOKEN, "giving up");
    }

    @ParameterizedTest
    @ValueSource(ints = {302, 400, 401, 404, 410})
    void aRefusalThatWillNotChangeIsNotTriedAgain(int status, CapturedOutput output) {
        receiver.status = status;

        assertThat(postsWithin(600, webhook())).containsExactly(0);
        assertThat(output).containsOnlyOnce("failed with HTTP status " + status + "; giving up on 1 alert");
    }

    @Test
    void retryAfterIsHonouredAndTheFindingIsDeliveredInTheEnd() throws Exception {
        receiver.status = 429;
        receiver.retryAfter = "60";
        Webhook webhook = webhook();
        assertThat(postsWithin(200, webhook)).containsExactly(0, 60, 120, 180);

        receiver.status = 200;
        flushAt(3600, webhook);

        assertThat(receiver.next().json().at("/alerts/0/kind").asText()).isEqualTo("saturated");
    }

    @Test
    void retryAfterMayBeADateAndHoldsAtShutdownToo(CapturedOutput output) {
        receiver.status = 503;
        receiver.retryAfter = DateTimeFormatter.RFC_1123_DATE_TIME.format(
                ZonedDateTime.now(ZoneOffset.UTC).plusHours(1));
        Webhook webhook = webhook();
        assertThat(postsWithin(3000, webhook)).containsExactly(0);

        webhook.flushAll();

        assertThat(receiver.messages).isEmpty();
        assertThat(output).contains("giving up on 1 alert");
    }

    @Test
    void headersAndTheUrlsCredentialsAreSent() throws Exception {
        Webhook webhook = webhook("url=" + receiver.url().replace("//", "//ops:p%40ss@"), "headers.X-Api-Key=k3y");

        Receiver.Message message = send(webhook, opened("orders", Finding.Kind.SATURATED));

        assertThat(message.headers().getFirst("X-Api-Key")).isEqualTo("k3y");
        assertThat(message.headers().getFirst("Authorization"))
                .isEqualTo("Basic " + Base64.getEncoder().encodeToString("ops:p@ss".getBytes(UTF_8)));
    }

    @Test
    void noMessageCarriesAnExceptionsText() {
        Applications.withoutBootsExecutors(
                        "pools.orders.core-size=1", HOOK + "url=" + receiver.url(), HOOK + "kinds=failing")
                .withConfiguration(
                        AutoConfigurations.of(PoolsFindingsAutoConfiguration.class, PoolsAlertsAutoConfiguration.class))
                .run(context -> {
                    Pool orders = context.getBean(PoolRegistry.class).pool("orders");
                    await().atMost(Duration.ofMinutes(1)).until(() -> {
                        for (int i = 0; i < 10; i++) {
                            orders.submit(() -> Integer.parseInt("card 4111"));
                        }
                        return !receiver.messages.isEmpty();
                    });

                    assertThat(receiver.next().body()).contains("failing").doesNotContain("card 4111");
                });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            slack    | ok
            dingtalk | {"errcode":0,"errmsg":"ok"}
            wecom    | {"errcode":0,"errmsg":"ok"}
            lark     | {"StatusCode":0,"StatusMessage":"success","code":0,"data":{},"msg":"success"}
            """)
    void aMessageIsSentAgainUntilItIsTaken(String format, String reply, CapturedOutput output) throws Exception {
        receiver.status = 503;
        Webhook webhook = webhook("format=" + format);
        Receiver.Message refused = send(webhook, opened("orders", Finding.Kind.SATURATED));
        receiver.status = 200;
        receiver.reply = reply;
        flushAt(15, webhook);
        flushAt(30, webhook);

        assertThat(receiver.next().json()).isEqualTo(refused.json());
        assertThat(receiver.messages).isEmpty();
        assertThat(output).containsOnlyOnce("failed with");
    }

    @Test
    void whatStillWaitsAtShutdownGoesOutInOneLastMessage() throws Exception {
        application
                .withPropertyValues("management.pools.alerts.min-interval=1h")
                .run(context -> {
                    receiver.status = 503;
                    context.publishEvent(opened("orders", Finding.Kind.SATURATED));
                    receiver.next();
                    // These wait for the interval, and the first replaces the alert that failed.
                    context.publishEvent(opened("orders", Finding.Kind.SATURATED));
                    context.publishEvent(opened("mail", Finding.Kind.STALLED));
                });

        assertThat(receiver.messages).hasSize(1);
        assertThat(receiver.next().json().findValuesAsText("pool")).containsExactly("mail", "orders");
    }

    @Test
    void aWebhookThatHangsHoldsUpNeitherAnotherNorTheShutdown() throws Exception {
        try (Receiver other = new Receiver()) {
            receiver.hangs = true;
            application
                    .withPropertyValues(
                            "management.pools.alerts.timeout=1h",
                            "management.pools.alerts.min-interval=0",
                            "management.pools.alerts.webhooks.other.url=" + other.url())
                    .run(context -> {
                        context.publishEvent(opened("orders", Finding.Kind.SATURATED));
                        receiver.next();
                        other.next();
                        context.publishEvent(opened("mail", Finding.Kind.SATURATED));

                        assertThat(other.next().body()).contains("mail");
                        context.publishEvent(opened("reports", Finding.Kind.SATURATED));
                    });
            assertThat(other.next().body()).contains("reports");
        }
    }

    @Test
    void aReplyThatNeverEndsTimesOut(CapturedOutput output) {
        receiver.hangs = true;
        application.withPropertyValues("management.pools.alerts.timeout=200ms").run(context -> {
            context.publishEvent(opened("orders", Finding.Kind.SATURATED));

            await().atMost(Duration.ofSeconds(30)).until(() -> output.getAll().contains("Webhook 'oncall' failed"));
            assertThat(output).doesNotContain(Receiver.TOKEN);
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            webhooks.oncall.url=127.0.0.1/t0ken-in-the-url  | oncall.url must be a whole http or https URL
            webhooks.oncall.url=http://t0ken-in-the-url/a b | oncall.url must be a whole http or https URL
            webhooks.other.format=slack                     | other.url must be a whole http or https URL
            webhooks.oncall.secert=t0ken-in-the-url         | Unknown keys [management.pools.alerts.webhooks.oncall.secert]
            webhooks.other=t0ken-in-the-url                 | management.pools.alerts.webhooks.other must be
            webhooks.oncall.format=t0ken-in-the-url         | format must be among [json, slack, dingtalk, wecom, lark]
            webhooks.oncall.kinds=slow                      | kinds must be among [deadlocked, stalled
            webhooks.oncall.headers.Host=t0ken-in-the-url   | oncall.headers.Host cannot be sent
            timeout=5000                                    | write 5000ms for milliseconds
            timeout=0                                       | management.pools.alerts.timeout is PT0S
            """)
    void aMistakeStopsTheStartAndQuotesNoCredential(String property, String message, CapturedOutput output) {
        application.withPropertyValues("management.pools.alerts." + property).run(context -> {
            assertThat(context).getFailure().rootCause().hasMessageContaining(message);
            assertThat(context).getFailure().rootCause().hasMessageNotContaining(Receiver.TOKEN);
            assertThat(output).doesNotContain(Receiver.TOKEN);
        });
    }

    @Test
    void aSecretThatTheFormatCannotUseIsRefused() {
        application
                .withPropertyValues(HOOK + "format=wecom", HOOK + "secret=" + SECRET)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("wecom messages are not signed"));
    }

    @Test
    void endpointsThatShowValuesHideUrlsAndSecrets() {
        application
                .withConfiguration(AutoConfigurations.of(
                        EnvironmentEndpointAutoConfiguration.class,
                        ConfigurationPropertiesReportEndpointAutoConfiguration.class))
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addLast(new MapPropertySource("outranked", Map.of(HOOK + "secret", "an-older-one"))))
                .withPropertyValues(
                        "chat.token=" + Receiver.TOKEN,
                        "chat.key=" + SECRET,
                        "chat.bearer=b3arer",
                        HOOK + "headers.Authorization=Bearer ${chat.bearer}",
                        HOOK + "secret=${chat.key}",
                        "management.endpoints.web.exposure.include=*",
                        "management.endpoint.env.show-values=always",
                        "management.endpoint.configprops.show-values=always")
                .run(context -> {
                    ObjectMapper json = new ObjectMapper();
                    String shown = json.writeValueAsString(List.of(
                            context.getBean(EnvironmentEndpoint.class).environment(null),
                            context.getBean(ConfigurationPropertiesReportEndpoint.class)
                                    .configurationProperties()));

                    assertThat(shown)
                            .contains(HOOK + "url", "\"shop\"")
                            .doesNotContain(Receiver.TOKEN, SECRET, "an-older-one", "b3arer");
                });
    }

    private Webhook webhook(String... settings) {
        MockEnvironment environment = new MockEnvironment()
                .withProperty(HOOK + "url", receiver.url())
                .withProperty("management.pools.alerts.timeout", "1m");
        for (String setting : settings) {
            int equals = setting.indexOf('=');
            environment.setProperty(HOOK + setting.substring(0, equals), setting.substring(equals + 1));
        }
        AlertProperties properties = AlertProperties.bind(environment);
        return new Webhook("oncall", properties.webhooks().get("oncall"), properties, "shop-1", () -> nanos);
    }

    private void flushAt(int second, Webhook webhook) {
        nanos = second * SECOND;
        webhook.flush();
    }

    /** Opens a finding, and returns the seconds at which it is posted. */
    private List<Integer> postsWithin(int seconds, Webhook webhook) {
        webhook.offer(opened("orders", Finding.Kind.SATURATED));
        List<Integer> posts = new ArrayList<>();
        for (int second = 0; second < seconds; second++) {
            flushAt(second, webhook);
            if (receiver.messages.poll() != null) {
                posts.add(second);
            }
        }
        return posts;
    }

    private Receiver.Message send(Webhook webhook, PoolEvent event) throws InterruptedException {
        webhook.offer(event);
        flushAt(0, webhook);
        return receiver.next();
    }

    private Receiver.Message exchange(Format format, String secret) throws Exception {
        List<Alert> alerts = List.of(new Alert(opened("orders", Finding.Kind.SATURATED), 1));
        Instant now = Instant.ofEpochSecond(1_700_000_000);
        HttpClient.newHttpClient()
                .send(
                        format.request(
                                new Address(
                                        HOOK,
                                        new AlertProperties.Target(
                                                receiver.url(), format, secret, Map.of(), Set.of(), null, true)),
                                secret,
                                "shop-1",
                                alerts,
                                now),
                        HttpResponse.BodyHandlers.discarding());
        return receiver.next();
    }

    private static PoolEvent opened(String pool, Finding.Kind kind) {
        return new PoolEvent.FindingOpened(pool, new Finding(kind, Instant.EPOCH, "Behind.", "Grow."));
    }

    private static PoolEvent changed(PoolChange.Source source, String reason, PoolSettings after) {
        PoolSettings before = PoolSettings.of(Setting.CORE_SIZE, 4);
        return new PoolEvent.Changed(
                new PoolChange("orders", Instant.EPOCH, source, "ops", reason, before, after, List.of()));
    }
}
