package dev.pools.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.awaitility.Awaitility.await;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.control.TestApplications;
import jakarta.servlet.Filter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletRequestWrapper;
import java.io.IOException;
import java.net.URI;
import java.security.Principal;
import java.time.Duration;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.WebApplicationType;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;

/** What {@code /tasks} shows of real tasks, and to whom. */
class TasksEndpointTest {

    /** Signs everyone in, with the role that the request names. */
    static class SignIn {
        @Bean
        Filter signIn() {
            return (request, response, chain) -> chain.doFilter(
                    new HttpServletRequestWrapper((HttpServletRequest) request) {
                        @Override
                        public Principal getUserPrincipal() {
                            return () -> "operator";
                        }

                        @Override
                        public boolean isUserInRole(String role) {
                            return role.equals(getParameter("role"));
                        }
                    },
                    response);
        }
    }

    @Test
    void tasksAreListedByNameAndTenantAndAMessageIsHiddenByDefault() throws Exception {
        try (ConfigurableApplicationContext context = start()) {
            Pool orders = failOnce(context);
            CountDownLatch release = new CountDownLatch(1);
            for (int i = 0; i < 3; i++) {
                orders.named("Reports.render").forTenant("acme").submit(() -> release.await(1, TimeUnit.MINUTES));
            }

            JsonNode tasks = await().atMost(Duration.ofMinutes(1))
                    .until(
                            () -> get(context, "tasks"),
                            reply -> reply.at("/byTenant/0/share").doubleValue() > 0.9);
            JsonNode worker = get(context, "threads").at("/threads/0");
            release.countDown();

            JsonNode render = tasks.at("/byName/0");
            assertThat(render.get("name").textValue()).isEqualTo("Reports.render");
            assertThat(render.get("running").intValue()).isEqualTo(1);
            assertThat(render.get("queued").intValue()).isEqualTo(2);
            assertThat(render.get("recentShare").doubleValue()).isBetween(0.9, 1.0);
            assertThat(tasks.at("/byName/1/outcomes/failed").intValue()).isEqualTo(1);
            assertThat(tasks.at("/byTenant/0/queued").intValue()).isEqualTo(2);
            assertThat(tasks.at("/failures/0/type").textValue()).isEqualTo("java.lang.NumberFormatException");
            assertThat(tasks.toString()).doesNotContain("secret");
            assertThat(worker.get("task").textValue()).isEqualTo("Reports.render");
            assertThat(worker.get("applicationFrames"))
                    .singleElement()
                    .satisfies(index -> assertThat(
                                    worker.get("stack").get(index.intValue()).textValue())
                            .contains("TasksEndpointTest"));
        }
    }

    @ParameterizedTest
    @CsvSource({"always, true", "when-authorized, false"})
    void showValuesDecidesWhoReadsAMessage(String showValues, boolean toAnyone) throws Exception {
        try (ConfigurableApplicationContext context = start(
                "management.endpoint.pools.show-values=" + showValues, "management.endpoint.pools.roles=ONCALL")) {
            failOnce(context);

            assertThat(get(context, "tasks?role=ONCALL")
                            .at("/failures/0/message")
                            .textValue())
                    .contains("secret");
            assertThat(get(context, "tasks?role=GUEST").toString().contains("secret"))
                    .isEqualTo(toAnyone);
        }
    }

    private static ConfigurableApplicationContext start(String... properties) {
        return TestApplications.of(TestApplications.Everything.class, SignIn.class)
                .web(WebApplicationType.SERVLET)
                .properties("management.endpoints.web.exposure.include=pools", "pools.orders.core-size=1")
                .properties(properties)
                .run();
    }

    private static Pool failOnce(ConfigurableApplicationContext context) {
        Pool orders = context.getBean(PoolRegistry.class).pool("orders");
        assertThatException().isThrownBy(orders.named("Mail.send").submit(() -> Integer.parseInt("secret"))::get);
        await().until(() -> !orders.stats().tasks().recentFailures().isEmpty());
        return orders;
    }

    private static JsonNode get(ConfigurableApplicationContext context, String path) throws IOException {
        String port = context.getEnvironment().getProperty("local.server.port");
        return new ObjectMapper()
                .readTree(URI.create("http://127.0.0.1:" + port + "/actuator/pools/orders/" + path)
                        .toURL()
                        .openStream());
    }
}
