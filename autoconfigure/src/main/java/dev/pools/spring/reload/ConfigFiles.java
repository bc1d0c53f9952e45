package dev.pools.spring.reload;

import dev.pools.spring.binding.ConfigFile;
import java.util.Arrays;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.TreeSet;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.config.ConfigDataEnvironmentPostProcessor;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.boot.env.ConfigTreePropertySource;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.MutablePropertySources;
import org.springframework.core.env.PropertySource;

/** Reads the application's config files again, into a copy of its environment. The original is never touched. */
final class ConfigFiles {

    private static final PropertySource<?> REREADING =
            new MapPropertySource("poolsRereading", Map.of(RemoteImportSkipper.SWITCH, true));

    private ConfigFiles() {}

    /** Returns the environment as it would be with today's files. Every other source is shared, and keeps its rank. */
    static ConfigurableEnvironment reread(ConfigurableEnvironment live) {
        MutablePropertySources fresh = load(live);
        ConfigurableEnvironment merged = copy(live);
        MutablePropertySources sources = merged.getPropertySources();
        PropertySource<?> previous = null;
        for (PropertySource<?> file : fresh.stream().filter(ConfigFiles::isFile).toList()) {
            if (sources.contains(file.getName())) {
                sources.replace(file.getName(), file);
            } else {
                insert(sources, file, previous);
            }
            previous = file;
        }
        sources.stream()
                .filter(source -> isFile(source) && !fresh.contains(source.getName()))
                .forEach(gone -> sources.remove(gone.getName()));
        return merged;
    }

    /** Returns Boot's names for the files and config trees that hold at least one property. */
    static Set<String> names(ConfigurableEnvironment environment) {
        Set<String> names = new TreeSet<>();
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (isFile(source)
                    && source instanceof EnumerablePropertySource<?> file
                    && file.getPropertyNames().length > 0) {
                names.add(ConfigFile.nameOf(file));
            }
        }
        return names;
    }

    private static MutablePropertySources load(ConfigurableEnvironment live) {
        ConfigurableEnvironment environment = copy(live);
        MutablePropertySources sources = environment.getPropertySources();
        sources.stream().filter(ConfigFiles::isFile).forEach(file -> sources.remove(file.getName()));
        sources.addFirst(REREADING);
        ConfigDataEnvironmentPostProcessor.applyTo(environment);
        sources.forEach(source -> requireRecognised(source, live));
        return sources;
    }

    /** Fails if Boot has just loaded pools under a name that we do not know as a file's: their edits would be ignored. */
    @SuppressWarnings("ReferenceEquality") // Sources are equal if their names are.
    private static void requireRecognised(PropertySource<?> source, ConfigurableEnvironment live) {
        boolean justLoaded = source != live.getPropertySources().get(source.getName());
        if (justLoaded
                && !isFile(source)
                && !source.getName().contains("'URL [")
                && source instanceof EnumerablePropertySource<?> keys
                && Arrays.stream(keys.getPropertyNames()).anyMatch(key -> key.startsWith("pools."))) {
            throw new IllegalStateException("The property source '" + source.getName() + "' is not named as Boot 3.5"
                    + " to 4.2 name a config file, so edits to it cannot be followed. Upgrade Pools, or have the"
                    + " file's PropertySourceLoader keep the name that it is given.");
        }
    }

    /** Inserts a new source after {@code above}, and just before the next document of the same file if there is one. */
    private static void insert(
            MutablePropertySources sources, PropertySource<?> added, @Nullable PropertySource<?> above) {
        Optional<PropertySource<?>> below = sources.stream()
                .skip(above == null ? 0 : sources.precedenceOf(above) + 1)
                .filter(source -> above == null
                        ? isFile(source) || source.getName().equals("defaultProperties")
                        : ConfigFile.nameOf(source).equals(ConfigFile.nameOf(added)))
                .findFirst();
        if (below.isPresent()) {
            sources.addBefore(below.get().getName(), added);
        } else if (above != null) {
            sources.addAfter(above.getName(), added);
        } else {
            sources.addLast(added);
        }
    }

    private static ConfigurableEnvironment copy(ConfigurableEnvironment live) {
        ConfigurableEnvironment copy = new AbstractEnvironment() {};
        copy.setConversionService(live.getConversionService());
        copy.setActiveProfiles(live.getActiveProfiles());
        copy.setDefaultProfiles(live.getDefaultProfiles());
        live.getPropertySources().stream()
                // Boot's view of all the other sources would lead back to the old files.
                .filter(source -> !ConfigurationPropertySources.isAttachedConfigurationPropertySource(source))
                .forEach(copy.getPropertySources()::addLast);
        ConfigurationPropertySources.attach(copy);
        return copy;
    }

    private static boolean isFile(PropertySource<?> source) {
        return source instanceof ConfigTreePropertySource || ConfigFile.of(source) != null;
    }
}
