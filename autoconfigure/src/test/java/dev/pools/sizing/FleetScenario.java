package dev.pools.sizing;

import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.Consumer;
import java.util.function.DoubleSupplier;

/**
 * The situations that many pools on one downstream must master, each with its target. Every run draws 2 to 64 pools, a
 * capacity of at least three calls for each, and a downstream that either queues the calls past it or thrashes. The
 * pools start within a minute, on clocks up to 100 ms apart. Their loads differ up to fourfold, and together they are
 * 1.2 to 3 times what the downstream can serve.
 */
final class FleetScenario extends Scenario {

    private static final int SETTLING = 120;
    private static final double CLOCK_SPREAD = 0.1;

    final List<SimulatedPool> pools = new ArrayList<>();

    private final int instances;
    private final double severity;
    private final double overload;
    private int capacity;
    private double peak;

    FleetScenario(long seed) {
        super(seed);
        instances = world.drawInt(2, 64);
        severity = world.chance(0.5) ? 0 : world.draw(0.3, 1);
        overload = world.draw(1.2, 3);
        limitTo(world.drawInt(3 * instances, Math.max(4 * instances, 128)));
    }

    void holdsForAnHour() {
        int from = startAndSettle();
        world.run(HOUR);
        holdsPeak(from, from + 60);
        isFair(from, from + 180);
        for (int window = from; window + 600 <= from + HOUR; window += 600) {
            holdsPeak(window, window + 600);
            isFair(window, window + 600);
        }
        // A history has room for 50.
        double entries = pools.stream()
                .mapToInt(pool -> pool.recordedDecisions)
                .average()
                .orElseThrow();
        atMost("entries in a pool's history in the hour", entries, 100);
    }

    void onePoolJoinsLate() {
        start(instances - 1, (instances - 1.0) / instances * overload * peak);
        world.run(world.drawInt(SETTLING, 300));
        add(overload * peak / instances);
        int from = settle();
        world.run(180);
        holdsPeak(from, from + 180);
        isFair(from, from + 180);
    }

    /** Each pool is replaced by one that knows nothing, the whole fleet in one to five minutes. */
    void rollingRestart() {
        startAndSettle();
        double pace = world.draw(60, 300) / instances;
        int began = world.second();
        for (int i = 0; i < instances; i++) {
            world.run(began + (int) (i * pace) - world.second());
            SimulatedPool old = pools.get(i);
            add(demand(old));
            old.stop();
        }
        recovers();
    }

    /** The new pools bring as much load again. */
    void fleetDoubles() {
        limitTo(Math.max(capacity, 6 * instances));
        startAndSettle();
        start(instances, overload * peak);
        recovers();
    }

    void capacityHalves() {
        limitTo(Math.max(capacity, 6 * instances));
        startAndSettle();
        limitTo(capacity / 2);
        recovers();
    }

    /** The fleet has kept up with its load, so no pool has met the limit or the others before. */
    void capacityHalvesUnderAFleetThatKeptUp() {
        limitTo(Math.max(capacity, 6 * instances));
        start(instances, 0.7 * peak);
        settle();
        limitTo(capacity / 2);
        recovers();
    }

    void capacityDoubles() {
        int full = Math.max(capacity, 6 * instances);
        limitTo(full);
        double load = overload * peak;
        limitTo(full / 2);
        start(instances, load);
        settle();
        limitTo(full);
        recovers();
    }

    void latencyRisesFivefold() {
        startAndSettle();
        world.downstream.slowDown(5);
        peak /= 5;
        recovers();
    }

    /** The clock is 1 to 30 s off, from the start or from some later moment. */
    void oneClockIsWrong() {
        start(instances, overload * peak);
        world.run(world.chance(0.5) ? 0 : SETTLING);
        SimulatedPool wrong = pools.get((int) world.uniform(0, instances));
        wrong.clockErrorSeconds += (world.chance(0.5) ? 1 : -1) * world.draw(1, 30);
        int from = settle();
        world.run(300);
        double othersDue = peak - fairShares().get(wrong);
        double others = throughput(from, from + 300) - wrong.throughput(from, from + 300);
        atLeast("the others' share of their part of the peak", others / othersDue, 0.8);
    }

    /** The best point is under one call for each pool. Tasks are then slow and few, so the fleet gets ten minutes. */
    void morePoolsThanCapacity() {
        int from = startWithTooManyPools(() -> 2 * overload * peak);
        world.run(300);
        double threads = pools.stream()
                .mapToDouble(pool -> pool.sizes(from, from + 300).getAverage())
                .sum();
        atMost("threads per pool", threads / instances, 1.25);
    }

    /** The fleet has come to rest at its core size, and then the downstream gets its usual capacity. */
    void capacityReturns() {
        int full = capacity;
        startWithTooManyPools(() -> overload * full / taskSeconds);
        limitTo(full);
        world.run(60);
        recovers();
    }

    /** One of the resting pools gets tasks that end only once four more than its core size run at once. */
    void aRestingPoolStalls() {
        startWithTooManyPools(() -> 2 * overload * peak);
        SimulatedPool stalled = pools.get(0);
        List<Consumer<Boolean>> waiting = new ArrayList<>();
        SimulatedPool.Task healthy = stalled.task;
        stalled.task = end -> {
            waiting.add(end);
            if (waiting.size() == stalled.coreSize + 4) {
                stalled.task = healthy;
                waiting.forEach(healthy::run);
            }
        };
        // The tasks that are already queued come first.
        for (int second = 0; second < HOUR && waiting.isEmpty(); second++) {
            world.run(1);
        }
        world.run(120);
        atLeast("tasks that ran at once", waiting.size(), stalled.coreSize + 4);
    }

    /** The best point is one to three calls for each pool: too many to rest, and hardly enough to dip from. */
    void fewCallsForEachPool() {
        limitTo((int) Math.ceil(instances * world.draw(1, 3)));
        start(instances, overload * peak);
        world.run(300);
        int from = world.second();
        world.run(300);
        atLeast("share of peak", throughput(from, from + 300) / peak, 0.7);
    }

    private int startWithTooManyPools(DoubleSupplier load) {
        limitTo((int) Math.max(1, instances * world.draw(0.4, 0.9)));
        start(instances, load.getAsDouble());
        world.run(600);
        return world.second();
    }

    private void limitTo(int calls) {
        capacity = calls;
        peak = calls / taskSeconds;
        if (severity == 0) {
            world.downstream.slots = calls;
        } else {
            world.downstream.thrashPast(calls, severity);
        }
    }

    private int startAndSettle() {
        start(instances, overload * peak);
        return settle();
    }

    private void start(int count, double load) {
        double[] weights = new double[count];
        double total = 0;
        for (int i = 0; i < count; i++) {
            weights[i] = world.draw(1, 4);
            total += weights[i];
        }
        double pace = world.draw(2, 60) / count;
        int began = world.second();
        for (int i = 0; i < count; i++) {
            world.run(began + (int) (i * pace) - world.second());
            add(load * weights[i] / total);
        }
    }

    private void add(double rate) {
        SimulatedPool pool = world.pool(rate, work);
        pool.clockErrorSeconds = world.uniform(0, CLOCK_SPREAD);
        pools.add(pool);
    }

    private int settle() {
        world.run(SETTLING);
        return world.second();
    }

    private void recovers() {
        int from = settle();
        world.run(60);
        atLeast("share of peak after two minutes", throughput(from, from + 60) / peak, 0.85);
    }

    private void holdsPeak(int from, int to) {
        atLeast("share of peak from " + from + " s", throughput(from, to) / peak, 0.85);
        atMost("calls per slot from " + from + " s", world.calls(from, to) / capacity, 1.5);
    }

    private void isFair(int from, int to) {
        double least = fairShares().entrySet().stream()
                .mapToDouble(share -> share.getKey().throughput(from, to) / share.getValue())
                .min()
                .orElseThrow();
        atLeast("least part of a fair share from " + from + " s", least, 0.5);
    }

    /** Divides the peak equally, except that no pool gets more than it asks for (max-min fairness). */
    private Map<SimulatedPool, Double> fairShares() {
        Map<SimulatedPool, Double> shares = new HashMap<>();
        double left = peak;
        for (SimulatedPool pool :
                pools.stream().sorted(Comparator.comparingDouble(this::demand)).toList()) {
            double share = Math.min(demand(pool), left / (pools.size() - shares.size()));
            shares.put(pool, share);
            left -= share;
        }
        return shares;
    }

    private double demand(SimulatedPool pool) {
        return pool.rate.applyAsDouble(world.now());
    }

    private double throughput(int from, int to) {
        return pools.stream().mapToDouble(pool -> pool.throughput(from, to)).sum();
    }

    @Override
    public String toString() {
        return String.format(
                Locale.ROOT,
                "%d pools, capacity %d, severity %.1f, overload %.1f, %s",
                instances,
                capacity,
                severity,
                overload,
                super.toString());
    }
}
