package dev.pools.sizing;

import java.util.concurrent.atomic.AtomicInteger;
import java.util.function.DoubleSupplier;

/**
 * The situations that one pool must master, each with its target. Every run draws its own downstream capacity (4 to
 * 64), overload and queue capacity.
 */
final class PoolScenario extends Scenario {

    private final int capacity;
    private final double peak;
    private final double overload;

    PoolScenario(long seed) {
        super(seed);
        capacity = world.drawInt(4, 64);
        peak = capacity / taskSeconds;
        overload = world.draw(1.2, 3);
    }

    void loadRisesTenfold() {
        SimulatedPool pool = world.pool(peak / 4, work);
        world.run(90);
        pool.rate = _ -> 2.5 * peak;
        world.run(25);
        atLeast("share served after 15 s", pool.shareServed(105, 115), 0.9);
        atMost("threads per busy thread", pool.sizes(90, 115).getMax() / (2.5 * capacity), 4);
    }

    void latencyDoubles() {
        SimulatedPool pool = slowedAfter90Seconds(2);
        world.run(35);
        atLeast("share served after 15 s", pool.shareServed(105, 125), 0.9);
    }

    void latencyRisesFivefold() {
        SimulatedPool pool = slowedAfter90Seconds(5);
        world.run(35);
        atLeast("share served after 15 s", pool.shareServed(105, 125), 0.9);
        atMost("threads per busy thread", pool.sizes(90, 125).getMax() / (5 * capacity), 4);
    }

    /** Looks like a collapse at first, and calls for the opposite. */
    void latencyRisesTwentyfold() {
        SimulatedPool pool = slowedAfter90Seconds(20);
        world.run(120);
        atLeast("share served after 90 s", pool.shareServed(180, 210), 0.9);
    }

    void cpuBoundOverload() {
        SimulatedPool pool = cpuBound();
        pool.processors = capacity;
        world.run(300);
        atMost("most threads per processor", pool.sizes(0, 300).getMax() / capacity, 2);
        atLeast("share of peak", pool.throughput(60, 300) / peak, 0.9);
    }

    void computingTurnsIntoWaiting() {
        int processors = world.drawInt(2, 16);
        world.downstream.thrashPast(processors, 0);
        SimulatedPool pool = world.pool(overload * processors / 0.005, world.durations(0.005, variation));
        pool.processors = processors;
        int change = world.drawInt(10, 60);
        world.run(change);
        pool.processors = Integer.MAX_VALUE;
        world.downstream.speed(_ -> 0.005 / Math.max(0.02, taskSeconds / 2));
        world.run(30);
        atLeast("share served after 20 s", pool.shareServed(change + 20, change + 30), 0.9);
    }

    /** Native code, or a quota that is a fraction of a processor: only throughput shows the limit. */
    void cpuBoundUnseen() {
        SimulatedPool pool = cpuBound();
        world.run(300);
        atMost("most threads per processor", pool.sizes(60, 300).getMax() / capacity, 2);
        atLeast("share of peak", pool.throughput(60, 300) / peak, 0.9);
    }

    void downstreamWithSlots() {
        world.downstream.slots = capacity;
        holdsPeakForAnHour(overloaded());
    }

    void downstreamThrashes() {
        world.downstream.thrashPast(capacity, world.draw(0.3, 1.5));
        holdsPeakForAnHour(overloaded());
    }

    /** Throughput bends toward its peak: 84% of it at the capacity, and 96% at one and a half times that. */
    void downstreamSlowsGradually() {
        world.downstream.speed(calls -> Math.pow(1 + Math.pow((double) calls / capacity, 4), -0.25));
        SimulatedPool pool = overloaded();
        world.run(600);
        atLeast("share of peak", pool.throughput(300, 600) / peak, 0.8);
    }

    void startsFarTooLarge() {
        limitTo(capacity, world.chance(0.5));
        SimulatedPool pool = overloaded();
        pool.size = (int) (capacity * world.draw(4, 16));
        holdsPeakForAnHour(pool);
    }

    /** A pool that has grown for slow calls meets a downstream that thrashes past an eighth of them. */
    void capacityCollapses() {
        SimulatedPool pool = world.pool(2 * peak, world.durations(4 * taskSeconds, variation));
        world.run(90);
        pool.task = world.calling(work, true);
        limitTo(capacity, true);
        world.run(240);
        atLeast("share of peak after 3 minutes", pool.throughput(270, 330) / peak, 0.85);
    }

    /** Tasks compute, then wait on slow calls, then meet a downstream that thrashes on far fewer threads. */
    void loadShifts() {
        int processors = world.drawInt(2, 8);
        double rate = world.draw(1.5, 3) * peak;
        double computing = world.draw(1.5, 3) * processors / rate;
        double slow = taskSeconds * world.draw(3, 10);
        world.downstream.thrashPast(processors, 0);
        SimulatedPool pool = world.pool(rate, world.durations(computing, variation));
        pool.processors = processors;
        world.run(60);
        atLeast("share of peak while computing", pool.throughput(0, 60) * computing / processors, 0.9);

        pool.processors = Integer.MAX_VALUE;
        world.downstream.speed(_ -> computing / slow);
        world.run(120);
        atLeast("share served while waiting", pool.shareServed(60, 180), 0.9);

        double severity = world.draw(0.3, 0.7);
        world.downstream.speed(calls ->
                computing / taskSeconds * Math.min(1, Math.pow((double) capacity / calls, 1 + severity)));
        world.run(120);
        atLeast("share of peak while thrashing", pool.throughput(180, 300) / peak, 0.8);
    }

    void downstreamRecovers() {
        boolean thrashes = world.chance(0.5);
        limitTo(capacity, thrashes);
        SimulatedPool pool = overloaded();
        world.run(60);
        limitTo(Math.max(1, (int) (capacity / world.draw(2, 8))), thrashes);
        int recovery = 60 + world.drawInt(120, 300);
        world.run(recovery - 60);
        limitTo(capacity, thrashes);
        world.run(90);
        atLeast("share of peak after 60 s", pool.throughput(recovery + 60, recovery + 90) / peak, 0.9);
    }

    /** Callers retry, so the pool is overloaded although each task takes less time. */
    void everyTaskFailsFast() {
        doesNotRunAway(world.calling(world.durations(taskSeconds / 3, variation), false), 8);
    }

    void excessCallsFailFast() {
        SimulatedPool pool = overloaded();
        SimulatedPool.Task served = pool.task;
        SimulatedPool.Task refused = world.calling(() -> taskSeconds / 20, false);
        pool.task = end -> (world.downstream.calls() < capacity ? served : refused).run(end);
        world.run(300);
        atMost("most threads per slot", pool.sizes(60, 300).getMax() / capacity, 2);
        atLeast("share of peak", pool.throughput(60, 300) / peak, 0.8);
    }

    void everyTaskTimesOut() {
        double timeout = world.draw(0.5, 10);
        doesNotRunAway(world.calling(() -> timeout, false), 1);
    }

    void downstreamHangs() {
        doesNotRunAway(_ -> {}, 1);
    }

    /** Most of the threads are lost to calls that never return. The rest must not be taken for a slow downstream. */
    void someTasksNeverEnd() {
        SimulatedPool pool = world.pool(peak, work);
        world.run(90);
        SimulatedPool.Task healthy = pool.task;
        AtomicInteger toHang = new AtomicInteger((int) (pool.size * world.draw(0.5, 1)));
        pool.task = end -> {
            if (toHang.getAndDecrement() <= 0) {
                healthy.run(end);
            }
        };
        world.run(90);
        atLeast("share served after 60 s", pool.shareServed(150, 180), 0.9);
    }

    /** Each task waits for a child in the same pool, and the load is more than the downstream can take. */
    void nestedWaits() {
        world.downstream.slots = capacity;
        SimulatedPool pool = world.pool(peak * world.draw(0.05, 2), work);
        pool.size = pool.coreSize = world.drawInt(1, 2 * capacity);
        SimulatedPool.Task child = pool.task;
        pool.task = end -> {
            boolean accepted = pool.submit(childEnd -> child.run(ok -> {
                childEnd.accept(ok);
                end.accept(ok);
            }));
            if (!accepted) {
                world.calling(() -> 0.001, false).run(end);
            }
        };
        world.run(600);
        // A parent and its child take two threads for each slot.
        atMost("most threads", pool.sizes(0, 600).getMax(), 2 * 2 * capacity + 4);
    }

    void bursts() {
        int period = world.drawInt(10, 60);
        double length = Math.max(3, period * world.draw(0.1, 0.4));
        SimulatedPool pool = world.pool(0, work);
        pool.rate = time -> time % period < length ? peak : peak / 10;
        world.run(1200);
        isSteady(pool, 600, 1200);
        atLeast("share served", pool.shareServed(600, 1200), 0.95);
    }

    void heavyTails() {
        keepsUpOrHoldsPeak(world.durations(taskSeconds, world.draw(2, 4)), peak, 900, () -> world.run(1));
    }

    void thirtySecondTasks() {
        keepsUpOrHoldsPeak(world.durations(30, variation), capacity / 30.0, 2 * HOUR, () -> world.run(1));
    }

    /** Tasks of exactly one length start and end in waves, so that most samples show none or all of them. */
    void tasksEndInWaves() {
        double length = world.draw(0.1, 3);
        keepsUpOrHoldsPeak(() -> length, capacity / length, 300, () -> world.run(1));
    }

    void collectorPauses() {
        double every = world.draw(10, 60);
        keepsUpOrHoldsPeak(work, peak, 900, () -> {
            if (world.chance(1 / every)) {
                world.runWithPause(world.draw(0.1, 1.5));
            } else {
                world.run(1);
            }
        });
    }

    void twoPoolsShareADownstream() {
        limitTo(2 * capacity, world.chance(0.5));
        SimulatedPool first = world.pool(2 * peak * overload, work);
        world.run(60);
        SimulatedPool second = world.pool(2 * peak * overload, work);
        world.run(900);
        double one = first.throughput(360, 960) / (2 * peak);
        double other = second.throughput(360, 960) / (2 * peak);
        atLeast("smaller share of peak", Math.min(one, other), 0.25);
        atLeast("joint share of peak", one + other, 0.8);
        double threads =
                first.sizes(660, 960).getAverage() + second.sizes(660, 960).getAverage();
        atMost("threads per slot", threads / (2 * capacity), 2);
        isSteady(first, 360, 960);
        isSteady(second, 360, 960);
    }

    /** Under a deadline, an overloaded pool keeps next to no queue. */
    void hardlyAnyQueue() {
        SimulatedPool pool = overloaded();
        pool.queueCapacity = world.drawInt(1, 4);
        findsTheLimit(pool);
    }

    /** Under {@code max-share} or {@code fair}, some of the threads stay idle however much work waits. */
    void onlyAShareOfTheThreadsIsUsable() {
        SimulatedPool pool = overloaded();
        pool.usableShare = world.draw(0.25, 0.9);
        findsTheLimit(pool);
    }

    void idle() {
        SimulatedPool pool = world.pool(peak, work);
        pool.size = pool.coreSize = world.drawInt(1, capacity);
        world.run(world.drawInt(30, 120));
        pool.rate = _ -> 0;
        world.run(65);
        atMost("threads above core-size", pool.size - pool.coreSize, 0);
    }

    private SimulatedPool slowedAfter90Seconds(double factor) {
        SimulatedPool pool = world.pool(peak, work);
        world.run(90);
        world.downstream.speed(_ -> 1 / factor);
        return pool;
    }

    private SimulatedPool overloaded() {
        return world.pool(peak * overload, work);
    }

    private SimulatedPool cpuBound() {
        world.downstream.thrashPast(capacity, world.draw(0.001, 0.05));
        SimulatedPool pool = overloaded();
        pool.size = world.drawInt(1, capacity);
        return pool;
    }

    private void limitTo(int calls, boolean thrashes) {
        if (thrashes) {
            world.downstream.thrashPast(calls, world.draw(0.3, 1));
        } else {
            world.downstream.slots = calls;
        }
    }

    private void findsTheLimit(SimulatedPool pool) {
        limitTo(capacity, world.chance(0.5));
        world.run(300);
        atLeast("share of peak", pool.throughput(120, 300) / peak, 0.8);
        atMost("calls per slot", world.calls(120, 300) / capacity, 1.5);
    }

    private void holdsPeakForAnHour(SimulatedPool pool) {
        world.run(300 + HOUR);
        for (int from = 300; from < 300 + HOUR; from += 600) {
            atLeast("share of peak from " + from + " s", pool.throughput(from, from + 600) / peak, 0.9);
            double above = pool.over(from, from + 600, second -> second.size() > 1.5 * capacity ? 1 : 0)
                    .getAverage();
            atMost("share of the time above 1.5 threads per slot from " + from + " s", above, 0.05);
        }
    }

    private void doesNotRunAway(SimulatedPool.Task broken, int attempts) {
        SimulatedPool pool = world.pool(peak, work);
        world.run(90);
        int before = pool.size;
        pool.task = broken;
        pool.rate = _ -> attempts * peak;
        world.run(300);
        atMost("most threads", pool.sizes(90, 390).getMax(), before + 4);
    }

    /** Half of the runs have a load that the pool can serve, and half overload a downstream. */
    private void keepsUpOrHoldsPeak(DoubleSupplier durations, double best, int seconds, Runnable oneSecond) {
        boolean limited = world.chance(0.5);
        world.downstream.slots = limited ? capacity : Integer.MAX_VALUE;
        SimulatedPool pool = world.pool(limited ? best * overload : best, durations);
        for (int i = 0; i < seconds; i++) {
            oneSecond.run();
        }
        isSteady(pool, seconds / 3, seconds);
        atLeast("share of peak", pool.throughput(seconds / 3, seconds) / best, 0.85);
        if (limited) {
            atMost("threads per slot", pool.sizes(seconds / 3, seconds).getAverage() / capacity, 2);
        }
    }

    /** At most one large swing up and down in five minutes. */
    private void isSteady(SimulatedPool pool, int from, int to) {
        atMost("turns in ten minutes", pool.swings(from, to) * 600.0 / (to - from), 4);
    }

    @Override
    public String toString() {
        return "capacity " + capacity + ", " + super.toString();
    }
}
