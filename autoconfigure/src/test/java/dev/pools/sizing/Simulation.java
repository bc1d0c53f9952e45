package dev.pools.sizing;

import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.function.DoubleSupplier;

/** Pools with Poisson arrivals and one downstream, in virtual time. The seed decides everything. */
final class Simulation {

    final Downstream downstream = new Downstream();

    private final List<SimulatedPool> pools = new ArrayList<>();
    private final List<Double> callSeconds = new ArrayList<>(List.of(0.0));
    private final EventQueue timers = new EventQueue();
    private final SplittableRandom random;
    private final double epochSeconds;
    private double now;

    Simulation(long seed) {
        random = new SplittableRandom(seed);
        epochSeconds = 1.8e9 + new SplittableRandom(~seed).nextDouble(86_400);
    }

    double now() {
        return now;
    }

    double epochSeconds() {
        return epochSeconds + now;
    }

    /** Returns how many whole seconds have been run. */
    int second() {
        return callSeconds.size() - 1;
    }

    /** Draws a number whose logarithm is uniform, so that small values are as well covered as large ones. */
    double draw(double low, double high) {
        return low * Math.pow(high / low, random.nextDouble());
    }

    int drawInt(int low, int high) {
        return (int) draw(low, high + 1);
    }

    double uniform(double low, double high) {
        return random.nextDouble(low, high);
    }

    boolean chance(double probability) {
        return random.nextDouble() < probability;
    }

    double secondsToNextArrival(double rate) {
        return rate == 0 ? Double.POSITIVE_INFINITY : random.nextExponential() / rate;
    }

    /** Returns log-normal durations with this mean and coefficient of variation. */
    DoubleSupplier durations(double mean, double variation) {
        double sigma = Math.sqrt(Math.log(1 + variation * variation));
        return () -> mean * Math.exp(sigma * random.nextGaussian() - sigma * sigma / 2);
    }

    /** Adds a pool whose tasks call the downstream, with a queue of anything from 10 to 2,000 places. */
    SimulatedPool pool(double rate, DoubleSupplier work) {
        SimulatedPool pool = new SimulatedPool(this);
        pool.rate = _ -> rate;
        pool.task = calling(work, true);
        pool.queueCapacity = drawInt(10, 2000);
        pools.add(pool);
        return pool;
    }

    SimulatedPool.Task calling(DoubleSupplier work, boolean succeeds) {
        return end -> downstream.call(work.getAsDouble(), () -> end.accept(succeeds));
    }

    void at(double time, Runnable action) {
        timers.add(time, action);
    }

    /** Returns the mean number of calls that the downstream had at once between two seconds. */
    double calls(int from, int to) {
        return (callSeconds.get(to) - callSeconds.get(from)) / (to - from);
    }

    void run(int seconds) {
        for (int i = 0; i < seconds; i++) {
            pools.forEach(SimulatedPool::redrawNextArrival);
            runUntil(now + 1);
            endSecond();
        }
    }

    /** Runs for a second in which the process stops for a while. Arrivals go on, and the next sample comes late. */
    void runWithPause(double pause) {
        double due = now + 1;
        runUntil(now + random.nextDouble());
        now += pause;
        runUntil(Math.max(now, due));
        endSecond();
    }

    private void endSecond() {
        pools.forEach(SimulatedPool::endSecond);
        callSeconds.add(downstream.callSeconds());
    }

    private void runUntil(double end) {
        while (true) {
            double callEnds = now + downstream.secondsToNextEnd();
            double timerFires = Math.max(now, timers.firstTime());
            double next = Math.min(end, Math.min(callEnds, timerFires));
            downstream.advance(next - now);
            now = next;
            if (next == callEnds) {
                downstream.endNext();
            } else if (next == timerFires) {
                timers.removeFirst().run();
            } else {
                return;
            }
        }
    }
}
