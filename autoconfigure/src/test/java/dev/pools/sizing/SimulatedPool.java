package dev.pools.sizing;

import dev.pools.Timing;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collections;
import java.util.DoubleSummaryStatistics;
import java.util.List;
import java.util.Queue;
import java.util.function.Consumer;
import java.util.function.DoubleUnaryOperator;
import java.util.function.ToDoubleFunction;
import org.jspecify.annotations.Nullable;

/** A bounded pool in virtual time, sized by the production driver and controller. */
final class SimulatedPool implements SizingDriver.Target {

    static final int MAX_SIZE = 2000;

    private static final double[] BOUNDS =
            Timing.BOUNDS.stream().mapToDouble(bound -> bound.toNanos() / 1e9).toArray();

    /** A task's body. It reports, at some later time, whether it succeeded. */
    interface Task {
        void run(Consumer<Boolean> end);
    }

    /** One second of the run. */
    record Second(int size, long arrived, long succeeded) {}

    /** Arrivals a second, by time. They take no notice of how the pool copes. */
    DoubleUnaryOperator rate = _ -> 0;

    Task task;
    int queueCapacity = 1000;
    int coreSize = 1;
    int size = 1;

    /** The share of its threads that the tasks may hold, as under {@code max-share}. */
    double usableShare = 1;

    /** The processors that the tasks compute on, if they do and the controller can tell. */
    int processors = Integer.MAX_VALUE;

    /** How far its wall clock is ahead. */
    double clockErrorSeconds;

    /** The entries that it has added to its history. */
    int recordedDecisions;

    /** Since the start of the simulation, with zeros for the time before the pool's own. */
    final List<Second> seconds = new ArrayList<>();

    private record Queued(Task task, double since) {}

    private final Simulation world;
    private final SizingDriver driver = new SizingDriver(this);
    private final Queue<Queued> queue = new ArrayDeque<>();
    private final long[] runTimes = new long[BOUNDS.length + 1];
    private final Peak activePeak = new Peak();
    private final Peak queuePeak = new Peak();
    private double nextArrival = Double.POSITIVE_INFINITY;
    private double arrivalTimer;
    private boolean stopped;
    private int active;
    private long arrived;
    private long succeeded;
    private long failed;
    private long rejected;
    private double runSeconds;
    private long arrivedBeforeThisSecond;
    private long succeededBeforeThisSecond;

    SimulatedPool(Simulation world) {
        this.world = world;
        seconds.addAll(Collections.nCopies(world.second(), new Second(0, 0, 0)));
        world.at(world.now(), this::sample);
    }

    /** Drops the queue and takes no more tasks. Those that are running end as usual. */
    void stop() {
        stopped = true;
        rate = _ -> 0;
        nextArrival = Double.POSITIVE_INFINITY;
        queue.clear();
    }

    boolean submit(Task submitted) {
        boolean accepted = enqueue(submitted, world.now());
        dispatch();
        return accepted;
    }

    /** Lets a change of the rate take effect. Poisson arrivals have no memory, so this does not bias them. */
    void redrawNextArrival() {
        nextArrival = arrivalAfter(world.now());
        catchUp();
    }

    private double arrivalAfter(double time) {
        return time + world.secondsToNextArrival(rate.applyAsDouble(time));
    }

    // While every thread is busy an arrival can only queue, so it needs no event of its own and is booked afterwards.
    private void bookArrivals() {
        while (nextArrival <= world.now()) {
            double time = nextArrival;
            nextArrival = arrivalAfter(time);
            enqueue(task, time);
        }
    }

    private void catchUp() {
        bookArrivals();
        dispatch();
        if (active < usable() && arrivalTimer != nextArrival && Double.isFinite(nextArrival)) {
            arrivalTimer = nextArrival;
            world.at(nextArrival, this::catchUp);
        }
    }

    private boolean enqueue(Task submitted, double time) {
        arrived++;
        int freeThreads = Math.max(0, usable() - active);
        if (queue.size() - freeThreads >= queueCapacity) {
            rejected++;
            return false;
        }
        queue.add(new Queued(submitted, time));
        queuePeak.see(queue.size() - freeThreads);
        return true;
    }

    private int usable() {
        return Math.max(1, (int) (usableShare * size));
    }

    private void dispatch() {
        while (active < usable() && !queue.isEmpty()) {
            activePeak.see(++active);
            double start = world.now();
            queue.remove().task.run(ok -> end(start, ok));
        }
    }

    private void end(double start, boolean ok) {
        bookArrivals();
        active--;
        double seconds = world.now() - start;
        runSeconds += seconds;
        runTimes[bucketOf(seconds)]++;
        succeeded += ok ? 1 : 0;
        failed += ok ? 0 : 1;
        catchUp();
    }

    static int bucketOf(double seconds) {
        int found = Arrays.binarySearch(BOUNDS, seconds);
        return found < 0 ? -found - 1 : found;
    }

    private void sample() {
        if (stopped) {
            return;
        }
        catchUp();
        long delayMillis = driver.sample(new SizingDriver.State(
                Math.round(world.now() * 1e9),
                Math.round((world.epochSeconds() + clockErrorSeconds) * 1e3),
                size,
                new Sample.Bounds(coreSize, MAX_SIZE, 60, usableShare),
                new Sample.Flow(arrived, succeeded, failed, rejected, new Timing(runTimes, runSeconds, 0)),
                new Sample.Occupancy(
                        active,
                        queue.size(),
                        queue.isEmpty() ? 0 : world.now() - queue.peek().since,
                        Math.max(0, queueCapacity - queue.size()),
                        activePeak.read(),
                        queueCapacity - queuePeak.read())));
        world.at(world.now() + delayMillis / 1e3, this::sample);
    }

    @Override
    public boolean isCpuLimited(int running) {
        return running >= processors;
    }

    @Override
    public void resize(int threads, @Nullable String reason) {
        if (threads == size
                || threads < coreSize
                || threads > Math.min(MAX_SIZE, SizeController.LARGEST_GROWTH * size)) {
            throw new AssertionError("From " + size + " to " + threads + " threads: " + reason);
        }
        recordedDecisions += reason == null ? 0 : 1;
        size = threads;
        catchUp();
    }

    void endSecond() {
        catchUp();
        seconds.add(new Second(
                stopped ? 0 : size, arrived - arrivedBeforeThisSecond, succeeded - succeededBeforeThisSecond));
        arrivedBeforeThisSecond = arrived;
        succeededBeforeThisSecond = succeeded;
        if (seconds.size() % 60 == 0) {
            activePeak.nextMinute(active);
            queuePeak.nextMinute(queue.size());
        }
    }

    DoubleSummaryStatistics sizes(int from, int to) {
        return over(from, to, Second::size);
    }

    double throughput(int from, int to) {
        return over(from, to, Second::succeeded).getAverage();
    }

    /** With unlimited capacity, the best fixed size serves every arrival. */
    double shareServed(int from, int to) {
        return throughput(from, to) / over(from, to, Second::arrived).getAverage();
    }

    DoubleSummaryStatistics over(int from, int to, ToDoubleFunction<Second> figure) {
        return seconds.subList(from, to).stream().mapToDouble(figure).summaryStatistics();
    }

    /** Counts the times that the size rose by more than half and fell by more than a third, in turn. */
    int swings(int from, int to) {
        int turns = 0;
        int direction = 0;
        int low = Integer.MAX_VALUE / 2;
        int high = 0;
        for (Second second : seconds.subList(from, to)) {
            low = Math.min(low, second.size);
            high = Math.max(high, second.size);
            int move = second.size > 1.5 * low + 2 ? 1 : 1.5 * second.size + 2 < high ? -1 : 0;
            if (move != 0) {
                turns += move == -direction ? 1 : 0;
                direction = move;
                low = high = second.size;
            }
        }
        return turns;
    }

    private static final class Peak {
        private int thisMinute;
        private int lastMinute;

        void see(int value) {
            thisMinute = Math.max(thisMinute, value);
        }

        void nextMinute(int value) {
            lastMinute = thisMinute;
            thisMinute = value;
        }

        int read() {
            return Math.max(thisMinute, lastMinute);
        }
    }
}
