package dev.pools.engine;

import static java.util.Objects.requireNonNull;

import dev.pools.engine.stats.PoolCounters;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Which workers a pool has. Every change of their number is decided here, under one lock. */
final class WorkerSet {

    private final PoolCounters counters;
    private volatile boolean terminated;

    /** Read without the lock by those who can do with a list that is a little out of date. */
    private volatile @Nullable Worker[] workers = new Worker[4];

    private volatile int length;
    private volatile int count;
    private volatile int largest;
    private volatile long changes;

    WorkerSet(PoolCounters counters) {
        this.counters = counters;
    }

    /** Returns the number that the pool's sizes limit: workers that are starting count, and detached ones do not. */
    int count() {
        return count;
    }

    int largest() {
        return largest;
    }

    /** Adds a worker if there are fewer than the limit. If this throws, nothing has changed. */
    synchronized boolean add(Worker worker, int limit) {
        if (count >= limit || isTerminated()) {
            return false;
        }
        if (length == workers.length) {
            workers = Arrays.copyOf(workers, 2 * length);
        }
        counters.register(worker.counters);
        worker.index = length;
        workers[length] = worker;
        resize(1, 1);
        return true;
    }

    /** Notes that the workers who are in the set have threads. */
    synchronized void noteStarted() {
        largest = Math.max(largest, count);
    }

    /** Removes a worker if the test, which sees the number of workers unchanged by others, says so. */
    synchronized boolean removeIf(Worker worker, Predicate<Worker> test) {
        if (worker.index >= 0 && test.test(worker)) {
            remove(worker);
        }
        return worker.index < 0;
    }

    synchronized void remove(Worker worker) {
        if (worker.index >= 0) {
            Worker last = requireNonNull(workers[length - 1]);
            workers[worker.index] = last;
            workers[length - 1] = null;
            last.index = worker.index;
            worker.index = -1;
            counters.retire(worker.counters);
            resize(-1, worker.detached ? 0 : -1);
        }
    }

    /** Lets another worker take this one's place while its task goes on. */
    synchronized void detach(Worker worker) {
        if (worker.index >= 0 && !worker.detached) {
            worker.detached = true;
            resize(0, -1);
        }
    }

    @SuppressWarnings("NonAtomicVolatileUpdate") // Written only under the lock.
    private void resize(int lengthChange, int countChange) {
        changes++;
        length += lengthChange;
        count += countChange;
    }

    /** Returns a number that changes whenever a worker comes or goes. */
    long changes() {
        return changes;
    }

    synchronized List<Worker> list() {
        List<Worker> copy = new ArrayList<>(length);
        for (int index = 0; index < length; index++) {
            copy.add(requireNonNull(workers[index]));
        }
        return copy;
    }

    /** With {@link #at}, goes over the workers with no lock and no copy. It may miss one unless {@link #changes} stays. */
    int length() {
        return length;
    }

    @Nullable
    Worker at(int index) {
        return workers[index];
    }

    /** Has every idle or paused worker look at the pool's state again. */
    synchronized void unparkIdle() {
        for (int index = 0; index < length; index++) {
            Worker worker = requireNonNull(workers[index]);
            if (!worker.isActive()) {
                LockSupport.unpark(worker.thread());
            }
        }
    }

    /** Ends the pool if it has no worker and nothing left to do, and returns whether this call did. */
    synchronized boolean terminateIf(BooleanSupplier nothingLeft) {
        boolean ends = length == 0 && !isTerminated() && nothingLeft.getAsBoolean();
        if (ends) {
            terminated = true;
            notifyAll();
        }
        return ends;
    }

    boolean isTerminated() {
        return terminated;
    }

    /** Waits on the monitor, since a latch that finds the heap full ignores its time-out and interrupts. */
    synchronized boolean awaitTermination(long timeout, TimeUnit unit) throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
        long nanos = unit.toNanos(timeout);
        long began = System.nanoTime();
        for (long left = nanos; !terminated && left > 0; left = nanos - (System.nanoTime() - began)) {
            TimeUnit.NANOSECONDS.timedWait(this, left);
        }
        return terminated;
    }
}
