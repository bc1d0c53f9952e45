package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.Pool;
import dev.pools.engine.queue.Heap;
import java.util.concurrent.locks.LockSupport;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * The one thread that keeps the time for all of an application's pools. It runs none of their tasks or callbacks, needs
 * no memory of its own, and outlives any failure of what it runs.
 */
final class PoolTimer {

    private static final Log log = LogFactory.getLog(Pool.class);
    private static final long RETRY_NANOS = MILLISECONDS.toNanos(100);

    /** A duty that runs each time that it falls due. If it throws, it runs again shortly. */
    final class Alarm extends Heap.Item {
        private volatile Runnable duty = () -> {};
        private volatile boolean armed;
        private volatile long dueAt;
        private boolean closed;
        private boolean failing;

        void setDuty(Runnable duty) {
            this.duty = duty;
        }

        /** Makes sure that the duty starts at this time or sooner. Nearly always, that costs two reads. */
        void ringBy(long time) {
            if (!armed || time - dueAt < 0) {
                arm(this, time);
            }
        }

        void ringNow() {
            ringBy(System.nanoTime());
        }

        void close() {
            remove(this);
        }
    }

    private final HelperThreads threads;
    private final Heap<Alarm> armed = new Heap<>((a, b) -> Long.signum(a.dueAt - b.dueAt));
    private int alarms;

    /** While there is any, the thread stays: when the next one rings, the system may have no thread to give. */
    private int lastingAlarms;

    private boolean running;
    private volatile @Nullable Thread thread;

    PoolTimer(HelperThreads threads) {
        this.threads = threads;
    }

    /** Returns an alarm that keeps the thread alive until it is closed. */
    synchronized Alarm newAlarm() {
        Alarm alarm = newPassingAlarm();
        start();
        lastingAlarms++;
        return alarm;
    }

    /** Returns an alarm that needs no closing, and keeps the thread alive only while it is set. */
    synchronized Alarm newPassingAlarm() {
        armed.makeRoomFor(alarms + 1);
        Alarm alarm = new Alarm();
        alarms++;
        return alarm;
    }

    boolean isTimerThread() {
        return Thread.currentThread() == thread;
    }

    /** Runs some of the application's code for a duty, on a thread of its own that is no daemon. */
    void delegate(Runnable work) {
        threads.start("pools-starter", false, work);
    }

    private void start() {
        if (!running) {
            threads.start("pools-timer", true, this::loop);
            running = true;
        }
    }

    private synchronized void arm(Alarm alarm, long time) {
        if (alarm.closed || (alarm.armed && time - alarm.dueAt >= 0)) {
            return;
        }
        alarm.dueAt = time;
        alarm.armed = true;
        armed.put(alarm);
        try {
            start();
        } catch (OutOfMemoryError _) {
            // The thread has ended with the last pool, and no other is to be had. The next alarm tries again.
        }
        if (armed.first() == alarm) {
            LockSupport.unpark(thread);
        }
    }

    private synchronized void remove(Alarm alarm) {
        if (!alarm.closed) {
            alarm.closed = true;
            armed.remove(alarm);
            alarms--;
            lastingAlarms--;
            LockSupport.unpark(thread);
        }
    }

    private void loop() {
        thread = Thread.currentThread();
        while (true) {
            Alarm next;
            long left;
            synchronized (this) {
                next = armed.first();
                if (next == null && lastingAlarms == 0) {
                    running = false;
                    return;
                }
                left = next == null ? Long.MAX_VALUE : next.dueAt - System.nanoTime();
                if (next != null && left <= 0) {
                    armed.remove(next);
                    next.armed = false;
                }
            }
            if (next != null && left <= 0) {
                ring(next);
            } else {
                Thread.interrupted();
                LockSupport.parkNanos(this, left);
            }
        }
    }

    private void ring(Alarm alarm) {
        try {
            alarm.duty.run();
            alarm.failing = false;
        } catch (Throwable failure) {
            arm(alarm, System.nanoTime() + RETRY_NANOS);
            try {
                if (!alarm.failing) {
                    log.error("A timer of a pool failed, and is tried again until it works", failure);
                    alarm.failing = true;
                }
            } catch (Throwable _) {
                // With no memory, there is no log either.
            }
        }
    }
}
