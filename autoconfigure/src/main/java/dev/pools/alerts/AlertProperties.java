package dev.pools.alerts;

import dev.pools.Finding;
import dev.pools.settings.SettingValues;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.BindException;
import org.springframework.boot.context.properties.bind.BindHandler;
import org.springframework.boot.context.properties.bind.Bindable;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.bind.DefaultValue;
import org.springframework.boot.context.properties.bind.UnboundConfigurationPropertiesException;
import org.springframework.boot.context.properties.bind.handler.NoUnboundElementsBindHandler;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.boot.convert.DurationUnit;
import org.springframework.core.env.Environment;

/**
 * Where alerts go, and how often.
 *
 * @param webhooks Webhooks by name.
 * @param instance How messages name this instance. By default the application's name, process id and host.
 * @param timeout How long one request may take in all. Needs a unit, as in 5s.
 * @param minInterval Least time between two messages to one webhook. What happens in between goes into the next.
 * @param quietPeriod Least time before a pool's finding is announced again. Repeats in between are counted.
 */
@ConfigurationProperties(AlertProperties.PREFIX)
record AlertProperties(
        @DefaultValue Map<String, Target> webhooks,
        @Nullable String instance,

        @DefaultValue("5s") @DurationUnit(ChronoUnit.SECONDS)
        Duration timeout,

        @DefaultValue("15s") @DurationUnit(ChronoUnit.SECONDS)
        Duration minInterval,

        @DefaultValue("2m") @DurationUnit(ChronoUnit.SECONDS)
        Duration quietPeriod) {

    static final String PREFIX = "management.pools.alerts";

    private static final Pattern CREDENTIAL_KEY =
            Pattern.compile("(?i)management.pools.alerts.webhooks.+[._](url|secret|headers[._\\[].+)");

    /** A part of a URL that is this long may be its token, put there by a placeholder. */
    private static final int SHORTEST_TOKEN = 16;

    /**
     * One webhook.
     *
     * @param url Address to post to.
     * @param format Format of the messages.
     * @param secret Secret to sign the messages with.
     * @param headers Request headers by name, such as Authorization.
     * @param pools Pools to report on; all by default. An asterisk stands for any text.
     * @param kinds Kinds of finding to report; by default all but unbounded.
     * @param changes Whether to report changes of settings, other than an adaptive pool's own.
     */
    record Target(
            @DefaultValue("") String url,
            @DefaultValue("json") Format format,
            @DefaultValue("") String secret,
            @DefaultValue Map<String, String> headers,
            @DefaultValue("*") Set<String> pools,
            @Nullable Set<Finding.Kind> kinds,
            @DefaultValue("true") boolean changes) {

        @Override
        public String toString() {
            return "a webhook in the format " + format;
        }
    }

    /** Binds by hand because Boot's own report of a mistake quotes the value, which here may be a credential. */
    static AlertProperties bind(Environment environment) {
        AlertProperties properties;
        try {
            properties = Binder.get(environment)
                    .bindOrCreate(
                            PREFIX,
                            Bindable.of(AlertProperties.class),
                            new NoUnboundElementsBindHandler(BindHandler.DEFAULT, new UnboundElementsSourceFilter()));
        } catch (BindException ex) {
            throw new IllegalArgumentException(describe(ex));
        }
        SettingValues.requireUnit(
                PREFIX + ".timeout",
                Binder.get(environment).bind(PREFIX + ".timeout", String.class).orElse(""));
        requireInRange("timeout", properties.timeout(), Duration.ofMillis(1));
        requireInRange("min-interval", properties.minInterval(), Duration.ZERO);
        requireInRange("quiet-period", properties.quietPeriod(), Duration.ZERO);
        return properties;
    }

    private static String describe(BindException ex) {
        if (ex.getCause() instanceof UnboundConfigurationPropertiesException unknown) {
            return "Unknown keys "
                    + unknown.getUnboundProperties().stream()
                            .map(ConfigurationProperty::getName)
                            .toList()
                    + ". Alerts take instance, timeout, min-interval, quiet-period, and under webhooks.<name> url,"
                    + " format, secret, headers, pools, kinds and changes";
        }
        Class<?> type = ex.getTarget().getType().toClass();
        Object[] choices = (type == Set.class ? Finding.Kind.class : type).getEnumConstants();
        return ex.getName() + " must be "
                + (choices == null ? "a " + type.getSimpleName() : "among " + List.of(choices))
                + " (the value is not shown, as it may be a credential)";
    }

    private static void requireInRange(String key, Duration value, Duration least) {
        if (value.compareTo(least) < 0 || value.compareTo(Duration.ofDays(1)) > 0) {
            throw new IllegalArgumentException(
                    PREFIX + "." + key + " is " + value + "; give a value from " + least + " to one day");
        }
    }

    /** Returns whether a property holds a URL, secret or header, also one that another source overrides. */
    boolean reveals(String key, String value) {
        return CREDENTIAL_KEY.matcher(key).matches()
                || webhooks.values().stream()
                        .anyMatch(target -> overlaps(value, target.url())
                                || overlaps(value, target.secret())
                                || target.headers().values().stream()
                                        .anyMatch(header -> isPartOfHeader(value, header)));
    }

    /** Matches the token in "Bearer token". A header may be a common word, so containing it is not enough. */
    private static boolean isPartOfHeader(String value, String header) {
        return value.equals(header)
                || header.endsWith(" " + value)
                || (value.length() >= SHORTEST_TOKEN && header.contains(value));
    }

    private static boolean overlaps(String value, String credential) {
        return !credential.isEmpty()
                && (value.contains(credential) || (value.length() >= SHORTEST_TOKEN && credential.contains(value)));
    }
}
