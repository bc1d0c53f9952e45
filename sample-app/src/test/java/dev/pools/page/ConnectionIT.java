package dev.pools.page;

import static dev.pools.page.Application.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.PoolChange;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.openqa.selenium.Keys;

/** The page when the application stops, hangs or does not reply. */
@Tag("monitoring")
class ConnectionIT {

    private static final int QUEUE_CHART = 1;
    private static final String ORDERS = "pools.orders.core-size=2";

    private static final String RECORD_DELAYS = """
            const original = setTimeout;
            window.setTimeout = (action, millis) => (delays.push(millis), original(action, millis));
            return window.delays = [];
            """;

    @RegisterExtension
    static final Browser browser = new Browser();

    @AutoClose
    static final Application application = Application.start(Network.class, WRITABLE, ORDERS);

    private final Network network = application.context().getBean(Network.class);

    @AfterEach
    void reset() {
        network.resume();
        application.registry().reset("orders", PoolChange.Source.CODE, null);
    }

    @Test
    void aStopIsPlainAndARestartLeavesAGapAndAMark() {
        int port;
        try (Application first = Application.start(ORDERS)) {
            port = first.port();
            browser.open(first, "orders");
            browser.eventually(
                    () -> assertThat(browser.columnsWith(QUEUE_CHART, "violet")).hasSizeGreaterThan(5));
        }

        browser.sees("#offline", "Not live since", "The application does not answer");
        assertThat(browser.find("#summary").getText()).isEqualTo("Not live");
        assertThat(browser.title()).startsWith("Not live");
        assertThat(browser.find("body").getText()).doesNotContain("healthy");
        browser.find(".pool[href='#tomcat']").click();
        browser.sees("main", "“tomcat” cannot be shown");
        browser.find(".pool[href='#orders']").click();
        // Long enough for the gap to be several pixels wide.
        await().during(Duration.ofSeconds(2)).until(() -> browser.title().startsWith("Not live"));

        try (Application second = Application.start(ORDERS, "server.port=" + port)) {
            browser.open(second, "orders");
            browser.sees("#totals", "Since the restart");
            browser.sees("#restarts-key", "restart");
            browser.eventually(() -> {
                List<Integer> line = browser.columnsWith(QUEUE_CHART, "violet");
                List<Integer> mark = browser.columnsWith(QUEUE_CHART, "red");
                assertThat(mark).isNotEmpty();
                int restart = mark.get(0);
                assertThat(line)
                        .anyMatch(x -> x < restart)
                        .anyMatch(x -> x > restart)
                        .doesNotContain(restart - 4, restart - 5);
            });
            assertThat(browser.title()).startsWith("Pools");
        }
    }

    @Test
    void aSuspendedApplicationShowsAsSuchAndThePageRecoversWithIt() {
        browser.open(application, "orders");
        browser.fill("queueCapacity", "7");
        browser.list(RECORD_DELAYS);

        network.suspend();
        browser.press(Keys.ENTER, Keys.ENTER);

        browser.sees("#apply", "Applying…");
        browser.sees("#summary", "Not live");
        // Still under way, so the page has not waited for a request to time out.
        browser.sees("#result", "Waiting for the application");
        network.resume();
        browser.sees("#result", "queue-capacity 1000 → 7");
        browser.sees("#summary", "none in trouble");
        application.change("orders", "{\"queueCapacity\": 8}");
        browser.eventually(() -> assertThat(browser.value("queueCapacity")).isEqualTo("8"));
        // The answer took over three seconds, and an unlimited back-off would wait four times as long.
        assertThat(browser.list("return delays")).isNotEmpty().allMatch(millis -> Double.parseDouble(millis) <= 5000);
    }

    @ParameterizedTest
    @EnumSource
    void anUnansweredChangeIsUnknownUntilTheHistoryTells(Network.Loss loss) {
        browser.open(application, "orders");
        browser.fill("queueCapacity", "7");

        network.lose(loss);
        browser.press(Keys.ENTER);

        browser.sees("#result", "Outcome unknown");
        network.resume();
        if (loss == Network.Loss.REQUEST) {
            browser.sees("#result", "Not applied");
            browser.sees("#pending", "queue-capacity: 7");
        } else {
            browser.sees("#result", "queue-capacity 1000 → 7", "The reply was lost");
            browser.isBlank("#pending");
        }
    }

    @Test
    void aPausedPageSaysThatItIsNotLive() {
        browser.open(application, "orders");

        browser.find("#pause").click();
        browser.sees("#summary", "Paused, not live");
        browser.find("#pause").click();

        browser.sees("#summary", "none in trouble");
    }
}
