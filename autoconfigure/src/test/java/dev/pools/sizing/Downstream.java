package dev.pools.sizing;

import java.util.ArrayDeque;
import java.util.Arrays;
import java.util.Queue;
import java.util.function.IntToDoubleFunction;

/** What simulated tasks spend their time on: a remote service, or the processors. */
final class Downstream {

    /** Calls beyond this many wait their turn. */
    int slots = Integer.MAX_VALUE;

    private record Call(double work, Runnable done) {}

    private final Queue<Call> waiting = new ArrayDeque<>();
    // All calls advance alike, so each is kept under the value of `progress` at which it ends.
    private final EventQueue served = new EventQueue();
    private IntToDoubleFunction speed = _ -> 1;
    private double[] speedByCalls = {};
    private double progress;
    private double callSeconds;

    /** Sets how fast each call advances, given how many are being served. */
    void speed(IntToDoubleFunction speed) {
        this.speed = speed;
        speedByCalls = new double[0];
    }

    /** Past its capacity, the total rate falls as (capacity / calls) to the power of the severity. */
    void thrashPast(int capacity, double severity) {
        speed(calls -> calls <= capacity ? 1 : Math.pow((double) capacity / calls, 1 + severity));
    }

    void slowDown(double factor) {
        IntToDoubleFunction before = speed;
        speed(calls -> before.applyAsDouble(calls) / factor);
    }

    int calls() {
        return served.size() + waiting.size();
    }

    /** Returns the number of calls under way, integrated over time. */
    double callSeconds() {
        return callSeconds;
    }

    void call(double work, Runnable done) {
        waiting.add(new Call(work, done));
        admit();
    }

    double secondsToNextEnd() {
        return Math.max(0, served.firstTime() - progress) / currentSpeed();
    }

    void advance(double seconds) {
        progress += seconds * currentSpeed();
        callSeconds += seconds * calls();
    }

    void endNext() {
        Runnable done = served.removeFirst();
        admit();
        done.run();
    }

    private double currentSpeed() {
        if (served.size() >= speedByCalls.length) {
            speedByCalls = new double[2 * served.size() + 1];
            Arrays.setAll(speedByCalls, speed);
        }
        return speedByCalls[served.size()];
    }

    private void admit() {
        while (served.size() < slots && !waiting.isEmpty()) {
            Call call = waiting.remove();
            served.add(progress + call.work, call.done);
        }
    }
}
