package dev.pools.page;

import static dev.pools.page.Application.PAGE;
import static dev.pools.page.Application.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;
import static org.assertj.core.api.Assertions.within;

import dev.pools.PoolChange;
import dev.pools.Setting;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.stream.Stream;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;

/** The form that changes a pool. */
@Tag("monitoring")
class FormIT {

    @RegisterExtension
    static final Browser browser = new Browser();

    @AutoClose
    static final Application application = Application.start(
            WRITABLE,
            "pools.orders.core-size=2",
            "pools.orders.max-size=16",
            "pools.fixed.type=fixed",
            "pools.single.type=single",
            "pools.cached.type=cached",
            "pools.scheduled.type=scheduled",
            "pools.scheduled.core-size=1",
            "pools.scheduled.max-size=4",
            "pools.direct.queue-type=synchronous",
            "pools.direct.core-size=1",
            "pools.direct.max-size=4");

    @AfterEach
    void reset() {
        reset("orders");
    }

    @ParameterizedTest
    @CsvSource({"5K, 5000", "1.1k, 1100", "2M, 2000000", "'5,000', 5000"})
    void readsACountAsThePageWritesIt(String typed, int meant) {
        browser.open(application, "orders");

        apply("queueCapacity", typed);

        browser.sees("#result", "queue-capacity 1000 → " + meant);
    }

    @ParameterizedTest
    @ValueSource(strings = {"5m", "1,5", "5.000", "5 000", "1.2345K"})
    void refusesACountThatCouldMeanTwoThings(String typed) {
        browser.open(application, "orders");

        apply("queueCapacity", typed);

        browser.sees("#result", "Could not change orders", "queue-capacity cannot be");
        assertThat(application.read("orders").get("overrides")).isEmpty();
    }

    @Test
    void theWheelChangesNoSize() {
        browser.open(application, "orders");
        browser.find("[name=coreSize]").click();

        browser.turnWheelOver(browser.focused());
        browser.press(Keys.ENTER);

        browser.sees("#result", "Edit a setting first");
        assertThat(browser.value("coreSize")).isEqualTo("2");
    }

    @Test
    void anUndoTimeIsShownKeptExtendedAndRemoved() {
        browser.open(application, "orders");
        browser.choose("ttl", "30 minutes");
        browser.fill("reason", "sale");
        apply("coreSize", "4");
        browser.sees("#result", "core-size 2 → 4", "undone at");
        browser.sees("#overrides", "core-size: 4 until", "(30 min more), then 2", "sale");
        browser.sees("[name=ttl] :checked", "as set: ");
        Instant expiry = expiry("coreSize");

        apply("coreSize", "6");
        browser.sees("#result", "core-size 4 → 6", "undone at");
        assertThat(browser.find("#result").getText()).doesNotContain("restart", "Z.");
        assertThat(expiry("coreSize")).isEqualTo(expiry);
        browser.sees("#overrides", "sale");

        apply("queueCapacity", "50");
        browser.sees("#result", "queue-capacity 1000 → 50");
        assertThat(expiry("queueCapacity")).isCloseTo(expiry, within(10, ChronoUnit.SECONDS));

        browser.choose("ttl", "2 hours");
        browser.find("#apply").click();
        browser.sees("#overrides", "(2 h more), then 2", "(2 h more), then 1000", "sale");
        // A poll can show the change before its reply has come, and until then the form takes no other.
        browser.sees("#result", "undone at");

        browser.choose("ttl", "a restart");
        browser.find("#apply").click();
        browser.sees("#overrides", "core-size: 6 until a restart", "queue-capacity: 50 until a restart");
        browser.sees("[name=ttl] :checked", "a restart");
    }

    @ParameterizedTest
    @ValueSource(booleans = {true, false})
    void theReceiptGoesWithItsOverride(boolean expires) {
        browser.open(application, "orders");
        apply("coreSize", "4");
        browser.sees("#result", "The change holds");

        if (expires) {
            application.change("orders", "{\"ttl\": \"1s\"}");
        } else {
            reset("orders");
        }

        browser.isBlank("#overrides");
        assertThat(browser.find("#result").getText()).isEmpty();
        assertThat(browser.value("coreSize")).isEqualTo("2");
    }

    @Test
    void eachPoolKeepsItsHalfFilledForm() {
        browser.open(application, "orders");
        browser.fill("coreSize", "9");
        browser.fill("reason", "sale");

        browser.open(application, "fixed");
        assertThat(browser.value("reason")).isEmpty();
        browser.open(application, "orders");

        assertThat(browser.value("coreSize")).isEqualTo("9");
        assertThat(browser.value("reason")).isEqualTo("sale");
    }

    @Test
    void anUnknownNameShowsNoOtherPool() {
        browser.open(application, "orders");

        browser.open(application.port(), PAGE + "#odrers");

        browser.sees("main", "There is no pool “odrers”");
        assertThat(browser.find("#change").isDisplayed()).isFalse();
        browser.find(".pool[href='#single']").click();
        browser.sees("#name", "single");
    }

    @Test
    void offersEveryLiveSetting() {
        browser.open(application, "orders");
        assertThat(offered())
                .containsExactlyInAnyOrderElementsOf(Setting.all().stream()
                        .filter(Setting::isLive)
                        .map(Setting::camelCaseKey)
                        .toList());

        browser.find("#more summary").click();
        assertThat(browser.value("deadline")).isEqualTo("off");
        browser.choose("fair", "true");
        browser.choose("logFailures", "none");
        browser.fill("maxShare", "0.5");
        browser.fill("tenantKey", "PT1M");
        apply("deadline", "250");
        browser.sees("#result", "deadline 250 has no unit");
        apply("deadline", "250ms");

        browser.sees(
                "#result",
                "deadline off → 250ms",
                "fair false → true",
                "max-share 1 → 0.5",
                "tenant-key – → PT1M",
                "log-failures first → none");
        browser.find("#reset-overrides").click();
        browser.sees("#result", "tenant-key PT1M → –");
    }

    @Test
    void offersJustTheSettingsThatEachKindOfPoolAccepts() {
        browser.open(application, "orders");
        List<String> all = offered();
        application.registry().adopt("timer", new ScheduledThreadPoolExecutor(1));

        for (String pool : application.registry().names()) {
            browser.open(application, pool);

            assertThat(offered())
                    .as(pool)
                    .isEqualTo(all.stream()
                            .filter(key -> acceptsAChange(pool, key))
                            .toList());
        }
    }

    private static boolean acceptsAChange(String pool, String key) {
        Stream<String> values = switch (key) {
            case "coreSize", "maxSize", "queueCapacity" -> Stream.of("1", "2", "300");
            case "adaptive", "fair", "allowCoreThreadTimeout" -> Stream.of("true", "false");
            case "growth" -> Stream.of("queue-first", "threads-first");
            case "rejectionPolicy" -> Stream.of("discard");
            case "maxShare" -> Stream.of("0.5");
            case "logFailures", "tenantKey" -> Stream.of("none");
            default -> Stream.of("7s");
        };
        return values.anyMatch(value -> {
            Throwable refusal =
                    catchThrowable(() -> application.change(pool, "{\"%s\": \"%s\"}".formatted(key, value)));
            return refusal == null && !reset(pool).before().isEmpty();
        });
    }

    private static PoolChange reset(String pool) {
        return application.registry().reset(pool, PoolChange.Source.CODE, null);
    }

    private static List<String> offered() {
        return browser.list("return [...document.querySelectorAll('#change [name]:enabled')].map(f => f.name)").stream()
                .filter(name -> !name.equals("ttl") && !name.equals("reason"))
                .toList();
    }

    private static void apply(String field, String text) {
        browser.fill(field, text);
        browser.press(Keys.ENTER);
    }

    private static Instant expiry(String key) {
        return Instant.parse(application
                .read("orders")
                .at("/overrides/" + key + "/expiresAt")
                .asString());
    }
}
