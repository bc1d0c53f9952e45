package dev.pools.engine.waiting;

import dev.pools.engine.queue.LockedList;
import dev.pools.engine.queue.Node;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;

/** Submitters that wait for room, first come, first woken. Each wakes the next as it leaves. */
public final class BlockedSubmitters {

    /** One that spins gets the room before one that must be woken. So none spins once another has waited this long. */
    private static final long OVERTAKING_NANOS = 1_000_000;

    private static final class Blocked extends Node {
        final Thread thread = Thread.currentThread();
        final boolean choosy;
        final long since;

        /** A lock inside an attempt may use up the thread's permit, so the permit alone cannot carry the signal. */
        volatile boolean woken;

        Blocked(boolean choosy, long since) {
            this.choosy = choosy;
            this.since = since;
        }
    }

    private final LockedList<Blocked> blocked = new LockedList<>();
    private final Spin spin = new Spin();
    private volatile boolean any;
    private volatile long firstSince;

    /**
     * Repeats an attempt whenever there may be room, until it succeeds or the time is up.
     *
     * @param choosy whether room that is of use to others may be of none to this one, so that the next must be woken too
     */
    public boolean await(BooleanSupplier attempt, boolean choosy, long nanos) throws InterruptedException {
        long start = System.nanoTime();
        if (!choosy && maySpin(start, nanos) && spin.until(attempt)) {
            return true;
        }
        Blocked self = new Blocked(choosy, start);
        update(self, true);
        try {
            while (true) {
                if (Thread.interrupted()) {
                    throw new InterruptedException();
                }
                self.woken = false;
                if (attempt.getAsBoolean()) {
                    return true;
                }
                long left = nanos - (System.nanoTime() - start);
                if (left <= 0) {
                    return false;
                }
                if (!self.woken) {
                    LockSupport.parkNanos(this, left);
                }
            }
        } finally {
            update(self, false);
            signal();
        }
    }

    private boolean maySpin(long now, long nanos) {
        return (!any || now - firstSince < OVERTAKING_NANOS)
                && nanos > Spin.LIMIT_NANOS
                && !Thread.currentThread().isInterrupted()
                && spin.isWorthTrying();
    }

    private void update(Blocked self, boolean joining) {
        blocked.lock();
        try {
            if (joining) {
                blocked.addLast(self);
            } else {
                blocked.remove(self);
            }
            Blocked first = blocked.first();
            if (first != null) {
                firstSince = first.since;
            }
            any = first != null;
        } finally {
            blocked.unlock();
        }
    }

    public void signal() {
        if (any) {
            wake(false);
        }
    }

    public void signalAll() {
        wake(true);
    }

    private void wake(boolean all) {
        blocked.lock();
        try {
            for (Blocked next = blocked.first(); next != null; next = all || next.choosy ? blocked.after(next) : null) {
                if (!next.woken) {
                    next.woken = true;
                    LockSupport.unpark(next.thread);
                }
            }
        } finally {
            blocked.unlock();
        }
    }
}
