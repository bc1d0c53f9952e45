package dev.pools.sizing;

import org.jspecify.annotations.Nullable;

/** What the controller is doing. */
sealed interface Mode permits KeepingUp, Measuring, Probing, BackingOff, Sharing {

    int size();

    /** Returns the size that the pool goes back to if the present one is only being tried. */
    default int keptSize() {
        return size();
    }

    ProbeSchedule schedule();

    Step next(Sample sample, LoadSignals signals);

    /** The mode that follows, the reason if it has another size, and whether the pool has just proved to be alone. */
    record Step(Mode mode, @Nullable String reason, boolean provedAlone) {

        Step(Mode mode, @Nullable String reason) {
            this(mode, reason, false);
        }

        static Step unchanged(Mode mode) {
            return new Step(mode, null);
        }
    }
}
