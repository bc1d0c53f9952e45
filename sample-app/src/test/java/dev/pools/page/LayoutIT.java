package dev.pools.page;

import static dev.pools.page.Application.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Pool;
import java.util.List;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.AutoClose;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.openqa.selenium.Keys;

/** The page from a small phone to a laptop, with as many pools and as long names as there can be. */
@Tag("monitoring")
class LayoutIT {

    private static final String LONG_NAME = "w".repeat(100);

    /** Names what sticks out of the page or of its card, each number that is broken over lines, and each select that is cut. */
    private static final String UNREADABLE = """
            const faults = [];
            for (const box of document.querySelectorAll('html, header, main, #pools, .card, .notice, .frames')) {
              if (box.scrollWidth > box.clientWidth + 1) faults.push('overflows: ' + box.outerHTML.slice(0, 80));
            }
            const texts = document.createTreeWalker(document.querySelector('main'), NodeFilter.SHOW_TEXT);
            while (texts.nextNode()) {
              for (const number of texts.currentNode.data.matchAll(/\\b\\d[\\d,:]+\\b/g)) {
                const range = new Range();
                range.setStart(texts.currentNode, number.index);
                range.setEnd(texts.currentNode, number.index + number[0].length);
                const inCell = texts.currentNode.parentElement.closest('td, .place, #overrides');
                if (inCell && range.getClientRects().length > 1) faults.push('broken: ' + texts.currentNode.data);
              }
            }
            for (const select of document.querySelectorAll('select:enabled')) {
              const width = select.offsetWidth;
              select.style.cssText = 'position: absolute; width: max-content';
              if (select.offsetWidth > width) faults.push('cut: ' + select.name);
              select.style.cssText = '';
            }
            return faults;
            """;

    @RegisterExtension
    static final Browser browser = new Browser();

    @AutoClose
    static final Application application = Application.start(Stream.concat(
                    Stream.of(
                            WRITABLE,
                            "management.pools.adopt.enabled=false",
                            "pools." + LONG_NAME + ".core-size=2",
                            "pools." + LONG_NAME + ".stuck-after=1s"),
                    IntStream.range(1, 1000).mapToObj(n -> "pools.p" + n + ".core-size=1"))
            .toArray(String[]::new));

    @Test
    void everyTabIsReadableAtEveryWidth() {
        application.change(
                LONG_NAME,
                "{\"coreSize\": 12, \"maxSize\": 12, \"ttl\": \"30m\", \"reason\": \"" + "W".repeat(500) + "\"}");
        Pool pool = application.pool(LONG_NAME);
        try (HeldTasks tasks = new HeldTasks()) {
            tasks.hold(pool.named("N".repeat(100)).forTenant("T".repeat(100)), 2);
            var _ = pool.named("F".repeat(100)).submit(() -> Integer.parseInt("x"));
            browser.open(application, LONG_NAME);
            browser.sees("#findings", "stuck-task");
            browser.find("#more summary").click();

            for (int width : List.of(320, 390, 800, 1280)) {
                browser.resize(width);
                for (String tab : List.of("work", "incidents", "threads", "history", "settings")) {
                    browser.find("#" + tab + "-tab").sendKeys(Keys.ENTER);
                    browser.eventually(() -> assertThat(browser.list(
                                    "return [...document.querySelectorAll(arguments[0])].map(e => e.open = true)",
                                    "#" + tab + " :is(details, table)"))
                            .isNotEmpty());
                    browser.eventually(() -> assertThat(browser.list(UNREADABLE))
                            .as("%s at %d px", tab, width)
                            .isEmpty());
                }
            }
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void aPhoneSaysHowManyPoolsThereAreAndReachesEachByKeyboard() {
        browser.resize(320);
        browser.open(application, "p500");
        browser.sees("#show-all", "Show all 1,000 pools");
        assertThat(listed()).hasSize(4).endsWith("p500");

        browser.tabTo("p500");
        browser.press(Keys.ARROW_DOWN);
        browser.sees("#name", "p501");
        browser.tabTo("Show all");
        browser.press(Keys.ENTER);
        browser.sees("#show-all", "Show fewer");
        assertThat(listed()).hasSize(1000);

        browser.find(".pool[href='#p7']").click();
        browser.sees("#name", "p7");
        assertThat(listed()).hasSize(4).endsWith("p7");

        browser.press("/", "p999", Keys.ENTER);
        browser.sees("#name", "p999");
    }

    private static List<String> listed() {
        return browser.list("return [...document.querySelectorAll('.pool')]"
                + ".filter(link => link.checkVisibility()).map(link => link.hash.slice(1))");
    }
}
