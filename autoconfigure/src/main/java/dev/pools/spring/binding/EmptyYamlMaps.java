package dev.pools.spring.binding;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.io.IOException;
import java.util.Arrays;
import java.util.List;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.springframework.boot.env.YamlPropertySourceLoader;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.PropertySource;
import org.springframework.core.io.ByteArrayResource;
import org.springframework.core.io.Resource;

/**
 * Finds the pools that are written as {@code mail: {}}. Boot 4.2 keeps such a key and Boot 3.5 drops it, so the file is
 * loaded once more with a null in place of each empty map, which every version keeps.
 */
final class EmptyYamlMaps {

    private static final Pattern YAML_FILE = Pattern.compile(".*\\.ya?ml");
    private static final Pattern EMPTY_MAP = Pattern.compile("\\{\\s*}");
    private static final Pattern POOL = Pattern.compile("pools(\\.[^.]+|\\[\\w+])");

    private EmptyYamlMaps() {}

    /** Returns the keys, such as {@code pools.mail}, that stand in the source's document with no value. */
    static List<String> poolsIn(PropertySource<?> source) {
        Resource file = ConfigFile.of(source);
        if (file == null
                || !YAML_FILE.matcher(String.valueOf(file.getFilename())).matches()) {
            return List.of();
        }
        try {
            Matcher emptyMaps = EMPTY_MAP.matcher(file.getContentAsString(UTF_8));
            if (!emptyMaps.find()) {
                return List.of();
            }
            Resource withNulls = new ByteArrayResource(emptyMaps.replaceAll("~").getBytes(UTF_8));
            for (PropertySource<?> document :
                    new YamlPropertySourceLoader().load(ConfigFile.nameOf(source), withNulls)) {
                if (document.getName().equals(source.getName())
                        && document instanceof EnumerablePropertySource<?> keys) {
                    return Arrays.stream(keys.getPropertyNames())
                            .filter(key -> POOL.matcher(key).matches() && "".equals(keys.getProperty(key)))
                            .toList();
                }
            }
        } catch (IOException | RuntimeException changedSinceBootReadIt) {
            // What Boot read still holds. A reload reads the file itself, and reports what is wrong with it.
        }
        return List.of();
    }
}
