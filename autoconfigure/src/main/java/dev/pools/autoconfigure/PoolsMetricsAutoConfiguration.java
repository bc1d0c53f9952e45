package dev.pools.autoconfigure;

import dev.pools.control.RegistryHolder;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.history.History;
import dev.pools.metrics.MeterRegistries;
import dev.pools.metrics.PoolMeters;
import dev.pools.metrics.PrometheusHistograms;
import dev.pools.metrics.TimerSupplement;
import dev.pools.spring.lifecycle.LastExport;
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
import org.springframework.context.support.AbstractApplicationContext;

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
    PoolMeters poolMeters(
            RegistryHolder registry,
            Findings findings,
            History history,
            ReloadStatus reloads,
            MeterRegistries registries) {
        return new PoolMeters(registry.get(), findings, history, reloads, registries, System::nanoTime);
    }

    @Bean
    LastExport poolsLastExport(AbstractApplicationContext context) {
        return new LastExport(context);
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
