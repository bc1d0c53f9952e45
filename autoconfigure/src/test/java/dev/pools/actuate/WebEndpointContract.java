package dev.pools.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.core.JsonProcessingException;
import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.Setting;
import java.io.IOException;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublisher;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.net.http.HttpResponse.BodyHandlers;
import java.time.Duration;
import java.time.Instant;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.regex.Pattern;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.web.server.LocalServerPort;
import org.springframework.context.annotation.Configuration;
import org.springframework.test.annotation.DirtiesContext;
import org.springframework.test.context.TestPropertySource;

/** What the endpoint answers over HTTP, in an application whose Jackson settings would rewrite any other JSON. */
@DirtiesContext
@TestPropertySource(
        properties = {
            "server.address=127.0.0.1",
            "management.endpoints.web.exposure.include=pools",
            "management.endpoint.pools.access=unrestricted",
            "spring.jackson.property-naming-strategy=SNAKE_CASE",
            "spring.jackson.default-property-inclusion=non_empty",
            "spring.jackson.serialization.wrap-root-value=true",
            "spring.jackson.serialization.write-dates-as-timestamps=true",
            "spring.jackson.serialization.write-durations-as-timestamps=true",
            "spring.jackson.generator.write-numbers-as-strings=true",
            "pools.orders.core-size=2",
            "pools.orders.max-size=4",
            "pools.orders.queue-capacity=10",
            "pools.orders.rejection-policy=caller-runs",
            "pools.audited.core-size=1",
            "pools.counted.core-size=1",
            "pools.lossy.core-size=1",
            "pools.lossy.queue-capacity=2",
            "pools.lossy.rejection-policy=discard",
            "pools.wide.core-size=130"
        })
abstract class WebEndpointContract {

    private static final ObjectMapper JSON = new ObjectMapper();
    private static final Duration PATIENCE = Duration.ofMinutes(1);

    private final HttpClient client = HttpClient.newHttpClient();
    private final CountDownLatch release = new CountDownLatch(1);

    @LocalServerPort
    private int port;

    @Autowired
    private PoolRegistry registry;

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Application {}

    @AfterEach
    void restore() {
        release.countDown();
        registry.reset("orders");
    }

    @Test
    void listsEveryPoolInTheDocumentedShape() throws Exception {
        JsonNode list = get("").json();

        assertThat(list.get("writable").booleanValue()).isTrue();
        assertThat(list.get("pools").fieldNames()).toIterable().contains("audited", "orders", "wide");
        assertThat(list.has("reloadFailure")).isFalse();
        JsonNode orders = list.at("/pools/orders");
        assertThat(orders.get("origin").textValue()).isEqualTo("configured");
        assertThat(orders.at("/settings/coreSize").intValue()).isEqualTo(2);
        assertThat(orders.at("/settings/keepAlive").textValue()).isEqualTo("PT1M");
        assertThat(orders.at("/settings/rejectionPolicy").textValue()).isEqualTo("caller-runs");
        assertThat(orders.get("configured")).isEqualTo(orders.get("settings"));
        assertThat(orders.get("overrides")).isEqualTo(json("{}"));
        assertThat(orders.get("findings")).isEqualTo(json("[]"));
        assertThat(orders.get("awaitingRestart")).isEqualTo(json("[]"));
        assertThat(orders.at("/sizeAdvice/reasoning").textValue()).isNotBlank();
    }

    @Test
    void showsCountsOutcomesAndTimingsAndReadingResetsNothing() throws Exception {
        Pool pool = registry.pool("counted");
        pool.submit(() -> {}).get();
        pool.submit(() -> {
            throw new IllegalStateException("declined");
        });
        occupy(pool, 1);
        pool.submit(() -> {});

        for (int reading = 0; reading < 2; reading++) {
            JsonNode counted = get("/counted").json();
            assertThat(counted.at("/stats/activeCount").intValue()).isEqualTo(1);
            assertThat(counted.at("/stats/queueSize").intValue()).isEqualTo(1);
            assertThat(counted.at("/stats/taskCount").intValue()).isEqualTo(4);
            assertThat(counted.at("/stats/completedTaskCount").intValue()).isEqualTo(2);
            assertThat(counted.at("/stats/oldestRunningSeconds").doubleValue()).isPositive();
            assertThat(counted.at("/outcomes/succeeded").intValue()).isEqualTo(1);
            assertThat(counted.at("/outcomes/failed").intValue()).isEqualTo(1);
            assertThat(counted.at("/runTime/count").intValue()).isEqualTo(2);
        }
    }

    @Test
    void theTimelineHasSamplesAndAnIncidentWithItsLosses() throws Exception {
        Pool pool = registry.pool("lossy");
        occupy(pool, 1);
        for (int i = 0; i < 5; i++) {
            pool.submit(() -> {});
        }

        JsonNode timeline = await().atMost(PATIENCE)
                .until(
                        () -> get("/lossy/timeline").json(),
                        reply -> reply.at("/incidents/0/totals/lost").intValue() == 3);

        assertThat(Instant.parse(timeline.get("startedAt").textValue())).isBefore(Instant.now());
        assertThat(timeline.at("/totals/discarded").intValue()).isEqualTo(3);
        assertThat(timeline.get("samples").findValues("lost").stream()
                        .mapToInt(JsonNode::intValue)
                        .sum())
                .isEqualTo(3);
        JsonNode incident = timeline.at("/incidents/0");
        assertThat(incident.get("kind").textValue()).isEqualTo("rejecting");
        assertThat(incident.at("/peaks/queued").intValue()).isEqualTo(2);
        assertThat(incident.has("end")).isFalse();
        assertThat(get("/_/overview").json().at("/pools/lossy/lastIncident/start"))
                .isEqualTo(incident.get("start"));
        assertThat(get("/lossy/tasks").json().fieldNames()).toIterable().contains("byName", "byTenant", "failures");
    }

    @Test
    void aChangeSaysWhatMovedAndHowToKeepIt() throws Exception {
        post("/orders", "{'maxSize': 8}");

        Reply reply = post("/orders", "{'coreSize': 6, 'keepAlive': '90s', 'ttl': '30m', 'reason': 'sale'}");

        assertThat(reply.status()).isEqualTo(200);
        JsonNode body = reply.json();
        assertThat(body.get("changed"))
                .isEqualTo(json("{'coreSize': {'from': 2, 'to': 6}, 'keepAlive': {'from': 'PT1M', 'to': 'PT1M30S'}}"));
        assertThat(body.get("persistent")).isEqualTo(json("false"));
        assertThat(body.get("notes").toString()).contains("is undone at");
        assertThat(body.get("properties")).isEqualTo(json("""
                {'pools.orders.core-size': 6, 'pools.orders.max-size': 8, 'pools.orders.keep-alive': 'PT1M30S'}"""));
        assertThat(body.at("/settings/queueCapacity").intValue()).isEqualTo(10);
        assertThat(body.at("/configured/coreSize").intValue()).isEqualTo(2);
        assertThat(body.at("/overrides/coreSize/reason").textValue()).isEqualTo("sale");
        assertThat(Instant.parse(body.at("/overrides/coreSize/expiresAt").textValue()))
                .isBetween(Instant.now().plusSeconds(25 * 60), Instant.now().plusSeconds(30 * 60));
        assertThat(registry.pool("orders").settings().get(Setting.CORE_SIZE)).isEqualTo(6);
    }

    @Test
    void everyLiveKeyCanBeChanged() throws Exception {
        String everything = """
                {'coreSize': 3, 'maxSize': 9, 'keepAlive': 'PT5S', 'allowCoreThreadTimeout': true, 'queueCapacity': 7,
                 'rejectionPolicy': 'block', 'blockTimeout': 'PT1S', 'growth': 'threads-first', 'adaptive': true,
                 'queueTimeout': 'PT2S', 'runTimeout': 'PT3S', 'stuckAfter': 'PT4S', 'deadline': 'PT6S', 'fair': true,
                 'maxShare': 0.5, 'tenantKey': 'customer', 'logFailures': 'all'}""";

        JsonNode settings = post("/orders", everything).json().get("settings");

        assertThat(Setting.all()).filteredOn(Setting::isLive).allSatisfy(setting -> {
            String key = setting.camelCaseKey();
            assertThat(settings.get(key)).isEqualTo(json(everything).get(key));
        });
    }

    @Test
    void aRaisedMaximumThatStartsNoThreadIsRemarkedOn() throws Exception {
        assertThat(post("/orders", "{'maxSize': 8}").json().at("/notes/0").textValue())
                .contains("threads-first");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'coreSize': '3'}",
                "{'coreSize': ' 3 '}",
                "{'core-size': 3}",
                "{'coreSize': 3, 'ttl': null, 'reason': null}",
                "{'coreSize': 3, 'ttl': '', 'reason': ''}",
                "{'coreSize': 3, 'ttl': 600}",
                "{'coreSize': 3, 'queueType': 'resizable'}"
            })
    void takesJsonAsPeopleWriteIt(String body) throws Exception {
        assertThat(post("/orders", body).json().get("changed")).isEqualTo(json("{'coreSize': {'from': 2, 'to': 3}}"));
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            'corePoolSize': 3                   | 400 | Did you mean 'coreSize'?
            'name': 'audited'                   | 400 | 'name' is not a setting
            'path': 'audited'                   | 400 | The URL names the pool
            'coreSize': 8.5                     | 400 | whole number
            'coreSize': 99999999999999999999    | 400 | whole number
            'coreSize': true                    | 400 | whole number
            'coreSize': ''                      | 400 | whole number
            'coreSize': null                    | 400 | Leave it out
            'coreSize': 5                       | 400 | above max-size 4
            'coreSize': 3, 'core-size': 4       | 400 | more than once
            'maxSize': 2000000000               | 400 | out of range
            'keepAlive': '9999999999999999999d' | 400 | a duration
            'keepAlive': '999999999999999999d'  | 400 | a duration
            'rejectionPolicy': 'drop'           | 400 | one of abort, caller-runs
            'ttl': 'soon'                       | 400 | ttl cannot be 'soon'
            'ttl': '-5m'                        | 400 | above zero
            'ttl': '999999999999999999d'        | 400 | ttl
            'queueType': 'array'                | 409 | restart
            """)
    void oneBadFieldRefusesTheWholeRequest(String field, int status, String why) throws Exception {
        Reply reply = post("/orders", "{'queueCapacity': 99, " + field + "}");

        assertThat(reply.status()).isEqualTo(status);
        assertThat(reply.error()).contains(why);
        assertNothingIsOverridden();
    }

    @ParameterizedTest
    @ValueSource(strings = {"", "{}", "null", "{'ttl': '5m', 'reason': 'nothing'}"})
    void aRequestWithoutSettingsListsThem(String body) throws Exception {
        Reply reply = post("/orders", body);

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.error()).contains("coreSize, maxSize");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {"{'settings': {'coreSize': 3}}", "{'coreSize': [3]}", "[3]", "{'coreSize': 3", "coreSize=3"})
    void aBodyThatIsNotFlatJsonIsRefused(String body) throws Exception {
        assertThat(post("/orders", body).status()).isEqualTo(400);
        assertNothingIsOverridden();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "{'coreSize': '%s'}",
                "{'%s': 3}",
                "{'coreSize': 3, 'ttl': '%s'}",
                "{'coreSize': 3, 'reason': '%s'}"
            })
    void hugeTextIsRefusedAndNotEchoed(String body) throws Exception {
        Reply reply = post("/orders", body.replace("%s", "9".repeat(40_000)));

        assertThat(reply.status()).isEqualTo(400);
        assertThat(reply.error()).hasSizeLessThan(1_000);
        assertNothingIsOverridden();
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anOversizedBodyIsRefusedUnparsed(boolean chunked) throws Exception {
        BodyPublisher body = BodyPublishers.ofString("{\"coreSize\": 3" + " ".repeat(256 * 1024) + "}");

        Reply reply = send(request("/orders")
                .header("Content-Type", "application/json")
                .POST(chunked ? BodyPublishers.fromPublisher(body) : body));

        assertThat(reply.status()).isEqualTo(413);
        assertNothingIsOverridden();
    }

    @Test
    void aPostThatAFormOnAnotherSiteCouldSendIsRefused() throws Exception {
        assertThat(send(request("/orders?coreSize=3").POST(BodyPublishers.noBody()))
                        .status())
                .isEqualTo(415);
        for (String type : new String[] {"application/x-www-form-urlencoded", "text/plain"}) {
            HttpRequest.Builder form = request("/orders?coreSize=3").header("Content-Type", type);
            assertThat(send(form.POST(BodyPublishers.ofString("{}"))).status()).isEqualTo(415);
        }
        assertNothingIsOverridden();
    }

    @Test
    void aQueryParameterCannotStandInForThePath() throws Exception {
        assertThat(get("/orders?path=audited").status()).isEqualTo(400);
        assertThat(get("/orders?path=orders&path=threads").status()).isEqualTo(400);
        assertThat(send(request("/orders?path=audited").DELETE()).status()).isEqualTo(400);
    }

    @Test
    void deleteReturnsToTheConfigurationAndTheHistoryKeepsBothSteps() throws Exception {
        post("/audited", "{'queueCapacity': 5, 'reason': 'größer <b>'}");
        assertThat(send(request("/audited?key=queueCapacity").DELETE()).status())
                .isEqualTo(400);

        JsonNode reset = send(request("/audited").DELETE()).json();

        assertThat(reset.get("changed")).isEqualTo(json("{'queueCapacity': {'from': 5, 'to': 1000}}"));
        assertThat(reset.get("overrides")).isEmpty();
        JsonNode history = get("/audited/history").json().get("history");
        assertThat(history).hasSize(2);
        assertThat(history.at("/0/changed")).isEqualTo(reset.get("changed"));
        assertThat(history.at("/1/source").textValue()).isEqualTo("endpoint");
        assertThat(history.at("/1/reason").textValue()).isEqualTo("größer <b>");
        assertThat(Instant.parse(history.at("/1/time").textValue())).isBeforeOrEqualTo(Instant.now());
    }

    @Test
    void anUnknownPoolIsA404ThatListsTheOthers() throws Exception {
        for (Reply reply : new Reply[] {
            get("/order"),
            get("/order/threads"),
            get("/order/history"),
            post("/order", "{'coreSize': 1}"),
            send(request("/order").DELETE())
        }) {
            assertThat(reply.status()).isEqualTo(404);
            assertThat(reply.error()).contains("audited", "orders");
        }
        assertThat(get("/orders/stacks").error()).contains("/threads");
        assertThat(post("/orders/threads", "{'coreSize': 1}").status()).isEqualTo(404);
        assertThat(post("", "{'coreSize': 1}").status()).isEqualTo(404);
    }

    @Test
    void threadsAreOnlyThatPoolsAndTheLongestRunningOfMany() throws Exception {
        occupy(registry.pool("orders"), 1);
        Pool wide = registry.pool("wide");
        String first = occupy(wide, 1);
        occupy(wide, 129);

        JsonNode reply = get("/wide/threads").json();

        assertThat(reply.get("total").intValue()).isEqualTo(130);
        assertThat(reply.get("omitted").intValue()).isEqualTo(30);
        assertThat(reply.get("threads")).hasSize(100).allSatisfy(thread -> {
            assertThat(thread.get("name").textValue()).startsWith("wide-");
            assertThat(thread.get("runningSeconds").doubleValue()).isPositive();
        });
        assertThat(reply.at("/threads/0/name").textValue()).isEqualTo(first);
        assertThat(reply.at("/threads/0/state").textValue()).isEqualTo("WAITING");
        assertThat(reply.at("/threads/0/stack").toString()).contains("CountDownLatch.await");
    }

    @Test
    void whatCannotBeKnownOfAnAdoptedPoolIsAbsent() throws Exception {
        ExecutorService legacy = Executors.newFixedThreadPool(2);
        registry.adopt("legacy.io", legacy);

        JsonNode pool = get("/legacy.io").json();

        assertThat(pool.get("origin").textValue()).isEqualTo("adopted");
        assertThat(pool.fieldNames()).toIterable().doesNotContain("outcomes", "waitTime", "runTime", "sizeAdvice");
        assertThat(pool.get("stats").has("queueRemaining")).isFalse();
        assertThat(get("").body()).doesNotContain("null");
        JsonNode changed = post("/legacy.io", "{'maxSize': 3}").json();
        assertThat(changed.get("properties")).isEmpty();
        assertThat(changed.get("notes").toString()).contains("creates this executor");
        registry.reset("legacy.io");
        legacy.shutdown();
    }

    @Test
    void aBrowserGetsThePageAndEveryFileThatItNames() throws Exception {
        Reply page = send(request("").setHeader("Accept", "text/html,application/xml;q=0.9,*/*;q=0.8"));

        assertThat(page.type()).startsWith("text/html");
        assertThat(Pattern.compile("(?:src|href)=\"pools(/_/[^\"]+)\"")
                        .matcher(page.body())
                        .results())
                .hasSizeGreaterThan(4)
                .allSatisfy(link -> assertThat(get(link.group(1)).type()).matches("(text|image)/.*"));
        assertThat(get("/_/absent.js").status()).isEqualTo(404);
        assertThat(get("/_/csrf").status()).isEqualTo(204);
    }

    /** Blocks this many workers until the test ends, and returns the name of one. */
    private String occupy(Pool pool, int workers) {
        Thread[] threads = new Thread[1];
        CountDownLatch started = new CountDownLatch(workers);
        for (int i = 0; i < workers; i++) {
            pool.submit(() -> {
                threads[0] = Thread.currentThread();
                started.countDown();
                release.await();
                return null;
            });
        }
        await().atMost(PATIENCE).until(() -> started.getCount() == 0 && threads[0].getState() == Thread.State.WAITING);
        return threads[0].getName();
    }

    private void assertNothingIsOverridden() {
        assertThat(registry.snapshots())
                .allSatisfy(pool -> assertThat(pool.settings()).isEqualTo(pool.configured()));
    }

    private Reply get(String path) throws IOException, InterruptedException {
        return send(request(path));
    }

    private Reply post(String path, String body) throws IOException, InterruptedException {
        return send(request(path)
                .header("Content-Type", "application/json")
                .POST(BodyPublishers.ofString(body.replace('\'', '"'))));
    }

    private HttpRequest.Builder request(String path) {
        return HttpRequest.newBuilder(URI.create("http://127.0.0.1:" + port + "/actuator/pools" + path))
                .version(HttpClient.Version.HTTP_1_1)
                .header("Accept", "*/*");
    }

    private Reply send(HttpRequest.Builder request) throws IOException, InterruptedException {
        HttpResponse<String> response = client.send(request.build(), BodyHandlers.ofString());
        return new Reply(
                response.statusCode(),
                response.headers().firstValue("Content-Type").orElse(""),
                response.body());
    }

    private static JsonNode json(String singleQuoted) throws JsonProcessingException {
        return JSON.readTree(singleQuoted.replace('\'', '"'));
    }

    private record Reply(int status, String type, String body) {

        JsonNode json() throws JsonProcessingException {
            return JSON.readTree(body);
        }

        String error() throws JsonProcessingException {
            return json().path("error").asText(body);
        }
    }
}
