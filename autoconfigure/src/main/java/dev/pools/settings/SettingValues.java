package dev.pools.settings;

import dev.pools.PoolChange;
import dev.pools.PoolSettings;
import dev.pools.RejectionPolicy;
import dev.pools.Setting;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.convert.DurationStyle;
import org.springframework.core.convert.ConversionException;

/** Reads keys and values as people write them, in a file or in a request. */
public final class SettingValues {

    private static final int LONGEST_VALUE = 1_000;
    private static final int LONGEST_QUOTE = 120;
    private static final Pattern BARE_NUMBER = Pattern.compile("\\+?0*[1-9]\\d{0,17}");
    private static final Map<String, Setting<?>> BY_UNIFORM_KEY = byUniformKey();

    private SettingValues() {}

    /** Returns the setting that a key names, in any case and with any separators. */
    public static Optional<Setting<?>> find(String key) {
        return Optional.ofNullable(BY_UNIFORM_KEY.get(uniform(key)));
    }

    /** Returns the form in which all spellings of a key or a name are equal. */
    public static String uniform(String spelling) {
        return spelling.replace("-", "").replace("_", "").replace(".", "").toLowerCase(Locale.ROOT);
    }

    /** Returns a sentence that refuses a key and offers the nearest valid one. */
    public static String unknownKey(String key) {
        return "'" + printable(key) + "' is not a setting. " + KeyNames.advice(key);
    }

    /**
     * Converts text to the setting's type. Whether the value is allowed is for {@link SettingsRules} to say.
     *
     * @throws IllegalArgumentException if the text is not of that type
     */
    public static PoolSettings parse(Setting<?> setting, String text) {
        if (setting.type() == Duration.class && setting != Setting.KEEP_ALIVE) {
            requireUnit(setting.key(), text);
        }
        if (text.isBlank() && canBeCleared(setting)) {
            return PoolSettings.of(Setting.TENANT_KEY, "");
        }
        try {
            if (text.length() <= LONGEST_VALUE && !text.isBlank()) {
                return convert(setting, text.strip());
            }
        } catch (ConversionException | IllegalArgumentException _) {
            // Boot's message names converters and classes, so the one below replaces it.
        }
        String fix = text.startsWith("\"") || text.startsWith("'") ? "remove the quotes" : "use " + expected(setting);
        if (Number.class.isAssignableFrom(setting.type()) && text.strip().contains(" ")) {
            fix = "write one number, with no space in it and nothing after it";
        }
        throw new IllegalArgumentException(setting + " cannot be '" + printable(text) + "': " + fix + ".");
    }

    /** Returns whether an empty text is a value of the setting: none, whatever the layer below it says. */
    public static boolean canBeCleared(Setting<?> setting) {
        return setting == Setting.TENANT_KEY;
    }

    /** Returns what layers that have been merged amount to: a setting that the uppermost clears has no value. */
    public static PoolSettings withoutCleared(PoolSettings merged) {
        return merged.find(Setting.TENANT_KEY).orElse("none").isEmpty()
                ? merged.only(key -> !canBeCleared(key))
                : merged;
    }

    /**
     * Refuses a time-out that is a bare number other than 0, because other libraries read one as milliseconds or seconds.
     *
     * @throws IllegalArgumentException with both spellings
     */
    public static void requireUnit(String key, String text) {
        String number = text.strip();
        if (BARE_NUMBER.matcher(number).matches()) {
            throw new IllegalArgumentException("%s %s has no unit: write %2$sms for milliseconds or %2$ss for seconds."
                    .formatted(key, printable(number)));
        }
    }

    /** Returns a user's text as one short line, safe to quote in a message or a log. */
    public static String printable(@Nullable Object value) {
        String text = String.valueOf(value);
        String shown = text.length() > LONGEST_QUOTE ? text.substring(0, LONGEST_QUOTE) + "..." : text;
        return shown.replaceAll("[\\p{Cc}\\p{Cf}\\p{Zl}\\p{Zp}]", "?");
    }

    /** Returns a change's old and new values, such as {@code core-size 4 to 8, max-size 8 to 16}. */
    public static String changed(PoolChange change) {
        StringJoiner values = new StringJoiner(", ").setEmptyValue("no value changed");
        for (Setting<?> key : change.before().with(change.after()).keys()) {
            values.add(key + " " + valueOrUnset(change.before(), key) + " to " + valueOrUnset(change.after(), key));
        }
        return values.toString();
    }

    private static Object valueOrUnset(PoolSettings settings, Setting<?> key) {
        return settings.has(key) ? settings.get(key) : "unset";
    }

    private static Map<String, Setting<?>> byUniformKey() {
        Map<String, Setting<?>> settings = new HashMap<>();
        for (Setting<?> setting : Setting.all()) {
            settings.put(uniform(setting.key()), setting);
        }
        return Map.copyOf(settings);
    }

    private static <T> PoolSettings convert(Setting<T> setting, String text) {
        Class<T> type = setting.type();
        if (type == Duration.class) {
            // YAML reads a bare `off` as false.
            boolean off = canBeOff(setting) && (text.equalsIgnoreCase("off") || text.equalsIgnoreCase("false"));
            Duration duration = off ? Duration.ZERO : DurationStyle.detectAndParse(text, ChronoUnit.SECONDS);
            return PoolSettings.of(setting, type.cast(duration));
        }
        // Spring's converter drops the spaces inside a number, so it would read "4 16" as 416, and "#16" as
        // hexadecimal.
        if (type == Integer.class || type == Double.class) {
            Object number = type == Integer.class ? (Object) Integer.valueOf(text) : Double.valueOf(text);
            return PoolSettings.of(setting, type.cast(number));
        }
        String spelled = type == RejectionPolicy.class ? text.replaceFirst("(?i)(?<=.)policy$", "") : text;
        T value = ApplicationConversionService.getSharedInstance().convert(spelled, type);
        if (value == null) {
            throw new IllegalArgumentException("no value");
        }
        return PoolSettings.of(setting, value);
    }

    private static boolean canBeOff(Setting<?> setting) {
        return setting == Setting.QUEUE_TIMEOUT || setting == Setting.RUN_TIMEOUT || setting == Setting.DEADLINE;
    }

    private static String expected(Setting<?> setting) {
        Class<?> type = setting.type();
        if (type.isEnum()) {
            return Arrays.stream(type.getEnumConstants())
                    .map(Object::toString)
                    .collect(Collectors.joining(", ", "one of ", ""));
        }
        if (type == Duration.class) {
            return "a duration such as 500ms, 30s, 5m or PT1M" + (canBeOff(setting) ? ", or off" : "");
        }
        if (setting == Setting.QUEUE_CAPACITY) {
            return "a whole number up to " + SettingsRules.MAX_QUEUE_CAPACITY + "; there is no unbounded queue";
        }
        if (type == Integer.class) {
            return "a whole number such as 8";
        }
        if (type == Double.class) {
            return "a number with a decimal point, such as 0.9";
        }
        return type == Boolean.class ? "true or false" : "a short name";
    }
}
