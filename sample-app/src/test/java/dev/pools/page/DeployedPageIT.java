package dev.pools.page;

import static dev.pools.page.Application.WRITABLE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.springframework.security.config.Customizer.withDefaults;

import dev.pools.PoolChange;
import dev.pools.sample.Http;
import java.io.IOException;
import java.nio.file.Files;
import java.nio.file.Path;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.api.io.TempDir;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.openqa.selenium.Keys;
import org.springframework.beans.factory.annotation.Value;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.security.config.annotation.web.builders.HttpSecurity;
import org.springframework.security.config.annotation.web.configuration.EnableWebSecurity;
import org.springframework.security.config.annotation.web.reactive.EnableWebFluxSecurity;
import org.springframework.security.config.web.server.ServerHttpSecurity;
import org.springframework.security.core.userdetails.MapReactiveUserDetailsService;
import org.springframework.security.core.userdetails.User;
import org.springframework.security.core.userdetails.UserDetails;
import org.springframework.security.provisioning.InMemoryUserDetailsManager;
import org.springframework.security.web.SecurityFilterChain;
import org.springframework.security.web.server.SecurityWebFilterChain;

/** The page in applications that are set up as real ones are. */
@Tag("monitoring")
class DeployedPageIT {

    private static final String STRICT_POLICY = "default-src 'self'; frame-ancestors 'none'";
    private static final String ORDERS = "pools.orders.core-size=2";

    /** A request from the first tab while the user signs in could cost them the new session. */
    private static final String RECORD_HIDDEN_REQUESTS = """
            const original = fetch;
            window.fetch = (url, options) => (document.hidden && hiddenRequests.push(url), original(url, options));
            return window.hiddenRequests = [];
            """;

    @RegisterExtension
    static final Browser browser = new Browser();

    @ParameterizedTest
    @CsvSource({"servlet, false", "servlet, true", "reactive, false"})
    void changesAPoolBehindALoginWithCsrfAndAStrictPolicyUnderAContextPath(String stack, boolean singlePage) {
        try (var application = Application.start(
                stack.equals("servlet") ? SecuredMvc.class : SecuredWebFlux.class,
                ORDERS,
                WRITABLE,
                "spring.main.web-application-type=" + stack,
                "single-page=" + singlePage,
                "server.servlet.context-path=/shop",
                "spring.webflux.base-path=/shop")) {
            browser.open(application.port(), "/shop/actuator/pools");
            signIn();

            resizeAndReset();

            assertThat(application.registry().history("orders"))
                    .extracting(PoolChange::principal)
                    .containsExactly("dana", "dana");
            assertThat(browser.errors()).noneMatch(error -> error.contains("Content Security Policy"));

            browser.dropCookies();
            browser.sees("#offline", "Not live", "Your sign-in has ended");
            browser.fill("queueCapacity", "9");
            browser.press(Keys.ENTER);
            browser.sees("#result", "Could not change orders", "Your sign-in has ended");

            browser.list(RECORD_HIDDEN_REQUESTS);
            browser.tabTo("Sign in again");
            browser.press(Keys.ENTER);
            browser.inOtherTab(() -> {
                signIn();
                browser.sees("#name", "orders");
            });
            browser.isBlank("#offline");
            assertThat(browser.list("return hiddenRequests")).isEmpty();
            browser.find("#apply").sendKeys(Keys.ENTER);
            browser.sees("#result", "queue-capacity 1000 → 9");
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"servlet", "reactive"})
    void worksOnAManagementPortUnderAnotherPathAndName(String stack) {
        try (var application = Application.start(
                ORDERS,
                WRITABLE,
                "spring.main.web-application-type=" + stack,
                "management.server.port=0",
                "management.server.address=127.0.0.1",
                "management.server.base-path=/ops",
                "management.endpoints.web.base-path=/",
                "management.endpoints.web.path-mapping.pools=executors")) {
            browser.open(application.managementPort(), "/ops/executors");

            resizeAndReset();

            assertThat(browser.errors()).isEmpty();

            Http management = new Http(application.managementPort());
            assertThatThrownBy(() -> management.post("/ops/executors/orders", "{" + " ".repeat(256 * 1024) + "}"))
                    .hasMessageContaining(") 413");
        }
    }

    @Test
    void isReadOnlyByDefaultAndSaysHowToChangeThat() {
        try (var application = Application.start(ORDERS)) {
            browser.open(application.port(), "/actuator/pools#tomcat");

            browser.sees("#read-only", WRITABLE);
            browser.sees("#traits", "adopted");
            browser.sees("#work", "An adopted pool does not tell");
            browser.find("#threads-tab").click();
            browser.sees("#threads", "An adopted pool does not tell which threads are its own");
            assertThat(browser.find("#change").isDisplayed()).isFalse();
            assertThat(browser.find("main").getText()).doesNotContain("Run time", "undefined", "NaN");
            assertThat(browser.errors()).isEmpty();
        }
    }

    @Test
    void followsTheConfigurationThroughNoPoolsANewPoolAndABadEdit(@TempDir Path folder) throws IOException {
        Path file = Files.writeString(folder.resolve("pools.properties"), "spring.application.name=shop");
        try (var application = Application.start(
                "spring.config.import=file:" + file,
                "management.pools.reload-interval=1s",
                "management.pools.adopt.enabled=false")) {
            browser.open(application.port(), "/actuator/pools");
            browser.sees("#empty", "No pools yet");

            Files.writeString(file, ORDERS);
            browser.sees("#name", "orders");

            Files.writeString(file, "pools.orders.core-size=<b>many</b>");
            browser.sees("#reload-failure", "last good settings", "<b>many</b>");

            Files.writeString(file, ORDERS + "\npools.orders.daemon=true");
            browser.sees("#traits", "1 setting awaiting a restart");
            browser.eventually(() ->
                    assertThat(browser.find("#reload-failure").isDisplayed()).isFalse());
        }
    }

    private static void signIn() {
        browser.sees("form", "Sign in");
        browser.fill("username", "dana");
        browser.fill("password", "secret");
        browser.press(Keys.ENTER);
    }

    private static void resizeAndReset() {
        browser.sees("#name", "orders");
        browser.fill("queueCapacity", "7");
        browser.press(Keys.ENTER);
        browser.sees("#result", "queue-capacity 1000 → 7");
        browser.find("#reset-overrides").click();
        browser.sees("#result", "queue-capacity 7 → 1000");
    }

    private static UserDetails operator() {
        return User.withUsername("dana").password("{noop}secret").build();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableWebSecurity
    static class SecuredMvc {

        @Bean
        SecurityFilterChain chain(HttpSecurity http, @Value("${single-page}") boolean singlePage) {
            return http.authorizeHttpRequests(requests -> requests.anyRequest().authenticated())
                    .userDetailsService(new InMemoryUserDetailsManager(operator()))
                    .formLogin(withDefaults())
                    .csrf(singlePage ? csrf -> csrf.spa() : withDefaults())
                    .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(STRICT_POLICY)))
                    .build();
        }
    }

    @Configuration(proxyBeanMethods = false)
    @EnableWebFluxSecurity
    static class SecuredWebFlux {

        @Bean
        MapReactiveUserDetailsService users() {
            return new MapReactiveUserDetailsService(operator());
        }

        @Bean
        SecurityWebFilterChain chain(ServerHttpSecurity http) {
            return http.authorizeExchange(exchanges -> exchanges.anyExchange().authenticated())
                    .formLogin(withDefaults())
                    .headers(headers -> headers.contentSecurityPolicy(csp -> csp.policyDirectives(STRICT_POLICY)))
                    .build();
        }
    }
}
