package dev.pools.autoconfigure;

import dev.pools.PoolRegistry;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.metrics.MeterRegistries;
import dev.pools.metrics.PoolMeters;
import dev.pools.metrics.PrometheusHistograms;
import dev.pools.metrics.TimerSupplement;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;

/** Meters for every pool. */
@AutoConfiguration
@ConditionalOnClass(MeterRegistry.class)
public final class PoolsMetricsAutoConfiguration {

    @Bean
    @ConditionalOnMissingBean
    MeterRegistries poolMeterRegistries(ObjectProvider<TimerSupplement> supplements) {
        return new MeterRegistries(supplements.stream().toList());
    }

    @Bean
    PoolMeters poolMeters(PoolRegistry registry, Findings findings, ReloadStatus reloads, MeterRegistries registries) {
        return new PoolMeters(registry, findings, reloads, registries, System::nanoTime);
    }

    /** Boot binds meters only to the registries of their own context, and a child context often has none. */
    @Bean
    SmartInitializingSingleton poolMetersInParentsRegistry(PoolMeters meters, ListableBeanFactory beans) {
        return () -> {
            // Unlike the provider, these look in this context alone.
            if (beans.getBeanNamesForType(MeterRegistry.class).length == 0
                    && beans.getBeanNamesForType(MeterRegistries.class).length == 0) {
                beans.getBeanProvider(MeterRegistry.class).ifUnique(meters::bindTo);
            }
        };
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(PrometheusMeterRegistry.class)
    static class Prometheus {

        @Bean
        @ConditionalOnMissingBean
        PrometheusHistograms poolHistograms() {
            return new PrometheusHistograms();
        }
    }
}
