package dev.pools.engine.queue;

import dev.pools.engine.stats.RunTimeEstimate;
import java.util.Comparator;
import java.util.HashMap;
import java.util.Map;
import java.util.PriorityQueue;
import java.util.Random;

/** A real {@link SortedQueue} and real estimates, driven as the engine drives them but in virtual time. */
final class SimulatedPool implements SortedQueue.Traits<SimulatedPool.Task> {

    private static final long NEVER = Long.MAX_VALUE;

    final class Task extends Node {
        final Traffic traffic;
        final String tenant;
        final RunTimeEstimate estimate;
        final long runNanos;
        final boolean counted = now >= countFrom && now < countUntil;
        boolean probe;

        Task(Traffic traffic) {
            this.traffic = traffic;
            this.tenant = traffic.strangers ? traffic.name + sequence : traffic.name;
            this.estimate = estimates.computeIfAbsent(traffic.taskName, _ -> new RunTimeEstimate());
            this.runNanos = nanos(traffic.drawRun(random));
            this.queuedAt = now;
        }
    }

    private record Event(long at, long sequence, Runnable action) {}

    final Random random;
    int capacity = 1_000;

    private final int threads;
    private final SortedQueue<Task> queue = new SortedQueue<>(new FifoQueue<>(), this);
    private final Map<String, RunTimeEstimate> estimates = new HashMap<>();
    private final PriorityQueue<Event> events =
            new PriorityQueue<>(Comparator.comparingLong(Event::at).thenComparingLong(Event::sequence));

    private long deadline = NEVER;
    private long now;
    private long sequence;
    private long countFrom;
    private long countUntil;
    private int running;

    SimulatedPool(int threads, long seed) {
        this.threads = threads;
        this.random = new Random(seed);
        shares(false, 1);
    }

    SimulatedPool deadline(double millis) {
        deadline = nanos(millis);
        return this;
    }

    SimulatedPool shares(boolean fair, double maxShare) {
        queue.configure(fair, maxShare, now);
        return this;
    }

    void at(double millis, Runnable action) {
        events.add(new Event(nanos(millis), sequence++, action));
    }

    /** Counts the tasks that arrive between two times, and goes on until those have ended or have had an hour. */
    void run(double fromMillis, double untilMillis, Traffic... all) {
        countFrom = nanos(fromMillis);
        countUntil = nanos(untilMillis);
        for (Traffic traffic : all) {
            arriveAt(traffic.fromMillis, traffic);
        }
        for (Event event; (event = events.poll()) != null && event.at() < countUntil + nanos(3_600_000); ) {
            now = event.at();
            event.action().run();
            queue.updateShares(now);
            for (Task task; running < threads && (task = queue.poll()) != null; ) {
                start(task);
            }
        }
    }

    /** Returns the share of the threads' time that went to this traffic while it was counted. */
    double busyShare(Traffic traffic) {
        return traffic.busyMillis * 1e6 / (countUntil - countFrom) / threads;
    }

    /** Returns the tasks that ended in time, as a share of the most that the threads can do. */
    double goodput(Traffic traffic) {
        return traffic.inTime * traffic.runMillis * 1e6 / (countUntil - countFrom) / threads;
    }

    private void arriveAt(double millis, Traffic traffic) {
        if (nanos(millis) < countUntil && millis < traffic.untilMillis) {
            at(millis, () -> {
                for (int i = 0; i < traffic.batch; i++) {
                    submit(new Task(traffic));
                }
                arriveAt(millis + traffic.drawGap(random), traffic);
            });
        }
    }

    private void submit(Task task) {
        task.traffic.offered += task.counted ? 1 : 0;
        if (!isInTime(task) || !queue.offer(task, capacity)) {
            finish(task);
        } else if (deadline != NEVER) {
            at((now + longestWait(task)) / 1e6, () -> {
                if (queue.remove(task)) {
                    expire(task);
                }
            });
        }
    }

    private boolean isInTime(Task task) {
        if (deadline == NEVER) {
            return true;
        }
        long expected = expectedNanos(task);
        task.probe = expected > deadline && task.estimate.tryProbe(now, deadline, Math.max(1, threads / 4));
        return (task.probe || expected <= deadline)
                && queue.forecast(task, task.probe ? deadline + expected : deadline, capacity, true, now)
                        == Forecast.IN_TIME;
    }

    private long longestWait(Task task) {
        return task.probe ? deadline : Math.max(deadline - expectedNanos(task), deadline / 20);
    }

    private void start(Task task) {
        long waited = now - task.queuedAt;
        if (waited > longestWait(task)) {
            queue.ended(task, 0, now);
            expire(task);
            return;
        }
        running++;
        long end = now + task.runNanos;
        task.traffic.busyMillis += Math.max(0, Math.min(end, countUntil) - Math.max(now, countFrom)) / 1e6;
        at(end / 1e6, () -> {
            running--;
            task.estimate.record(task.tenant, task.runNanos, deadline);
            queue.ended(task, task.runNanos, now);
            finish(task);
            if (task.counted) {
                task.traffic.ran(waited, task.runNanos, latency -> latency <= deadline);
            }
        });
    }

    private void expire(Task task) {
        task.traffic.expired += task.counted ? 1 : 0;
        finish(task);
    }

    private static void finish(Task task) {
        if (task.probe) {
            task.estimate.endProbe();
        }
    }

    private static long nanos(double millis) {
        return Math.round(millis * 1e6);
    }

    @Override
    public Object groupOf(Task task) {
        return task.tenant;
    }

    @Override
    public int rankOf(Task task) {
        return task.traffic.rank;
    }

    @Override
    public long expectedNanos(Task task) {
        return task.estimate.nanos(task.tenant);
    }

    @Override
    public int threads() {
        return threads;
    }
}
