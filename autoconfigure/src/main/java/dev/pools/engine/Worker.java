package dev.pools.engine;

import static java.util.Objects.requireNonNull;

import dev.pools.engine.stats.WorkerCounters;
import dev.pools.engine.task.Job;
import dev.pools.engine.waiting.Spin;
import dev.pools.engine.waiting.Waiter;
import java.util.concurrent.atomic.AtomicLongFieldUpdater;
import java.util.function.Consumer;
import java.util.function.ToLongFunction;
import org.jspecify.annotations.Nullable;

/**
 * One of a pool's threads, or in a virtual pool the right to one, and the task that it is running. Other threads look at
 * that task and interrupt it, and the <em>phase</em> makes sure that they never hit the next one.
 */
class Worker extends Waiter<Job> {

    // The phase is a task number times STATES, plus one of these.
    static final int BETWEEN_TASKS = 0;
    static final int RUNNING = 1;
    static final int TIMED_OUT = 2;
    static final int ABANDONED = 3;

    /** Another thread is acting on the task, and the worker must not move on until that is done. */
    private static final int HELD = 4;

    private static final int STATES = 8;

    private static final AtomicLongFieldUpdater<Worker> PHASE =
            AtomicLongFieldUpdater.newUpdater(Worker.class, "phase");
    private static final AtomicLongFieldUpdater<Worker> STARTED_AT =
            AtomicLongFieldUpdater.newUpdater(Worker.class, "startedAt");

    /** A task as it was running at one moment. */
    record Running(Job job, long phase, long startedAt) {
        int state() {
            return stateOf(phase);
        }
    }

    /** The state of its pool, by which that knows its own workers. */
    final PoolState pool;

    final WorkerCounters counters;
    final TaskClock clock;

    /** Its position in the {@link WorkerSet}; negative once it has left. */
    int index = -1;

    /** Whether it no longer counts towards the pool's size, because its task waits for the pool to drain. */
    volatile boolean detached;

    /** Whether it is between tasks but will be for some time: logging, running callbacks, or paused. */
    volatile boolean occupied;

    // These are for its own thread only.
    @Nullable
    ThreadAttributes attributes;

    @Nullable
    Throwable reportedFailure;

    long idleSince;
    boolean idleTimed;
    long sameKeyNanos;

    private final ToLongFunction<Worker> keepAlive;
    private volatile long phase;
    private volatile long startedAt;
    private @Nullable Job job;

    private Worker(PoolState pool, ToLongFunction<Worker> keepAlive) {
        this.clock = new TaskClock(pool.ticker);
        this.pool = pool;
        this.counters = new WorkerCounters(pool.settings.isVirtual());
        this.keepAlive = keepAlive;
    }

    /** It is written for every task, and the collector may put next to it what every submitter reads. Hence the padding. */
    static Worker create(PoolState pool, ToLongFunction<Worker> keepAlive) {
        return new Worker(pool, keepAlive) {
            @SuppressWarnings("UnusedVariable")
            long after0, after1, after2, after3, after4, after5, after6;
        };
    }

    @Override
    protected long nanosLeft() {
        return keepAlive.applyAsLong(this);
    }

    void begin(Job job, long now) {
        this.job = job;
        STARTED_AT.lazySet(this, now);
        PHASE.lazySet(this, phase + RUNNING);
    }

    /** Returns the state in which the task ended. After this, no interrupt of the pool's is on its way. */
    int end() {
        while (true) {
            long seen = phase;
            if (stateOf(seen) != HELD && PHASE.compareAndSet(this, seen, seen - stateOf(seen) + STATES)) {
                job = null;
                return stateOf(seen);
            }
            Spin.giveWay();
        }
    }

    /** Returns the job that it is running. Only its own thread may ask. */
    @Nullable
    Job ownJob() {
        return job;
    }

    /** Returns its task; null if it has none, or has just changed it. */
    @Nullable
    Running running() {
        long seen = phase;
        Job current = job;
        long since = startedAt;
        boolean same = phase / STATES == seen / STATES;
        return current == null || !same || stateOf(seen) == BETWEEN_TASKS ? null : new Running(current, seen, since);
    }

    /** Returns a number that changes with every task that starts or ends, and with every spell of idleness. */
    long activity() {
        return phase + Integer.toUnsignedLong(timesIdle());
    }

    /** Returns whether it has a task, or has been given one. */
    boolean isActive() {
        return handed() != null || stateOf(phase) != BETWEEN_TASKS;
    }

    /** Returns the job that it is running undisturbed, without the cost of making sure that it still is. */
    @Nullable
    Job peekJob() {
        return stateOf(phase) == RUNNING ? job : null;
    }

    /**
     * Keeps the worker from ending a task, if it is still running that one. Then the caller must {@link #letGo}.
     *
     * @return the state of the task, or {@link #BETWEEN_TASKS} if it has ended
     */
    int hold(Running task) {
        while (true) {
            long seen = phase;
            if (seen / STATES != task.phase() / STATES) {
                return BETWEEN_TASKS;
            }
            if (stateOf(seen) != HELD && PHASE.compareAndSet(this, seen, seen - stateOf(seen) + HELD)) {
                return stateOf(seen);
            }
            Spin.giveWay();
        }
    }

    void letGo(int state) {
        PHASE.set(this, phase - HELD + state);
    }

    /** Acts on a task's job while the worker cannot end that task. Does nothing if it has ended already. */
    void whileHeld(Running task, Consumer<Job> action) {
        int state = hold(task);
        if (state != BETWEEN_TASKS) {
            try {
                action.accept(task.job());
            } finally {
                letGo(state);
            }
        }
    }

    /** Interrupts this task, and no later one. It does without {@link #whileHeld}, whose action would need memory. */
    void interrupt(Running task) {
        int state = hold(task);
        if (state != BETWEEN_TASKS) {
            try {
                requireNonNull(thread()).interrupt();
            } finally {
                letGo(state);
            }
        }
    }

    private static int stateOf(long phase) {
        return (int) (phase & (STATES - 1));
    }
}
