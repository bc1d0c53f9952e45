package dev.pools.page;

import static java.util.Objects.requireNonNull;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.File;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.Map;
import java.util.logging.Level;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.extension.AfterAllCallback;
import org.junit.jupiter.api.extension.BeforeAllCallback;
import org.junit.jupiter.api.extension.BeforeEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.openqa.selenium.By;
import org.openqa.selenium.Keys;
import org.openqa.selenium.WebDriverException;
import org.openqa.selenium.WebElement;
import org.openqa.selenium.chrome.ChromeDriver;
import org.openqa.selenium.chrome.ChromeDriverService;
import org.openqa.selenium.chrome.ChromeOptions;
import org.openqa.selenium.interactions.Actions;
import org.openqa.selenium.interactions.WheelInput;
import org.openqa.selenium.logging.LogEntry;
import org.openqa.selenium.logging.LogType;

/** The headless Chromium on the PATH, shared by the tests of a class. */
final class Browser implements BeforeAllCallback, BeforeEachCallback, AfterAllCallback {

    private ChromeDriver driver;

    @Override
    public void beforeAll(ExtensionContext context) {
        ChromeOptions options = new ChromeOptions()
                .setBinary(onPath("chromium"))
                .addArguments(
                        "--headless",
                        "--window-size=1440,1200",
                        "--disable-gpu",
                        "--disable-quic",
                        "--no-first-run",
                        "--disable-background-networking",
                        "--disable-component-update",
                        "--disable-sync");
        if (System.getProperty("user.name").equals("root")) {
            options.addArguments("--no-sandbox");
        }
        // With the driver named, Selenium downloads nothing.
        driver = new ChromeDriver(
                new ChromeDriverService.Builder()
                        .usingDriverExecutable(onPath("chromedriver"))
                        .build(),
                options);
    }

    @Override
    public void beforeEach(ExtensionContext context) {
        // Cookies ignore the port, so one test's would reach the next one's server.
        driver.get("about:blank");
        dropCookies();
        resize(1440);
        errors();
    }

    @Override
    public void afterAll(ExtensionContext context) {
        if (driver != null) {
            driver.quit();
        }
    }

    void open(int port, String path) {
        driver.get("http://127.0.0.1:" + port + path);
    }

    /** Opens the page of an application at one of its pools, and waits for it. */
    void open(Application application, String pool) {
        open(application.port(), Application.PAGE + "#" + pool);
        sees("#name", pool);
    }

    void reload() {
        driver.navigate().refresh();
    }

    String title() {
        return String.valueOf(driver.getTitle());
    }

    void resize(int width) {
        driver.executeCdpCommand(
                "Emulation.setDeviceMetricsOverride",
                Map.of("width", width, "height", 900, "deviceScaleFactor", 1, "mobile", false));
    }

    /** Runs the steps in the tab that a link has just opened, closes it and returns to the first. */
    void inOtherTab(Runnable steps) {
        String first = driver.getWindowHandle();
        eventually(() -> assertThat(driver.getWindowHandles()).hasSize(2));
        driver.getWindowHandles().stream()
                .filter(tab -> !tab.equals(first))
                .forEach(tab -> driver.switchTo().window(tab));
        steps.run();
        driver.close();
        driver.switchTo().window(first);
    }

    /** Runs a script that returns a list. */
    List<String> list(String script, Object... arguments) {
        return ((List<?>) requireNonNull(driver.executeScript(script, arguments)))
                .stream().map(String::valueOf).toList();
    }

    /** Returns the columns of a chart, from the left, in which a pixel has about this colour of the page's style. */
    List<Integer> columnsWith(int chart, String colour) {
        String script = """
                const canvas = document.querySelectorAll('#charts canvas')[arguments[0]];
                const hex = getComputedStyle(canvas).getPropertyValue('--' + arguments[1]).trim().padEnd(9, 'f');
                const wanted = hex.match(/\\w\\w/g).map(byte => parseInt(byte, 16));
                const {data} = canvas.getContext('2d').getImageData(0, 0, canvas.width, canvas.height);
                const columns = new Set();
                for (let at = 0; at < data.length; at += 4) {
                  if (wanted.every((byte, i) => Math.abs(data[at + i] - byte) < 12)) columns.add(at / 4 % canvas.width);
                }
                return [...columns].sort((a, b) => a - b);
                """;
        return list(script, chart, colour).stream().map(Integer::valueOf).toList();
    }

    void dropCookies() {
        driver.executeCdpCommand("Network.clearBrowserCookies", Map.of());
    }

    WebElement find(String selector) {
        return driver.findElement(By.cssSelector(selector));
    }

    List<String> texts(String selector) {
        return driver.findElements(By.cssSelector(selector)).stream()
                .map(WebElement::getText)
                .toList();
    }

    /** Replaces what a form field holds. */
    void fill(String field, String text) {
        find("[name=" + field + "]").sendKeys(Keys.chord(Keys.CONTROL, "a"), text);
    }

    void choose(String field, String option) {
        find("[name=" + field + "]")
                .findElement(By.xpath("option[.='" + option + "']"))
                .click();
    }

    String value(String field) {
        return String.valueOf(find("[name=" + field + "]").getDomProperty("value"));
    }

    void turnWheelOver(WebElement element) {
        new Actions(driver)
                .scrollFromOrigin(WheelInput.ScrollOrigin.fromElement(element), 0, -120)
                .perform();
    }

    /** Presses Tab until the control whose name starts with this text has the focus. */
    void tabTo(String label) {
        for (int stops = 0; !focused().getAccessibleName().strip().startsWith(label); stops++) {
            assertThat(stops).as("tab stops before '%s'", label).isLessThan(60);
            press(Keys.TAB);
        }
    }

    /** Sends keys to whatever has the focus. */
    void press(CharSequence... keys) {
        new Actions(driver).sendKeys(keys).perform();
    }

    WebElement focused() {
        return driver.switchTo().activeElement();
    }

    /** Waits until the element visibly holds all these texts. */
    void sees(String selector, String... texts) {
        eventually(() -> assertThat(find(selector).getText()).contains(texts));
    }

    void isBlank(String selector) {
        eventually(() -> assertThat(find(selector).getText()).isEmpty());
    }

    void eventually(ThrowingRunnable assertion) {
        // The page redraws every second, so an element may be gone by the time it is read.
        await().atMost(Duration.ofSeconds(90))
                .ignoreExceptionsInstanceOf(WebDriverException.class)
                .untilAsserted(assertion);
    }

    /** Returns the exceptions, failed requests and policy violations since the last call. */
    List<String> errors() {
        return driver.manage().logs().get(LogType.BROWSER).getAll().stream()
                .filter(entry -> entry.getLevel().equals(Level.SEVERE))
                .map(LogEntry::getMessage)
                .toList();
    }

    private static File onPath(String program) {
        return Arrays.stream(System.getenv("PATH").split(File.pathSeparator))
                .map(folder -> new File(folder, program))
                .filter(File::canExecute)
                .findFirst()
                .orElseThrow(() -> new IllegalStateException(program + " is not on the PATH"));
    }
}
