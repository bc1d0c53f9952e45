package dev.pools.page;

import static dev.pools.page.Application.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pools.Pool;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** What the page tells of the trouble that is over, and of the work that causes it. */
@Tag("monitoring")
class PastAndWorkIT {

    private static final int QUEUE_CHART = 1;
    private static final String MARKUP = "<img src=x onerror=alert(1)>";

    @RegisterExtension
    static final Browser browser = new Browser();

    @AutoClose
    static final Application application = Application.start(
            WRITABLE,
            "management.pools.findings.window=2s",
            "management.pools.findings.clear-after=1s",
            "management.pools.findings.stalled-after=1h",
            "pools.idle.core-size=1",
            "pools.burst.core-size=1",
            "pools.burst.queue-capacity=2000",
            "pools.reports.core-size=4",
            "pools.reports.stuck-after=1s",
            "pools.mail.core-size=1",
            "pools.mail.log-failures=none",
            "pools.adaptive.adaptive=true",
            "pools.adaptive.core-size=1",
            "pools.adaptive.max-size=8");

    @Test
    void aPageOpenedAfterABurstShowsIt() {
        try (HeldTasks tasks = new HeldTasks()) {
            tasks.hold(application.pool("burst"), 2001);
            awaitIncident("burst", "saturated");
            assertThatThrownBy(() -> tasks.hold(application.pool("burst"), 1))
                    .isInstanceOf(RejectedExecutionException.class);
            awaitIncident("burst", "rejecting");
        }
        await().atMost(Duration.ofMinutes(1))
                .until(() -> application.read("burst").get("lastIncident").has("end"));

        browser.open(application, "burst");

        browser.sees("#last-incident", "rejecting until", "Up to 2,000 tasks queued", "1 lost", "Cause: ");
        browser.sees("#totals", "1 task lost (1 rejected), 2,001 succeeded");
        browser.sees(".pool[href='#burst'] .past", "rejecting", "ago · 1 lost");
        browser.sees("#summary", "had trouble in the last hour");
        List<String> order = browser.texts(".pool b");
        assertThat(order.indexOf("burst")).isLessThan(order.indexOf("idle"));
        browser.eventually(
                () -> assertThat(browser.columnsWith(QUEUE_CHART, "incident")).isNotEmpty());
        assertThat(browser.columnsWith(QUEUE_CHART, "violet")).hasSizeGreaterThan(8);

        browser.tabTo("See the incident");
        browser.press(Keys.ENTER);
        browser.sees("#incidents [open]", "rejecting", "saturated", "The advice was");

        browser.tabTo("2 min");
        browser.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
        browser.sees("#spans label:has(:checked)", "1 hour");
        assertThat(browser.errors()).isEmpty();
    }

    @Test
    void theChartsEndAtThePresentFromTheFirstMoment() {
        browser.open(application, "idle");

        // An idle pool's past is one long sample, which is drawn from end to end.
        browser.eventually(() -> {
            List<Integer> line = browser.columnsWith(QUEUE_CHART, "violet");
            int width = browser.find("#charts canvas").getSize().getWidth();
            assertThat(line).isNotEmpty().last().matches(x -> x > width - 20);
            assertThat(line).hasSize(line.get(line.size() - 1) - line.get(0) + 1);
        });
        browser.sees(".pool[href='#idle']", "no threads");
        browser.sees("#work", "No task has arrived yet");
    }

    @Test
    void aFindingLeadsToItsTaskAndItsStackAndOffersNoSize() {
        Pool pool = application.pool("reports");
        try (HeldTasks tasks = new HeldTasks()) {
            pool.named("a quick one").forTenant("books").execute(() -> {});
            tasks.hold(pool.named(MARKUP).forTenant("<b>bikes</b>"), 3);
            browser.open(application, "reports");

            browser.sees("#findings", "stuck-task");
            browser.sees("#advice", "None for now", "The finding says what helps");
            assertThat(browser.find("#use-advice").isDisplayed()).isFalse();
            assertThat(browser.texts("#by-name td:first-child")).containsExactly(MARKUP, "a quick one");
            assertThat(browser.texts("#by-tenant td:first-child")).containsExactly("<b>bikes</b>", "books");

            browser.tabTo("Task " + MARKUP);
            // The finding's text changes every second, and the link has to keep the focus meanwhile.
            String text = browser.find("#findings").getText();
            browser.eventually(
                    () -> assertThat(browser.find("#findings").getText()).isNotEqualTo(text));
            browser.press(Keys.ENTER);
            browser.sees("tr:focus", MARKUP, "100%");

            browser.tabTo("Stacks");
            browser.press(Keys.ENTER);
            browser.sees("#stacks summary:focus", "3 threads on " + MARKUP);
            browser.sees("#stacks [open] .frames li", "HeldTasks.awaitRelease", "HeldTasks.java:");
            assertThat(browser.texts("main img")).isEmpty();
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void aFailingTaskLeadsToWhereItThrows() {
        browser.open(application, "mail");
        for (int task = 0; task < 6; task++) {
            var _ = application.pool("mail").named("send").submit(() -> Integer.parseInt("secret"));
        }

        browser.sees("#findings", "failing");
        browser.tabTo("Where it fails");
        browser.press(Keys.ENTER);

        browser.sees("#failures [open]", "NumberFormatException in send", "6 times", "The message is hidden");
        browser.sees("#failures .frames li", "PastAndWorkIT.java:");
        assertThat(browser.find("main").getText()).doesNotContain("secret");
        browser.sees("#totals", "6 failed");
        // A success ends the run of failures, and with it the finding.
        application.pool("mail").named("send").execute(() -> {});
    }

    @Test
    void anAdaptiveDecisionChangesNoSetting() {
        browser.open(application, "adaptive");
        browser.find("#history-tab").click();

        try (HeldTasks tasks = new HeldTasks()) {
            tasks.hold(application.pool("adaptive"), 3);
            browser.sees("#history", "The pool changed its size from 1 to");
        }

        assertThat(browser.find("#history").getText()).doesNotContain("→", "No value changed");
    }

    /** Waits until this is the most urgent kind of the incident, which outlasts the finding. */
    private static void awaitIncident(String pool, String kind) {
        await().atMost(Duration.ofMinutes(1))
                .until(() -> application
                        .read(pool)
                        .at("/lastIncident/kind")
                        .asString("")
                        .equals(kind));
    }
}
