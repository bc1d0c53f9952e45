package dev.pools.engine.waiting;

import dev.pools.engine.queue.Node;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/** A thread that waits for a task among the {@link IdleWorkers}. */
public abstract class Waiter<T> extends Node {

    /** What {@link #nanosLeft} returns for a wait with no end. */
    public static final long FOREVER = Long.MAX_VALUE;

    enum State {
        AWAKE,
        IN_STACK,
        /** Taken from the stack by a thread that is about to say why. */
        POPPED,
        /** Woken to look for a task. */
        SEARCHING
    }

    volatile State state = State.AWAKE;
    int timesIdle;
    private volatile @Nullable T handed;
    private volatile @Nullable Thread thread;

    /** Returns for how much longer to wait. It is asked again whenever the thread is unparked. */
    protected abstract long nanosLeft();

    /** Returns the thread; null until that has started. */
    public final @Nullable Thread thread() {
        return thread;
    }

    public final void setThread(Thread thread) {
        this.thread = thread;
    }

    /** Returns whether it is idle, and nobody is about to wake it. */
    public final boolean isIdle() {
        return state == State.IN_STACK;
    }

    /** Returns how often it has become idle. Ask after {@link #isIdle}. */
    public final int timesIdle() {
        return timesIdle;
    }

    final boolean isWaiting() {
        State now = state;
        return now == State.IN_STACK || now == State.POPPED;
    }

    /** Gives it the task that it is to run next. */
    public final void hand(T task) {
        handed = task;
    }

    /** Returns the task that it was given and has not yet taken. */
    public final @Nullable T handed() {
        return handed;
    }

    public final @Nullable T takeHanded() {
        T task = handed;
        if (task != null) {
            handed = null;
        }
        return task;
    }

    /** Ends the wait of a waiter that was popped, with a task or to search for one. */
    final void wake(@Nullable T task) {
        handed = task;
        state = task == null ? State.SEARCHING : State.AWAKE;
        LockSupport.unpark(thread);
    }
}
