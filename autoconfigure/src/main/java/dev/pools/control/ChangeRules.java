package dev.pools.control;

import static dev.pools.Setting.BLOCKING_COEFFICIENT;
import static dev.pools.Setting.REJECTION_HANDLER;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.Setting.TYPE;
import static dev.pools.Setting.WORKLOAD;
import static dev.pools.settings.SettingValues.printable;

import dev.pools.ChangeRequest;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.settings.SettingsRules;
import java.time.Duration;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import org.jspecify.annotations.Nullable;

/** Decides what one running pool can be changed to, and words the refusals. */
record ChangeRules(String name, ManagedPool pool) {

    /** The ttl that removes an expiry. */
    static final Duration NO_EXPIRY = ChronoUnit.FOREVER.getDuration();

    private static final int MAX_REASON_LENGTH = 500;
    private static final Duration MAX_TTL = Duration.ofDays(30);

    /** Throws unless the request is well formed and the target, which it would lead to, is valid and needs no restart. */
    void check(ChangeRequest request, PoolSettings target) {
        Duration ttl = request.ttl();
        if (ttl != null
                && !ttl.equals(NO_EXPIRY)
                && (ttl.compareTo(Duration.ZERO) <= 0 || ttl.compareTo(MAX_TTL) > 0)) {
            throw new IllegalArgumentException(refusal(
                    request,
                    "ttl is %s, but must be above zero and at most %d days. Use off to keep the change until a reset"
                            .formatted(ttl, MAX_TTL.toDays())));
        }
        String reason = request.reason();
        if (reason != null && reason.length() > MAX_REASON_LENGTH) {
            throw new IllegalArgumentException(refusal(
                    request,
                    "reason has %d characters. Shorten it to %d".formatted(reason.length(), MAX_REASON_LENGTH)));
        }
        List<Setting<?>> moved = new ArrayList<>(Differences.between(pool.settings(), target));
        if (target.has(REJECTION_HANDLER)
                && request.settings().has(REJECTION_POLICY)
                && !request.settings().has(REJECTION_HANDLER)) {
            // A pool with a handler shows the default policy, so asking for that one is a change too.
            moved.add(REJECTION_POLICY);
        }
        for (Setting<?> key : moved) {
            String why = whyFixed(key);
            if (why != null) {
                throw new IllegalStateException(
                        refusal(request, "%s cannot be set to %s: %s".formatted(key, printable(target.get(key)), why)));
            }
        }
        List<String> problems = problems(target);
        if (!problems.isEmpty()) {
            throw new IllegalArgumentException(refusal(request, String.join(" ", problems)));
        }
    }

    /** Returns as much of a new configuration as the running pool can take. */
    PoolSettings reachable(PoolSettings baseline, PoolSettings wanted) {
        // A formula does nothing but yield sizes, and those are live.
        PoolSettings taken = wanted.only(this::isReloadable).with(baseline.only(key -> !isReloadable(key)));
        // Another type brings other defaults, which would suit the running pool only by chance.
        boolean fits = wanted.get(TYPE) == baseline.get(TYPE) && problems(taken).isEmpty();
        return fits ? taken : baseline;
    }

    private boolean isReloadable(Setting<?> key) {
        return key.equals(WORKLOAD) || key.equals(BLOCKING_COEFFICIENT) || whyFixed(key) == null;
    }

    /** Returns why this pool cannot change the setting while it runs, or null if it can. */
    private @Nullable String whyFixed(Setting<?> setting) {
        if (!setting.isLive()) {
            return "it is fixed while the pool runs. Change it in the configuration and restart";
        }
        if (setting.equals(REJECTION_POLICY) && pool.settings().has(REJECTION_HANDLER)) {
            return "the pool uses the handler '%s' in place of a policy. Remove rejection-handler and restart"
                    .formatted(pool.settings().get(REJECTION_HANDLER));
        }
        return pool.whyFixed(setting);
    }

    /** Returns what is wrong with the target. An adopted pool may keep a value that is beyond our limits already. */
    List<String> problems(PoolSettings target) {
        PoolSettings live = pool.settings();
        List<Setting<?>> alreadyInvalid = new ArrayList<>();
        SettingsRules.check(live).forEach(problem -> alreadyInvalid.add(problem.setting()));
        alreadyInvalid.removeAll(Differences.between(live, target));
        return SettingsRules.check(target.only(key -> !alreadyInvalid.contains(key))).stream()
                .map(SettingsRules.Problem::message)
                .toList();
    }

    String refusal(ChangeRequest request, String why) {
        return "Pool '%s' refused a change (source: %s) and is as it was: %s%s"
                .formatted(name, request.source(), why, why.endsWith(".") ? "" : ".");
    }
}
