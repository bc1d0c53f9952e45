package dev.pools.spring.reload;

import java.time.Duration;
import java.time.temporal.ChronoUnit;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.convert.DurationUnit;

/**
 * How the pools follow their configuration.
 *
 * @param reloadInterval How often to read the config files and property sources again, and apply what differs under
 *     pools.*. A bare number is seconds. Zero is off.
 */
@ConfigurationProperties("management.pools")
public record ReloadProperties(
        @DefaultValue("0") @DurationUnit(ChronoUnit.SECONDS) Duration reloadInterval) {}
