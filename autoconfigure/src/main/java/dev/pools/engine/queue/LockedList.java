package dev.pools.engine.queue;

import java.lang.invoke.VarHandle;
import java.util.concurrent.atomic.AtomicIntegerFieldUpdater;
import java.util.concurrent.locks.LockSupport;

/**
 * A list with a lock for very short sections. Taking and releasing it is one atomic instruction in all, and allocates
 * nothing. A thread that finds it taken yields, because two cores that fight over one list are slower than one core that
 * has it alone; if that does not help, it sleeps for ever longer. It is not reentrant.
 */
public class LockedList<N extends Node> extends NodeList<N> {

    private static final int YIELDS = 16;
    private static final long FIRST_SLEEP_NANOS = 20_000;
    private static final int MOST_DOUBLINGS = 6;

    /** The lock is saturated if it is taken more often than once in this time. */
    private static final long SATURATED_NANOS = 400;

    /** A yield that takes this long has let another thread do some work, and is enough of a pause. */
    private static final long LONG_YIELD_NANOS = 25_000;

    private static final long STAY_AWAY_NANOS = 50_000;

    @SuppressWarnings("unchecked") // A class literal cannot have a type argument.
    private static final AtomicIntegerFieldUpdater<LockedList<?>> LOCKED =
            AtomicIntegerFieldUpdater.newUpdater((Class<LockedList<?>>) (Class<?>) LockedList.class, "locked");

    private volatile int locked;

    /** How often the lock has been released. */
    private int uses;

    private boolean tryLock() {
        return LOCKED.compareAndSet(this, 0, 1);
    }

    /** Returns whether it had to wait. */
    public final boolean lock() {
        if (tryLock()) {
            return false;
        }
        int attempt = 0;
        do {
            backOff(attempt++);
        } while (locked != 0 || !LOCKED.compareAndSet(this, 0, 1));
        return true;
    }

    /**
     * The same, for a thread that holds no other lock. If others are taking the lock as fast as they can, it first stays
     * away for a moment: joining them would only move the list from core to core, at up to 200 ns a move.
     */
    final boolean lockWithBackOff() {
        if (tryLock()) {
            return false;
        }
        if (staysSaturated()) {
            LockSupport.parkNanos(STAY_AWAY_NANOS);
        }
        lock();
        return true;
    }

    private boolean staysSaturated() {
        int before = uses;
        long start = System.nanoTime();
        backOff(0);
        long away = System.nanoTime() - start;
        VarHandle.acquireFence();
        return away < LONG_YIELD_NANOS && (uses - before) * SATURATED_NANOS > away;
    }

    public final void unlock() {
        uses++;
        LOCKED.lazySet(this, 0);
    }

    /** Returns once whoever held the lock at the time of the call has let go. */
    final void awaitUnlocked() {
        for (int attempt = 0; locked != 0; attempt++) {
            backOff(attempt);
        }
    }

    @SuppressWarnings("ThreadPriorityCheck")
    private static void backOff(int attempt) {
        if (attempt < YIELDS) {
            Thread.yield();
        } else {
            LockSupport.parkNanos(FIRST_SLEEP_NANOS << Math.min(MOST_DOUBLINGS, attempt - YIELDS));
        }
    }
}
