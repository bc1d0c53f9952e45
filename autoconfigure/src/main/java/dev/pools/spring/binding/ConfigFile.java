package dev.pools.spring.binding;

import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ClassPathResource;
import org.springframework.core.io.FileSystemResource;
import org.springframework.core.io.Resource;

/** Tells which file Boot loaded a property source from. Only the source's name records that. */
public final class ConfigFile {

    private static final Pattern SOURCE_NAME =
            Pattern.compile("Config resource '(file|class path resource) \\[(.+?)]' via location");

    private ConfigFile() {}

    /** Returns the file, or null if the source is of any other kind. */
    public static @Nullable Resource of(PropertySource<?> source) {
        Matcher name = SOURCE_NAME.matcher(source.getName());
        if (!name.lookingAt()) {
            return null;
        }
        return name.group(1).equals("file")
                ? new FileSystemResource(name.group(2))
                : new ClassPathResource(name.group(2));
    }

    /** Returns the part of the source's name that all the documents of one file share. */
    public static String nameOf(PropertySource<?> source) {
        return source.getName().replaceFirst(" \\(document #\\d+\\)$", "");
    }
}
