package dev.pools.autoconfigure;

import dev.pools.actuate.PoolsHealth;
import dev.pools.control.DefaultPoolRegistry;
import dev.pools.control.RegistryHolder;
import dev.pools.diagnosis.Findings;
import dev.pools.diagnosis.Thresholds;
import dev.pools.diagnosis.WorkerSampler;
import dev.pools.history.History;
import dev.pools.spring.lifecycle.EventDispatcher;
import java.time.Clock;
import java.util.Optional;
import org.springframework.boot.actuate.health.Health;
import org.springframework.boot.actuate.health.HealthIndicator;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.Ordered;
import org.springframework.core.annotation.Order;

/** Each pool's past, its findings, and the health contributor that shows them. */
@AutoConfiguration
@EnableConfigurationProperties({Thresholds.class, PoolsHealth.class})
public final class PoolsFindingsAutoConfiguration {

    @Bean
    @Order(Ordered.HIGHEST_PRECEDENCE) // The other listeners of the tick read it.
    History poolHistory(Thresholds thresholds) {
        return new History(Clock.systemUTC(), thresholds.window());
    }

    @Bean
    Findings poolFindings(
            Thresholds thresholds,
            History history,
            WorkerSampler sampler,
            EventDispatcher events,
            RegistryHolder holder) {
        DefaultPoolRegistry registry = holder.get();
        Findings findings = new Findings(thresholds, history, sampler, event -> {
            // The parent context publishes the findings of its own pools, and sends their alerts.
            if (!registry.isInherited(event.pool())) {
                events.accept(event);
            }
        });
        registry.diagnoseWith(findings::of, pool -> Optional.ofNullable(findings.sizeAdvice(pool)));
        return findings;
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(HealthIndicator.class)
    @org.springframework.boot.actuate.autoconfigure.health.ConditionalOnEnabledHealthIndicator("pools")
    static class Boot3Health {

        @Bean
        HealthIndicator poolsHealthIndicator(Findings findings, PoolsHealth health) {
            return () -> health.report(
                    findings,
                    (status, details) ->
                            Health.status(status).withDetails(details).build());
        }
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(org.springframework.boot.health.contributor.HealthIndicator.class)
    @org.springframework.boot.health.autoconfigure.contributor.ConditionalOnEnabledHealthIndicator("pools")
    static class Boot4Health {

        @Bean
        org.springframework.boot.health.contributor.HealthIndicator poolsHealthContributor(
                Findings findings, PoolsHealth health) {
            return () -> health.report(
                    findings,
                    (status, details) -> org.springframework.boot.health.contributor.Health.status(status)
                            .withDetails(details)
                            .build());
        }
    }
}
