package dev.pools.control;

import static dev.pools.Setting.MAX_SIZE;

import dev.pools.ChangeRequest;
import dev.pools.PoolChange;
import dev.pools.PoolChange.Source;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolSnapshot.Origin;
import dev.pools.Setting;
import dev.pools.settings.ConfiguredPool;
import dev.pools.settings.SettingValues;
import dev.pools.settings.Sizes;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One pool and the layers of its settings. It runs on its <em>baseline</em> with the <em>overrides</em> laid over it.
 * The baseline is the configuration, as far as that can take effect without a restart. Every change, whatever its
 * source, works out new layers and goes through {@link #moveTo} under this object's lock.
 */
final class ControlledPool {

    private static final Log LOG = LogFactory.getLog(ControlledPool.class);

    private final String name;
    private final ManagedPool pool;
    private final ChangeRules rules;
    private final Journal journal;
    private final Clock clock;

    private Origin origin;
    private boolean unreadable;
    private ConfiguredPool configured;
    private PoolSettings baseline;
    private Overrides overrides = Overrides.NONE;
    /** Whether the override of max-size, if there is one, was asked for and did not merely follow core-size. */
    private boolean maxSizeRequested;

    ControlledPool(
            String name,
            Origin origin,
            ManagedPool pool,
            ConfiguredPool configured,
            Consumer<PoolEvent> events,
            Clock clock) {
        this.name = name;
        this.pool = pool;
        this.rules = new ChangeRules(name, pool);
        this.journal = new Journal(events);
        this.clock = clock;
        this.origin = origin;
        this.configured = configured;
        this.baseline = configured.settings();
    }

    String name() {
        return name;
    }

    ManagedPool managed() {
        return pool;
    }

    /** Returns whether the configuration asks exactly this of the pool. */
    synchronized boolean isConfiguredAs(ConfiguredPool other) {
        return origin == Origin.CONFIGURED && configured.settings().equals(other.settings());
    }

    synchronized PoolSnapshot snapshot() {
        PoolSettings live = readBack();
        List<Setting<?>> awaitingRestart = Differences.between(baseline, configured.settings());
        return new PoolSnapshot(
                name, origin, live, configured.settings(), overrides.all(), awaitingRestart, pool.stats());
    }

    /** An adopted pool's getters are the application's code, and their failure must not hide the other pools. */
    synchronized @Nullable PoolSnapshot snapshotIfReadable() {
        try {
            PoolSnapshot snapshot = snapshot();
            unreadable = false;
            return snapshot;
        } catch (Throwable failure) {
            if (!unreadable) {
                LOG.warn("Pool '" + name + "' cannot be read, and is left out until it can", failure);
            }
            unreadable = true;
            return null;
        }
    }

    /** Returns whether the snapshot is this pool's and still holds, as far as the pool's work goes. */
    synchronized boolean isIdleSince(PoolSnapshot earlier) {
        try {
            return name.equals(earlier.name()) && Idleness.holds(earlier.stats(), pool.stats());
        } catch (Throwable loggedByTheNextSnapshot) {
            return false;
        }
    }

    synchronized boolean hasOverrides() {
        return !overrides.all().isEmpty();
    }

    synchronized List<PoolChange> history() {
        return journal.newestFirst();
    }

    synchronized PoolChange change(ChangeRequest request) {
        if (pool instanceof EnginePool own && own.engine().pool().isShutdown()) {
            throw new IllegalStateException(rules.refusal(request, "it has been shut down"));
        }
        if (request.settings().isEmpty() && request.ttl() != null) {
            return changeExpiry(request, request.ttl());
        }
        return override(request, configured.maxSizeGiven() || (overrides.has(MAX_SIZE) && maxSizeRequested));
    }

    /**
     * Applies a call of one of the JDK's setters. As in the JDK, it works on a stopped pool, and the maximum is a limit
     * on the core size, except in the types of pool that have one size.
     */
    synchronized void set(PoolSettings settings) {
        override(ChangeRequest.of(settings), true);
    }

    synchronized PoolChange reset(Source source, @Nullable String principal) {
        readBack();
        return moveTo(baseline, Overrides.NONE, new Cause(source, principal, "reset"), List.of());
    }

    synchronized void expire() {
        Instant now = clock.instant();
        if (overrides.all().stream().anyMatch(o -> hasExpired(o, now))) {
            readBack();
            Cause cause = new Cause(Source.EXPIRY, null, "the ttl ran out");
            moveOrFallBack(baseline, overrides.without(o -> hasExpired(o, now)), cause, new ArrayList<>());
        }
    }

    synchronized void reconfigure(ConfiguredPool next) {
        origin = origin == Origin.REMOVED ? Origin.CONFIGURED : origin;
        ConfiguredPool previous = configured;
        if (next.settings().equals(previous.settings())) {
            configured = next;
            return;
        }
        PoolSettings reachable = rules.reachable(baseline, next.settings());
        List<Setting<?>> newer = new ArrayList<>(Differences.between(baseline, reachable));
        if (maxSizeRequested && !next.maxSizeGiven() && !previous.maxSizeGiven()) {
            // The configured max-size changed only by following core-size, so it must not replace the override.
            newer.remove(MAX_SIZE);
        }
        List<String> notes = new ArrayList<>();
        PoolSettings replaced = overrides.values().only(newer::contains);
        if (!replaced.isEmpty()) {
            notes.add("Newer configured values replace the overrides " + replaced + ".");
        }
        List<Setting<?>> waiting = Differences.between(reachable, next.settings());
        if (!waiting.isEmpty()) {
            notes.add("Waiting for a restart: " + waiting + ".");
        }
        Cause cause = new Cause(Source.CONFIGURATION, null, null);
        moveOrFallBack(reachable, overrides.without(o -> replaced.has(o.setting())), cause, notes);
        configured = next;
    }

    synchronized void markRemoved() {
        if (origin == Origin.CONFIGURED) {
            origin = Origin.REMOVED;
            PoolSettings live = pool.settings();
            String note = "No longer configured. It keeps running until a restart, because beans may hold it.";
            journal.add(describe(live, live, new Cause(Source.CONFIGURATION, null, null), List.of(note)));
        }
    }

    synchronized void adapt(int threads, @Nullable String reason) {
        if (pool instanceof EnginePool own) {
            int before = pool.stats().corePoolSize();
            own.engine().adaptTo(threads);
            int after = pool.stats().corePoolSize();
            if (after != before && reason != null) {
                // core-size and max-size are the bounds of the pool's choice, so no setting has changed.
                String note = "The pool changed its size from " + before + " to " + after + ".";
                PoolSettings none = PoolSettings.none();
                journal.add(describe(none, none, new Cause(Source.ADAPTIVE, null, reason), List.of(note)));
            }
        }
    }

    /** Gives every override the request's ttl, and leaves the values as they are. */
    private PoolChange changeExpiry(ChangeRequest request, Duration ttl) {
        rules.check(request, readBack());
        if (overrides.all().isEmpty()) {
            throw new IllegalArgumentException(rules.refusal(
                    request,
                    "the request names no setting, and the pool has no override for its ttl to apply to."
                            + " Send a setting too, such as coreSize, maxSize or queueCapacity"));
        }
        Instant now = clock.instant();
        Instant expiresAt = Overrides.expiry(ttl, now);
        String note = "The overrides now last until "
                + (expiresAt == null ? "a reset or a restart" : expiresAt.truncatedTo(ChronoUnit.SECONDS)) + ".";
        return moveTo(baseline, overrides.with(overrides.values(), request, now), Cause.of(request), List.of(note));
    }

    private PoolChange override(ChangeRequest request, boolean maxSizeIsLimit) {
        PoolSettings live = readBack();
        PoolSettings implied = Sizes.following(request.settings(), live, maxSizeIsLimit);
        PoolSettings values = request.settings().with(implied);
        rules.check(request, live.with(values));

        Overrides next = overrides.with(values, request, clock.instant());
        List<String> notes = live.with(implied).equals(live)
                ? List.of()
                : List.of(implied.keys().getFirst() + " moves too, because the pool has one size.");
        PoolChange change;
        try {
            change = moveTo(baseline, next, Cause.of(request), notes);
        } catch (IllegalArgumentException | IllegalStateException refused) {
            // An adopted pool may have rules of its own.
            throw new IllegalArgumentException(rules.refusal(request, "its executor threw " + refused), refused);
        }
        if (values.has(MAX_SIZE)) {
            maxSizeRequested = !implied.has(MAX_SIZE);
        }
        return change;
    }

    private void moveOrFallBack(PoolSettings nextBaseline, Overrides kept, Cause cause, List<String> notes) {
        List<String> problems = rules.problems(nextBaseline.with(kept.values()));
        if (!problems.isEmpty()) {
            notes.add("Back to the configured settings, because the overrides %s would now be invalid: %s"
                    .formatted(kept.values(), String.join(" ", problems)));
        }
        moveTo(nextBaseline, problems.isEmpty() ? kept : Overrides.NONE, cause, notes);
    }

    private PoolChange moveTo(PoolSettings nextBaseline, Overrides laidOver, Cause cause, List<String> notes) {
        PoolSettings before = pool.settings();
        PoolSettings target = SettingValues.withoutCleared(nextBaseline.with(laidOver.values()));
        if (!target.equals(before)) {
            applyOrUndo(target, before);
        }
        PoolSettings after = pool.settings();
        Overrides previous = overrides;
        baseline = nextBaseline;
        overrides = laidOver.without(o -> hasValue(nextBaseline, o));

        List<String> allNotes = new ArrayList<>(notes);
        allNotes.addAll(Notes.on(before, after, pool.stats()));
        allNotes.addAll(pool.caveats());
        PoolChange change = describe(before, after, cause, allNotes);
        if (!after.equals(before) || !overrides.equals(previous) || !notes.isEmpty()) {
            journal.add(change);
        }
        return change;
    }

    private void applyOrUndo(PoolSettings target, PoolSettings before) {
        try {
            pool.apply(target);
        } catch (RuntimeException | Error failure) {
            pool.apply(before);
            throw failure;
        }
    }

    /** Reads the settings in force. What an adopted pool's owner has changed meanwhile becomes its baseline. */
    private PoolSettings readBack() {
        PoolSettings live = pool.settings();
        if (origin == Origin.ADOPTED) {
            overrides = overrides.without(o -> !hasValue(live, o));
            baseline = live.with(baseline.only(overrides::has));
            configured = new ConfiguredPool(baseline, true);
        }
        return live;
    }

    private PoolChange describe(PoolSettings before, PoolSettings after, Cause cause, List<String> notes) {
        List<Setting<?>> changed = Differences.between(before, after);
        return new PoolChange(
                name,
                clock.instant(),
                cause.source(),
                cause.principal(),
                cause.reason(),
                before.only(changed::contains),
                after.only(changed::contains),
                List.copyOf(notes));
    }

    private static boolean hasValue(PoolSettings settings, PoolSnapshot.Overridden override) {
        // An override that clears a setting has the empty text.
        Object value = settings.has(override.setting()) ? settings.get(override.setting()) : "";
        return override.value().equals(value);
    }

    private static boolean hasExpired(PoolSnapshot.Overridden override, Instant now) {
        return override.expiresAt() != null && !override.expiresAt().isAfter(now);
    }

    private record Cause(
            Source source,
            @Nullable String principal,
            @Nullable String reason) {

        static Cause of(ChangeRequest request) {
            return new Cause(request.source(), request.principal(), request.reason());
        }
    }
}
