package dev.pools.engine.task;

import java.util.concurrent.Future;
import org.jspecify.annotations.Nullable;

/** The future that the submitter of a task holds, whoever made it. */
public interface TaskFuture {

    /** Returns whether it has been finished, by anyone and in any way. */
    boolean hasEnded();

    /** Returns what it failed with; null if it has succeeded, has been cancelled or has not ended. */
    @Nullable
    Throwable failure();

    boolean wasCancelled();

    /** Returns whether {@link #finish} reaches the future that the submitter holds, so that the task may be dropped. */
    boolean canFinish();

    /** Returns whether {@link #finish} can give it a failure, and not only cancel it. */
    default boolean canFail() {
        return false;
    }

    /** Fails it, or cancels it if there is no cause. After an error, calling this again does what was left undone. */
    void finish(@Nullable Throwable cause);

    /** Returns whether finishing it may run the application's code. */
    boolean hasCallbacks();

    /** Returns whether the task does nothing once its future has ended. */
    default boolean skipsTaskOnceEnded() {
        return true;
    }

    /** Has an action run if the submitter ends the future, such as one that frees the task's place. */
    default void onWithdrawal(Runnable action) {}

    /**
     * Makes a running task's future end in this failure, whatever the task does about the interrupt that follows. Returns
     * false if that cannot be done, and then the caller must finish it before it interrupts.
     */
    default boolean forceFailure(Throwable cause) {
        return true;
    }

    /** Returns the object on which a thread is parked while it waits for this future, if that is known. */
    default @Nullable Future<?> blocker() {
        return null;
    }

    /** Returns whether a thread may be waiting for it through something else, such as a later stage. */
    default boolean hasDependents() {
        return false;
    }

    /** Returns what will run the task even after the future has been failed. */
    default Runnable keepRunnable(Runnable task) {
        return task;
    }
}
