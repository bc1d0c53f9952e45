package dev.pools.page;

import static dev.pools.page.Application.PAGE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.sample.SampleProcess;
import java.io.IOException;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The page of the running sample, as an operator uses it. */
@Tag("monitoring")
class PageIT {

    @RegisterExtension
    static final Browser browser = new Browser();

    @Test
    void anOperatorSeesAQueueBuildUpReadsTheFindingResizesAndSeesItClear() throws IOException {
        // Audit comes first until there is trouble; shipping is given enough threads to stay out of it. The queue of
        // orders takes minutes to fill, after which the pool would grow by itself.
        try (SampleProcess sample = SampleProcess.start(
                "--sample.load=off",
                "--pools.audit.core-size=1",
                "--pools.orders.queue-capacity=20000",
                "--pools.shipping.core-size=24",
                "--management.pools.findings.window=3s",
                "--management.pools.findings.clear-after=2s")) {
            browser.open(sample.port(), PAGE);
            browser.sees("#summary", "none in trouble");
            browser.sees(".pool", "audit");

            sample.post("/load/burst");
            browser.sees(".pool", "orders");
            browser.sees("#name", "orders");
            browser.sees("#findings", "unused-max-size", "What helps", "core-size");
            assertThat(queued()).isGreaterThan(50);
            browser.sees("#findings", "4 of 4 threads busy");
            browser.sees(".pool", "4 of 4 busy");

            browser.sees("#findings .cure", "Set core-size: ");
            browser.tabTo("Set core-size: ");
            browser.press(Keys.ENTER);
            browser.sees("#pending", "core-size: ");
            assertThat(browser.value("ttl")).isEqualTo("30m");
            assertThat(browser.value("reason")).contains("too-small");

            browser.fill("coreSize", "32");
            browser.fill("maxSize", "16");
            browser.find("[type=submit]").click();
            browser.sees("#result", "Could not change orders", "above max-size 16");
            browser.fill("maxSize", "32");
            browser.find("[type=submit]").click();
            browser.sees("#result", "core-size 4 → 32", "pools.orders.max-size=32");

            browser.sees("#traits", "healthy", "2 overrides");
            assertThat(browser.texts("#findings article")).isEmpty();
            browser.eventually(() -> assertThat(queued()).isZero());
            browser.sees("#overrides", "core-size: 32 until", "min more), then 4", "too-small");
            browser.find("#history-tab").click();
            browser.sees("#history", "core-size 4 → 32, max-size 16 → 32");
            assertThat(browser.errors()).singleElement().asString().contains("status of 400");
        }
    }

    @Test
    void worksByKeyboardAloneAndShowsMarkupAsText() throws IOException {
        String markup = "<img src=x onerror=alert(1)>";
        try (SampleProcess sample =
                SampleProcess.start("--sample.load=off", "--pools.orders.thread-name-prefix=" + markup)) {
            sample.post("/orders?stuck=true");
            browser.open(sample.port(), PAGE + "#shipping");
            browser.sees("#name", "shipping");

            browser.press("/");
            browser.press("ip");
            assertThat(browser.texts(".pool b")).containsExactly("receipts", "shipping");
            browser.press(Keys.BACK_SPACE, Keys.BACK_SPACE, Keys.ENTER);
            browser.press(Keys.ARROW_DOWN);
            browser.sees("#name", "receipts");
            browser.press(Keys.ARROW_UP);
            browser.sees("#name", "orders");

            browser.tabTo("Core size");
            browser.press("6");
            browser.tabTo("Undo after");
            browser.press(Keys.ARROW_DOWN);
            browser.tabTo("Reason");
            browser.press(markup, Keys.ENTER);
            browser.sees("#overrides", "core-size: 6", markup);

            browser.tabTo("Work");
            browser.press(Keys.ARROW_RIGHT, Keys.ARROW_RIGHT);
            browser.sees("#stacks", markup, "Downstream.neverAnswer");
            browser.press(Keys.ARROW_RIGHT);
            browser.sees("#history", "core-size 4 → 6", markup);
            browser.press(Keys.ARROW_RIGHT);
            browser.sees("#settings", "core-size 6 until", markup);

            browser.tabTo("Reset to configured");
            browser.press(Keys.ENTER);
            browser.sees("#result", "core-size 6 → 4");
            assertThat(browser.texts("main img")).isEmpty();
            assertThat(browser.errors()).isEmpty();
        }
    }

    private static int queued() {
        return Integer.parseInt(
                browser.find("#charts .card:nth-child(2) .figure b").getText().replace(",", ""));
    }
}
