package dev.pools.engine;

import org.jspecify.annotations.Nullable;

/** What every part of a pool goes by, and only the pool's owner changes. */
final class PoolState {

    /** Who may submit. */
    enum Gate {
        OPEN,
        /** Late in a drain: only the tasks that are draining may add more. */
        WORKERS_ONLY,
        CLOSED
    }

    final TaskClock.Ticker ticker;

    volatile EffectiveSettings settings;

    private volatile Gate gate = Gate.OPEN;

    /** Whether every task is to be interrupted, as after {@code shutdownNow}. */
    volatile boolean stopping;

    /** The application's code that shut the pool down; null if that was not the application. */
    volatile @Nullable String shutDownBy;

    /** Whether workers are to start no task for now. */
    volatile boolean paused;

    /** Whether tasks that repeat get a next run. */
    volatile boolean repeating = true;

    PoolState(EffectiveSettings settings, TaskClock.Ticker ticker) {
        this.ticker = ticker;
        this.settings = settings;
    }

    Gate gate() {
        return gate;
    }

    /** A closed gate stays closed. */
    synchronized void setGate(Gate to) {
        if (gate != Gate.CLOSED) {
            gate = to;
        }
    }

    boolean isShutdown() {
        return gate == Gate.CLOSED;
    }
}
