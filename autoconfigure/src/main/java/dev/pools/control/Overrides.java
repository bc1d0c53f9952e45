package dev.pools.control;

import dev.pools.ChangeRequest;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot.Overridden;
import dev.pools.Setting;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.Objects;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** The values laid over one pool's configuration, in the order of {@link Setting#all()}. */
record Overrides(List<Overridden> all) {

    static final Overrides NONE = new Overrides(List.of());

    /**
     * Returns a copy in which these values replace any earlier ones for the same settings. If the request has no ttl or
     * no reason, an override keeps its own, and a new one takes that of the overrides it is changed with.
     */
    Overrides with(PoolSettings values, ChangeRequest request, Instant now) {
        List<Overridden> replaced =
                all.stream().filter(o -> values.has(o.setting())).toList();
        Instant sharedExpiry = replaced.stream()
                .map(Overridden::expiresAt)
                .filter(Objects::nonNull)
                .min(Comparator.naturalOrder())
                .orElse(null);
        String sharedReason = replaced.stream()
                .map(Overridden::reason)
                .filter(Objects::nonNull)
                .findFirst()
                .orElse(null);
        List<Overridden> merged = new ArrayList<>();
        for (Setting<?> key : Setting.all()) {
            Overridden earlier = find(key);
            if (values.has(key)) {
                Instant expiresAt = earlier == null ? sharedExpiry : earlier.expiresAt();
                String reason = earlier == null ? sharedReason : earlier.reason();
                merged.add(new Overridden(
                        key,
                        values.get(key),
                        request.ttl() == null ? expiresAt : expiry(request.ttl(), now),
                        request.reason() == null ? reason : request.reason()));
            } else if (earlier != null) {
                merged.add(earlier);
            }
        }
        return new Overrides(List.copyOf(merged));
    }

    static @Nullable Instant expiry(Duration ttl, Instant now) {
        return ttl.equals(ChangeRules.NO_EXPIRY) ? null : now.plus(ttl);
    }

    Overrides without(Predicate<Overridden> dropped) {
        return new Overrides(all.stream().filter(dropped.negate()).toList());
    }

    boolean has(Setting<?> setting) {
        return find(setting) != null;
    }

    private @Nullable Overridden find(Setting<?> setting) {
        for (Overridden override : all) {
            if (override.setting().equals(setting)) {
                return override;
            }
        }
        return null;
    }

    PoolSettings values() {
        PoolSettings values = PoolSettings.none();
        for (Overridden override : all) {
            values = values.with(valueOf(override.setting(), override.value()));
        }
        return values;
    }

    private static <T> PoolSettings valueOf(Setting<T> setting, Object value) {
        return PoolSettings.of(setting, setting.type().cast(value));
    }
}
