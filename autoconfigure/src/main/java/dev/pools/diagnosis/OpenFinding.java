package dev.pools.diagnosis;

import dev.pools.Finding;
import dev.pools.Finding.Cause;
import dev.pools.PoolSettings;
import java.util.Objects;

/** A finding from when it opens until it closes, and what has been said of it. */
final class OpenFinding {

    private static final double FIRST_DELAY_SECONDS = 1;
    private static final double LONGEST_DELAY_SECONDS = 300;

    private Finding present;
    private Finding explained;
    private double lastSeen;
    private double differsSince;
    /** How long a new diagnosis must stand to be announced. It doubles each time, so one that wavers goes quiet. */
    private double delay = FIRST_DELAY_SECONDS;

    OpenFinding(Finding first, double now) {
        this.present = first;
        this.explained = first;
        this.lastSeen = now;
        this.differsSince = now;
    }

    /** Returns the finding with the figures of the latest tick. */
    Finding present() {
        return present;
    }

    /** Returns the latest finding with the diagnosis that was last announced. */
    Finding explained() {
        return explained;
    }

    double absentFor(double now) {
        return now - lastSeen;
    }

    /** Takes the finding of a tick that showed the symptom, and returns whether its diagnosis is to be announced. */
    boolean seen(Finding latest, double now) {
        if (!isSameDiagnosis(latest, present)) {
            differsSince = now;
        }
        present = latest;
        lastSeen = now;
        if (isSameDiagnosis(latest, explained)) {
            explained = latest;
            return false;
        }
        if (!Verdict.isFirm(latest.cause()) || now - differsSince < delay) {
            return false;
        }
        explained = latest;
        delay = Math.min(LONGEST_DELAY_SECONDS, 2 * delay);
        return true;
    }

    /** Takes the words for a tick that did not show the symptom. */
    void unseen(String message, String advice) {
        present = new Finding(
                present.kind(), present.since(), message, advice, Cause.CATCHING_UP, null, null, PoolSettings.none());
    }

    private static boolean isSameDiagnosis(Finding one, Finding other) {
        return one.cause() == other.cause()
                && Objects.equals(one.taskName(), other.taskName())
                && Objects.equals(one.tenant(), other.tenant());
    }
}
