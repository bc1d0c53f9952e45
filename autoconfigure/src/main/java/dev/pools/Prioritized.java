package dev.pools;

import static java.util.Objects.requireNonNull;

import java.util.concurrent.Callable;

/**
 * A task with a rank, which counts in a {@code priority} queue and under {@code deadline}, {@code fair} or {@code max-share}.
 * Higher ranks start first, equal ones in the order submitted, and a
 * task that does not implement this has rank 0.
 */
public interface Prioritized {

    /** Returns the rank. It is read once, at submission. */
    int priority();

    /** Returns the task that this gives its rank to, if it is a wrapper. The pool takes the name and the future from that. */
    default Object rankedTask() {
        return this;
    }

    /** Gives a task a rank. */
    static Runnable runnable(int priority, Runnable task) {
        requireNonNull(task);
        class Ranked implements Runnable, Prioritized {
            @Override
            public int priority() {
                return priority;
            }

            @Override
            public Object rankedTask() {
                return task;
            }

            @Override
            public void run() {
                task.run();
            }
        }
        return new Ranked();
    }

    /** Gives a task a rank. */
    static <T> Callable<T> callable(int priority, Callable<T> task) {
        requireNonNull(task);
        class Ranked implements Callable<T>, Prioritized {
            @Override
            public int priority() {
                return priority;
            }

            @Override
            public Object rankedTask() {
                return task;
            }

            @Override
            public T call() throws Exception {
                return task.call();
            }
        }
        return new Ranked();
    }
}
