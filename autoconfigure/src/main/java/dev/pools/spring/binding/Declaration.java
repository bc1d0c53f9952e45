package dev.pools.spring.binding;

import dev.pools.Setting;
import java.util.Comparator;
import java.util.LinkedHashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Set;
import java.util.TreeSet;
import java.util.regex.Pattern;

/** All that the property sources say of one pool, under any spelling of its name. */
public final class Declaration {

    private static final Pattern WORD_BREAK = Pattern.compile("_|(?<=[a-z0-9])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])");
    private static final Pattern DASH = Pattern.compile("-+(.)");

    private final Property first;
    private final Set<String> spellings = new TreeSet<>();
    private final Map<Setting<?>, Property> properties = new LinkedHashMap<>();

    Declaration(Property first) {
        this.first = first;
    }

    void spelled(String name) {
        spellings.add(name);
    }

    /** Returns the property that counts for the setting: the first, which comes from the source that takes precedence. */
    Property add(Setting<?> setting, Property property) {
        return properties.computeIfAbsent(setting, _ -> property);
    }

    /** Returns the dashed name, from the spelling that shows the most words. */
    String name() {
        return spellings.stream()
                .map(spelling -> WORD_BREAK.matcher(spelling).replaceAll("-").toLowerCase(Locale.ROOT))
                .max(Comparator.comparingInt(String::length))
                .orElseThrow();
    }

    /** Returns the other names of the bean: the one a Java field would have, and any that was written. */
    public Set<String> aliases() {
        String name = name();
        Set<String> aliases = new TreeSet<>(spellings);
        aliases.add(camelCase(name));
        aliases.remove(name);
        return aliases;
    }

    /** Returns a pool's name as a Java field or method would have it. */
    public static String camelCase(String name) {
        return DASH.matcher(name).replaceAll(dash -> dash.group(1).toUpperCase(Locale.ROOT));
    }

    Map<Setting<?>, Property> properties() {
        return properties;
    }

    /** Returns a property to point at when the pool as a whole is wrong. */
    public Property first() {
        return first;
    }
}
