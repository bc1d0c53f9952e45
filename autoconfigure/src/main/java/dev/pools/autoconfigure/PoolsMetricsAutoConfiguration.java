package dev.pools.autoconfigure;

import dev.pools.PoolRegistry;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.metrics.PoolMeters;
import dev.pools.metrics.PrometheusHistograms;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.List;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.Lazy;

/** Meters for every pool. */
@AutoConfiguration
@ConditionalOnClass(MeterRegistry.class)
public final class PoolsMetricsAutoConfiguration {

    @Bean
    PoolMeters poolMeters(PoolRegistry registry, Findings findings, ReloadStatus reloads) {
        return new PoolMeters(registry, findings, reloads, System::nanoTime);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(PrometheusMeterRegistry.class)
    static class Prometheus {

        @Bean
        @Lazy(false)
        PrometheusHistograms poolHistograms(PoolMeters meters, List<PrometheusMeterRegistry> registries) {
            return new PrometheusHistograms(meters, registries);
        }
    }
}
