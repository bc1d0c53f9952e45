package com.example.compat;

import static org.assertj.core.api.Assertions.assertThat;

import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.junit.jupiter.api.Test;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

class MvcChildContextTest {

    private static final String ORDERS = "pools_task_run_duration_seconds_count{name=\"orders\"}";
    private static final String MAIL = "pools_task_run_duration_seconds_count{name=\"mail\"}";

    @Test
    void aParentAndItsChildBothStartAndAreScraped() {
        try (ConfigurableApplicationContext parent = application().run("--spring.jmx.enabled=false")) {
            try (ConfigurableApplicationContext child =
                    application().parent(parent).run("--spring.jmx.enabled=false", "--pools.mail.core-size=1")) {
                assertThat(child.getBean("orders")).isSameAs(parent.getBean("orders"));
                assertThat(scrape(child)).containsOnlyOnce(ORDERS).containsOnlyOnce(MAIL);
            }
            assertThat(scrape(parent)).containsOnlyOnce(ORDERS).doesNotContain(MAIL);
        }
    }

    private static SpringApplicationBuilder application() {
        return new SpringApplicationBuilder(CompatApplication.class).web(WebApplicationType.NONE);
    }

    private static String scrape(ConfigurableApplicationContext context) {
        return context.getBean(PrometheusMeterRegistry.class).scrape();
    }
}
