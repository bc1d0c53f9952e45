package dev.pools.engine.waiting;

import dev.pools.engine.queue.LockedList;
import org.jspecify.annotations.Nullable;

/** Idle waiters, the latest on top. One that times out or is interrupted leaves from the middle. */
final class WaiterStack<T> {

    private final LockedList<Waiter<T>> waiters = new LockedList<>();
    private volatile boolean empty = true;

    boolean isEmpty() {
        return empty;
    }

    /** Ends in a volatile write, so that what the caller reads next cannot be read before the push. */
    void push(Waiter<T> waiter) {
        waiters.lock();
        try {
            waiters.addFirst(waiter);
            waiter.timesIdle++;
            waiter.state = Waiter.State.IN_STACK;
            empty = false;
        } finally {
            waiters.unlock();
        }
    }

    /** Removes the top waiter, which the caller must wake. The one to spare goes only if it is the last. */
    @SuppressWarnings("ReferenceEquality")
    @Nullable
    Waiter<T> pop(@Nullable Waiter<T> spare) {
        waiters.lock();
        try {
            Waiter<T> waiter = waiters.first();
            if (waiter != null && waiter == spare && waiters.after(waiter) != null) {
                waiter = waiters.after(waiter);
            }
            if (waiter != null) {
                waiter.state = Waiter.State.POPPED;
                unlink(waiter);
            }
            return waiter;
        } finally {
            waiters.unlock();
        }
    }

    /** Returns false if the waiter has been popped. */
    boolean remove(Waiter<T> waiter) {
        waiters.lock();
        try {
            boolean present = waiters.contains(waiter);
            if (present) {
                waiter.state = Waiter.State.AWAKE;
                unlink(waiter);
            }
            return present;
        } finally {
            waiters.unlock();
        }
    }

    private void unlink(Waiter<T> waiter) {
        waiters.remove(waiter);
        if (waiters.isEmpty()) {
            empty = true;
        }
    }
}
