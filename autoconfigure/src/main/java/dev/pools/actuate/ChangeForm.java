package dev.pools.actuate;

import static dev.pools.settings.SettingValues.printable;
import static java.util.stream.Collectors.joining;

import dev.pools.ChangeRequest;
import dev.pools.PoolChange;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.settings.SettingValues;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.util.StringUtils;

/** Reads a change from the keys and values that an operator sent. */
final class ChangeForm {

    static final String TTL = "ttl";
    static final String REASON = "reason";

    private ChangeForm() {}

    /** Throws {@link IllegalArgumentException} for the first field that cannot be read. */
    static ChangeRequest read(Map<String, ? extends @Nullable Object> fields, @Nullable String principal) {
        PoolSettings settings = PoolSettings.none();
        Duration ttl = null;
        String reason = null;
        for (Map.Entry<String, ? extends @Nullable Object> field : fields.entrySet()) {
            String key = field.getKey();
            String text = text(key, field.getValue());
            switch (key) {
                case TTL -> ttl = StringUtils.hasText(text) ? ttl(text) : null;
                case REASON -> reason = StringUtils.hasText(text) ? text : null;
                default -> settings = add(settings, key, text);
            }
        }
        if (settings.isEmpty() && ttl == null) {
            throw new IllegalArgumentException("The request names no setting. Send one or more of " + liveKeys() + ".");
        }
        return new ChangeRequest(settings, ttl, reason, PoolChange.Source.ENDPOINT, principal);
    }

    private static @Nullable String text(String key, @Nullable Object value) {
        // A repeated query parameter comes as a list.
        if (value != null && !(value instanceof String)) {
            throw givenTwice(key);
        }
        return (String) value;
    }

    private static PoolSettings add(PoolSettings settings, String key, @Nullable String text) {
        Setting<?> setting =
                SettingValues.find(key).orElseThrow(() -> new IllegalArgumentException(SettingValues.unknownKey(key)));
        if (settings.has(setting)) {
            throw givenTwice(key);
        }
        if (text == null) {
            throw new IllegalArgumentException(setting + " cannot be null. Leave it out to keep its value, or "
                    + "reset the pool to return to the configured one.");
        }
        return settings.with(SettingValues.parse(setting, text));
    }

    private static Duration ttl(String text) {
        if (text.strip().equalsIgnoreCase("off")) {
            return ChronoUnit.FOREVER.getDuration();
        }
        try {
            // Spelt, and limited in length, like keep-alive.
            return SettingValues.parse(Setting.KEEP_ALIVE, text).get(Setting.KEEP_ALIVE);
        } catch (IllegalArgumentException namesThatSetting) {
            throw new IllegalArgumentException(
                    "ttl cannot be '" + printable(text) + "': use a duration such as 90s, 30m or 2h, or off.");
        }
    }

    private static IllegalArgumentException givenTwice(String key) {
        return new IllegalArgumentException("'" + printable(key) + "' is given more than once.");
    }

    private static String liveKeys() {
        return Setting.all().stream()
                .filter(Setting::isLive)
                .map(Setting::camelCaseKey)
                .collect(joining(", "));
    }
}
