package dev.pools.spring.binding;

import dev.pools.settings.SettingValues;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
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
import org.springframework.core.env.CompositePropertySource;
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
 * @param source the file, or other source, that holds it
 * @param shared whether its source also holds what was meant for other programs
 */
public record Property(
        String key,
        List<String> path,
        String text,
        @Nullable Origin origin,
        boolean variable,
        ConfigurationPropertySource source,
        boolean shared) {

    private static final Pattern COMMENT = Pattern.compile("\\W*[#!]");

    /**
     * Returns Boot's views of the sources, with only the keys that contain "pools", because parsing every key is slow.
     * The views are made anew each time, because a cached one would still hold a key that has been deleted.
     */
    public static List<ConfigurationPropertySource> sources(ConfigurableEnvironment environment) {
        List<ConfigurationPropertySource> sources = new ArrayList<>();
        for (ConfigurationPropertySource whole : ConfigurationPropertySources.from(environment.getPropertySources())) {
            if (whole.getUnderlyingSource() instanceof SystemEnvironmentPropertySource) {
                // Only Boot's own view knows the prefix that an application may have set for its variables.
                ConfigurationPropertyCaching.get(List.of(whole)).enable();
                sources.add(whole);
            } else if (whole.getUnderlyingSource() instanceof EnumerablePropertySource<?> source) {
                forEachPart(source, part -> sources.add(ConfigurationPropertySource.from(excerpt(part))));
            }
        }
        return sources;
    }

    /** A configuration server may send several files as one source, and one of them may override another's keys. */
    private static void forEachPart(PropertySource<?> source, Consumer<EnumerablePropertySource<?>> action) {
        if (source instanceof CompositePropertySource composite) {
            composite.getPropertySources().forEach(part -> forEachPart(part, action));
        } else if (source instanceof EnumerablePropertySource<?> part) {
            action.accept(part);
        }
    }

    private static PropertySource<?> excerpt(EnumerablePropertySource<?> source) {
        Map<String, Object> ours = new LinkedHashMap<>();
        for (String key : source.getPropertyNames()) {
            // Boot reads a properties file byte by byte, so in UTF-16 it would set nothing and nobody would say why.
            if (key.contains("p\0o\0o\0l\0s\0.")) {
                throw new InvalidPoolsException(List.of(source.getName() + " is saved as UTF-16: save it as UTF-8."));
            }
            // After a byte-order mark, a comment on a properties file's first line is read as a key.
            if (key.toLowerCase(Locale.ROOT).contains("pools")
                    && !COMMENT.matcher(key).lookingAt()) {
                ours.put(key, OriginTrackedValue.of(source.getProperty(key), OriginLookup.getOrigin(source, key)));
            }
        }
        EmptyYamlMaps.poolsIn(source).forEach(key -> ours.putIfAbsent(key, ""));
        return new OriginTrackedMapPropertySource(source.getName(), ours, true);
    }

    /** Returns the properties at or below a prefix, those that take precedence first. */
    public static List<Property> under(String prefix, List<ConfigurationPropertySource> sources) {
        ConfigurationPropertyName root = ConfigurationPropertyName.of(prefix);
        List<Property> properties = new ArrayList<>();
        for (ConfigurationPropertySource source : sources) {
            for (ConfigurationProperty found : read(source, root)) {
                properties.add(of(found, root.getNumberOfElements(), source));
            }
        }
        return properties;
    }

    private static List<ConfigurationProperty> read(
            ConfigurationPropertySource source, ConfigurationPropertyName root) {
        List<ConfigurationProperty> found = new ArrayList<>();
        if (source.getUnderlyingSource() instanceof OriginTrackedMapPropertySource file) {
            // Key by key, because Boot's view returns the same value for max-size and for maxSize.
            for (String key : file.getPropertyNames()) {
                ConfigurationPropertyName name = ConfigurationPropertyName.adapt(key, '.');
                Object value = file.getProperty(key);
                if (value != null && isAtOrBelow(root, name)) {
                    found.add(new ConfigurationProperty(
                            name, value, new PropertySourceOrigin(file, key, file.getOrigin(key))));
                }
            }
        } else if (source instanceof IterableConfigurationPropertySource variables) {
            for (ConfigurationPropertyName name : variables) {
                ConfigurationProperty variable = isAtOrBelow(root, name) ? source.getConfigurationProperty(name) : null;
                if (variable != null) {
                    found.add(variable);
                }
            }
        }
        return found;
    }

    private static boolean isAtOrBelow(ConfigurationPropertyName root, ConfigurationPropertyName name) {
        return root.isAncestorOf(name) || root.equals(name);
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
        return new Property(
                key, path, text, origin, variable, source, !new UnboundElementsSourceFilter().apply(source));
    }

    Property withText(String other) {
        return new Property(key, path, other, origin, variable, source, shared);
    }

    @Override
    public String toString() {
        return SettingValues.printable(key) + "=" + SettingValues.printable(text) + " (" + origin + ")";
    }
}
