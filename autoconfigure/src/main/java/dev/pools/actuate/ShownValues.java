package dev.pools.actuate;

import java.util.Set;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.Show;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * Who may read exceptions' messages, which can hold secrets. The keys work as those of Boot's {@code env} endpoint.
 *
 * @param showValues When to show the messages of the exceptions that tasks threw.
 * @param roles Roles that count as authorized to see them. When empty, every signed-in user does.
 */
@ConfigurationProperties(prefix = "management.endpoint.pools")
public record ShownValues(
        @DefaultValue("never") Show showValues,
        @DefaultValue Set<String> roles) {

    boolean overHttp(SecurityContext caller) {
        return showValues.isShown(caller, roles);
    }

    /** Whoever reaches JMX counts as authorized. */
    boolean overJmx() {
        return showValues.isShown(true);
    }
}
