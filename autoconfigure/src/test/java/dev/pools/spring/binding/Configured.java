package dev.pools.spring.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import dev.pools.PoolSettings;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.util.Map;
import java.util.SortedMap;
import java.util.TreeMap;
import org.springframework.boot.env.PropertiesPropertySourceLoader;
import org.springframework.boot.env.PropertySourceLoader;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.SystemEnvironmentPropertySource;
import org.springframework.core.io.ByteArrayResource;

/** Configuration read by Boot's own loaders, on a machine with 8 processors. Later sources take precedence. */
final class Configured {

    final ConfigurableEnvironment environment = new AbstractEnvironment() {};

    /** Returns the settings of the pool "orders". Both arguments are the inside of a YAML map. */
    static PoolSettings pool(String defaults, String own) {
        return new Configured()
                .yaml("pools: {defaults: {%s}, orders: {%s}}".formatted(defaults, own.isEmpty() ? "core-size: " : own))
                .bind()
                .get("orders");
    }

    Configured yaml(String text) {
        return load(new YamlPropertySourceLoader(), "application.yml", text.getBytes(UTF_8));
    }

    Configured properties(String text) {
        return properties(text.getBytes(UTF_8));
    }

    Configured properties(byte[] bytes) {
        return load(new PropertiesPropertySourceLoader(), "application.properties", bytes);
    }

    Configured variables(Map<String, Object> variables) {
        environment.getPropertySources().addFirst(new SystemEnvironmentPropertySource("systemEnvironment", variables));
        return this;
    }

    PoolsBinder binder() {
        return new PoolsBinder(environment, 8);
    }

    SortedMap<String, PoolSettings> bind() {
        return settingsOf(binder());
    }

    static SortedMap<String, PoolSettings> settingsOf(PoolsBinder binder) {
        SortedMap<String, PoolSettings> settings = new TreeMap<>();
        binder.byName().forEach((name, pool) -> settings.put(name, pool.settings()));
        return settings;
    }

    private Configured load(PropertySourceLoader loader, String file, byte[] bytes) {
        try {
            loader.load(file, new ByteArrayResource(bytes, file)).forEach(environment.getPropertySources()::addFirst);
            return this;
        } catch (IOException e) {
            throw new UncheckedIOException(e);
        }
    }
}
