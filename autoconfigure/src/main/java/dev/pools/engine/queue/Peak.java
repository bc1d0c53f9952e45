package dev.pools.engine.queue;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.IntSupplier;

/** The highest value of the last one to two minutes, so that a burst between two scrapes shows in the second. */
public final class Peak {

    private static final long WINDOW_NANOS = SECONDS.toNanos(60);

    private final AtomicInteger current = new AtomicInteger();
    private final AtomicLong windowStart = new AtomicLong(System.nanoTime());
    private volatile int earlier;

    public void observe(int value) {
        if (value > current.get()) {
            current.accumulateAndGet(value, Math::max);
        }
    }

    /** Returns the value that an observation must pass to matter. */
    public int current() {
        return current.get();
    }

    /** A new window starts from the present value. */
    public int recent(long now, IntSupplier present) {
        long start = windowStart.get();
        if (now - start >= WINDOW_NANOS && windowStart.compareAndSet(start, now)) {
            earlier = current.getAndSet(0);
            observe(present.getAsInt());
        }
        return Math.max(earlier, current.get());
    }
}
