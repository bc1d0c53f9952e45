package dev.pools.diagnosis;

import dev.pools.Finding;
import dev.pools.Finding.Cause;
import dev.pools.PoolSettings;
import dev.pools.diagnosis.Cures.Cure;
import java.time.Instant;
import org.jspecify.annotations.Nullable;

/** Why a pool is in trouble, which work is at fault, and what would help. */
record Verdict(
        Cause cause,
        String advice,
        @Nullable String taskName,
        @Nullable String tenant,
        PoolSettings cure) {

    static Verdict of(Cause cause, String advice) {
        return new Verdict(cause, advice, null, null, PoolSettings.none());
    }

    /** Returns whether a cause explains lasting trouble. The others stand in until one does, or after it has passed. */
    static boolean isFirm(Cause cause) {
        return cause != Cause.BURST && cause != Cause.CATCHING_UP && cause != Cause.UNKNOWN;
    }

    Verdict byTask(@Nullable String name) {
        return new Verdict(cause, advice, name, tenant, cure);
    }

    Verdict byTenant(String name) {
        return new Verdict(cause, advice, taskName, name, cure);
    }

    Verdict curedBy(Cure change) {
        return new Verdict(cause, advice + " " + change.advice(), taskName, tenant, change.change());
    }

    Verdict adding(String text) {
        return advising(advice + text);
    }

    Finding finding(Finding.Kind kind, Instant since, String message) {
        return new Finding(kind, since, message, advice, cause, taskName, tenant, cure);
    }

    Verdict advising(String text) {
        return new Verdict(cause, text, taskName, tenant, cure);
    }
}
