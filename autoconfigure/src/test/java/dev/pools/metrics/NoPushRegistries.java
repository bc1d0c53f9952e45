package dev.pools.metrics;

import org.springframework.boot.autoconfigure.AutoConfigurationImportFilter;
import org.springframework.boot.autoconfigure.AutoConfigurationMetadata;

/**
 * Keeps Boot from starting the StatsD and OTLP registries in every test application, where they would send to their
 * default ports. Their jars are on the class path only for {@link PushRegistriesTest}.
 */
final class NoPushRegistries implements AutoConfigurationImportFilter {

    @Override
    public boolean[] match(String[] classNames, AutoConfigurationMetadata metadata) {
        boolean[] kept = new boolean[classNames.length];
        for (int i = 0; i < kept.length; i++) {
            kept[i] =
                    classNames[i] == null || !classNames[i].matches(".*\\.(Statsd|Otlp)MetricsExportAutoConfiguration");
        }
        return kept;
    }
}
