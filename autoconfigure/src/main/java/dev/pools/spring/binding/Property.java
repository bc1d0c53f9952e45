package dev.pools.spring.binding;

import dev.pools.settings.SettingValues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationProperty;
import org.springframework.boot.context.properties.source.ConfigurationPropertyCaching;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName;
import org.springframework.boot.context.properties.source.ConfigurationPropertyName.Form;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.context.properties.source.IterableConfigurationPropertySource;
import org.springframework.boot.context.properties.source.UnboundElementsSourceFilter;
import org.springframework.boot.env.OriginTrackedMapPropertySource;
import org.springframework.boot.origin.Origin;
import org.springframework.boot.origin.OriginLookup;
import org.springframework.boot.origin.OriginTrackedValue;
import org.springframework.boot.origin.PropertySourceOrigin;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/**
 * One line of configuration.
 *
 * @param key as it was written
 * @param path the parts of the key after the prefix
 * @param text the value, with its placeholders
 * @param variable whether the key is an environment variable, whose underscores may stand for dots or for dashes
 * @param shared whether its source also holds what was meant for other programs
 */
public record Property(
        String key,
        List<String> path,
        String text,
        @Nullable Origin origin,
        boolean variable,
        boolean shared) {

    private static final Pattern COMMENT = Pattern.compile("\\W*[#!]");

    /**
     * Returns Boot's views of the sources, cut down to the keys that may be ours: parsing a key costs far more than
     * searching it. The views are fresh, so that none remembers a deleted key and each may cache while it is read.
     */
    public static List<ConfigurationPropertySource> sources(ConfigurableEnvironment environment) {
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        for (ConfigurationPropertySource whole : ConfigurationPropertySources.from(environment.getPropertySources())) {
            if (whole.getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
                // Only Boot's own view knows the prefix that an application may have set for its variables.
                ConfigurationPropertyCaching.get(List.of(whole)).enable();
                sources.add(whole);
            } else if (whole.getUnderlyingSource() instanceof EnumerablePropertySource<?> source) {
                sources.add(ConfigurationPropertySource.from(excerpt(source)));
            }
        }
        return sources;
    }

    private static PropertySource<?> excerpt(EnumerablePropertySource<?> source) {
        Map<String, Object> ours = new LinkedHashMap<>();
        for (String key : source.getPropertyNames()) {
            // Boot reads a properties file byte by byte, so in UTF-16 it would set nothing and nobody would say why.
            if (key.contains("p\0o\0o\0l\0s\0.")) {
                throw new InvalidPoolsException(List.of(source.getName() + " is saved as UTF-16: save it as UTF-8."));
            }
            // Behind a byte-order mark, the comment on a properties file's first line is read as a key.
            if (key.toLowerCase(Locale.ROOT).contains("pools")
                    && !COMMENT.matcher(key).lookingAt()) {
                ours.put(key, OriginTrackedValue.of(source.getProperty(key), OriginLookup.getOrigin(source, key)));
            }
        }
        return new OriginTrackedMapPropertySource(source.getName(), ours, true);
    }

    /** Returns the properties at or below a prefix, those that take precedence first. */
    public static List<Property> under(String prefix, List<ConfigurationPropertySource> sources) {
        ConfigurationPropertyName root = ConfigurationPropertyName.of(prefix);
        List<Property> properties = new ArrayList<>();
        for (ConfigurationPropertySource source : sources) {
            if (source instanceof IterableConfigurationPropertySource names) {
                for (ConfigurationPropertyName name : names) {
                    ConfigurationProperty found =
                            root.isAncestorOf(name) || root.equals(name) ? source.getConfigurationProperty(name) : null;
                    if (found != null) {
                        properties.add(of(found, root.getNumberOfElements(), source));
                    }
                }
            }
        }
        return properties;
    }

    private static Property of(ConfigurationProperty property, int prefixLength, ConfigurationPropertySource source) {
        ConfigurationPropertyName name = property.getName();
        Origin origin = property.getOrigin();
        String key = origin instanceof PropertySourceOrigin raw ? raw.getPropertyName() : name.toString();
        List<String> path = new ArrayList<>();
        for (int index = prefixLength; index < name.getNumberOfElements(); index++) {
            path.add(name.getElement(index, Form.ORIGINAL));
        }
        String text = property.getValue().toString();
        boolean variable =
                source.getUnderlyingSource() instanceof SystemEnvironmentPropertySource && !key.contains(".");
        return new Property(key, path, text, origin, variable, !new UnboundElementsSourceFilter().apply(source));
    }

    Property withText(String other) {
        return new Property(key, path, other, origin, variable, shared);
    }

    @Override
    public String toString() {
        return SettingValues.printable(key) + "=" + SettingValues.printable(text) + " (" + origin + ")";
    }
}
