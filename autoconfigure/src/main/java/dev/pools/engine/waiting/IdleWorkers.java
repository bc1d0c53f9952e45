package dev.pools.engine.waiting;

import dev.pools.engine.queue.Peak;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.jspecify.annotations.Nullable;

/**
 * Workers that wait for work, and the protocol that wakes them.
 *
 * <p>They wait on a stack, so that the one that ran last is used first and the surplus reaches its keep-alive. Two roles
 * spare submitters the cost of waking one:
 *
 * <ul>
 *   <li>A <em>searcher</em> is awake, has no task, and is bound to look at the queue.
 *   <li>The <em>poller</em> is in the stack, and looks at the queue after every short nap. There is one only while tasks
 *       come fast: see {@link BacklogPoller}.
 * </ul>
 *
 * An offer wakes nobody while there is a searcher, or both a poller and a worker that will poll when its task ends.
 *
 * <p>The invariant is that <em>whenever the queue has a task and the stack has a waiter, there is a searcher, a poller,
 * or a thread about to call {@link #signal()}</em>. Each step that could break it is a write and then a read of the other
 * side: an offer adds its task and signals; a waiter that joins the stack, or gives up either role, signals if there is
 * a task. So even if every running task blocks, no task is left beside an idle worker.
 */
public final class IdleWorkers<T> {

    /** A second one keeps a second core from going to sleep between the bursts of a fan-out. */
    private static final int MAX_SPINNERS = 2;

    /** A counter that shares no cache line with the next object. */
    @SuppressWarnings("UnusedVariable")
    private static final class PaddedCounter extends AtomicInteger {
        long pad0, pad1, pad2, pad3, pad4, pad5, pad6, pad7;
    }

    private final TaskSource<T> source;
    private final Runnable onIdle;
    private final Spin spin;
    private final BacklogPoller backlogPoller;
    private final WaiterStack<T> stack = new WaiterStack<>();
    private final AtomicInteger searchers = new PaddedCounter();
    private final AtomicInteger active = new PaddedCounter();
    private final AtomicInteger polling = new PaddedCounter();
    private final Peak activePeak = new Peak();
    private volatile @Nullable Waiter<T> poller;

    /** Calls {@code onIdle} each time that a waiter has become available for a hand-off. */
    public IdleWorkers(TaskSource<T> source, Runnable onIdle, Spin spin, BacklogPoller backlogPoller) {
        this.source = source;
        this.onIdle = onIdle;
        this.spin = spin;
        this.backlogPoller = backlogPoller;
    }

    /** Makes sure that somebody will look at the queue, if anybody is idle. */
    public void signal() {
        while (!stack.isEmpty()
                && (polling.get() == 0 || active.get() == 0)
                && searchers.get() == 0
                && searchers.compareAndSet(0, 1)) {
            if (wakeSearcher() || !source.hasReady()) {
                return;
            }
        }
    }

    public void signalIfReady() {
        if (!stack.isEmpty() && source.hasReady()) {
            signal();
        }
    }

    /** Before: a searcher has been counted. After: there is one, or the count is taken back. */
    private boolean wakeSearcher() {
        Waiter<T> waiter = stack.pop(poller);
        if (waiter == null) {
            searchers.decrementAndGet();
            return false;
        }
        waiter.wake(null);
        return true;
    }

    public boolean isEmpty() {
        return stack.isEmpty();
    }

    /** Gives a task straight to an idle waiter, unless it would overtake a queued one. */
    public boolean handOff(T task) {
        Waiter<T> waiter = stack.isEmpty() || source.hasReady() ? null : stack.pop(poller);
        if (waiter != null) {
            waiter.wake(task);
        }
        return waiter != null;
    }

    /** Makes room in a full queue by giving its next task to an idle waiter. Returns false if either is missing. */
    public boolean handOffNext() {
        Waiter<T> waiter = stack.isEmpty() || !source.hasReady() ? null : stack.pop(poller);
        if (waiter == null) {
            return false;
        }
        T task = null;
        try {
            task = source.poll();
        } finally {
            if (task == null) {
                searchers.incrementAndGet();
            }
            waiter.wake(task);
        }
        return true;
    }

    /** Waits for a task. Returns null when the waiter's time is up or its thread is interrupted. */
    public @Nullable T take(Waiter<T> waiter, Spin.Mode mode) {
        boolean searcher = false;
        try {
            while (true) {
                T task = source.poll();
                if (task != null || isOver(waiter)) {
                    return task;
                }
                if (mode == Spin.Mode.ON_QUEUE
                        && searchers.get() - (searcher ? 1 : 0) < MAX_SPINNERS
                        && spin.isWorthTrying()) {
                    if (!searcher) {
                        searcher = true;
                        searchers.incrementAndGet();
                    }
                    long departures = source.departures();
                    task = spin.until(() -> source.hasReady() || source.departures() != departures)
                            ? source.poll()
                            : null;
                    if (task != null) {
                        return task;
                    }
                }
                stack.push(waiter);
                try {
                    if (searcher) {
                        searchers.decrementAndGet();
                    }
                    signalIfReady();
                    onIdle.run();
                    await(waiter, mode);
                } finally {
                    searcher = leaveStack(waiter);
                }
                task = waiter.takeHanded();
                if (task != null) {
                    return task;
                }
            }
        } finally {
            if (searcher) {
                searchers.decrementAndGet();
            }
            signalIfReady();
        }
    }

    private static boolean isOver(Waiter<?> waiter) {
        return Thread.currentThread().isInterrupted() || waiter.nanosLeft() <= 0;
    }

    private void await(Waiter<T> waiter, Spin.Mode mode) {
        if (mode == Spin.Mode.IN_STACK && spin.isWorthTrying()) {
            spin.until(() -> !waiter.isWaiting());
        } else if (mode == Spin.Mode.ON_QUEUE
                && spin.isPaying()
                && backlogPoller.isUsable()
                && polling.compareAndSet(0, 1)) {
            pollBacklog(waiter);
        }
        // Asking for the time may take a lock and so use up a wake-up's permit. Hence the second look at the state.
        for (long left; waiter.isWaiting() && (left = waiter.nanosLeft()) > 0 && waiter.isWaiting(); ) {
            if (Thread.currentThread().isInterrupted()) {
                return;
            }
            if (left == Waiter.FOREVER) {
                LockSupport.park(this);
            } else {
                LockSupport.parkNanos(this, left);
            }
        }
    }

    /** Before: in the stack, or popped. After: out of it. Returns whether it has been made a searcher. */
    private boolean leaveStack(Waiter<T> waiter) {
        while (waiter.isWaiting() && !stack.remove(waiter)) {
            // Popped in the meantime: whoever did it is about to say why.
            Spin.giveWay();
        }
        return waiter.state == Waiter.State.SEARCHING;
    }

    private void pollBacklog(Waiter<T> waiter) {
        try {
            poller = waiter;
            backlogPoller.begin();
            for (int wanted = 0; wanted != BacklogPoller.STOP; wanted = backlogPoller.afterNap(active.get())) {
                for (; wanted > 0 && waiter.isWaiting(); wanted--) {
                    searchers.incrementAndGet();
                    wakeSearcher();
                }
                if (waiter.isWaiting()) {
                    backlogPoller.nap();
                }
                if (!waiter.isWaiting() || isOver(waiter)) {
                    break;
                }
            }
        } finally {
            backlogPoller.end();
            poller = null;
            polling.set(0);
            signalIfReady();
        }
    }

    /** Notes that a worker has a task, and will poll the queue when that ends. */
    public void becameActive() {
        activePeak.observe(active.incrementAndGet());
    }

    public void becameInactive() {
        active.decrementAndGet();
    }

    /** Returns the most workers that were active at once in the last one to two minutes. */
    public int activePeak(long now) {
        return activePeak.recent(now, active::get);
    }
}
