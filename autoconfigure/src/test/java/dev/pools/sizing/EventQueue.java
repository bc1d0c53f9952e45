package dev.pools.sizing;

import java.util.Arrays;

/** Actions in the order of their times: a binary heap on primitive keys, where a simulation spends most of its time. */
final class EventQueue {

    private double[] times = new double[16];
    private Runnable[] actions = new Runnable[16];
    private int size;

    int size() {
        return size;
    }

    double firstTime() {
        return size == 0 ? Double.POSITIVE_INFINITY : times[0];
    }

    void add(double time, Runnable action) {
        if (size == times.length) {
            times = Arrays.copyOf(times, 2 * size);
            actions = Arrays.copyOf(actions, 2 * size);
        }
        siftUp(size++, time, action);
    }

    Runnable removeFirst() {
        Runnable first = actions[0];
        size--;
        int hole = 0;
        for (int child = 1; child < size; child = 2 * hole + 1) {
            child += child + 1 < size && times[child + 1] < times[child] ? 1 : 0;
            times[hole] = times[child];
            actions[hole] = actions[child];
            hole = child;
        }
        siftUp(hole, times[size], actions[size]);
        return first;
    }

    private void siftUp(int from, double time, Runnable action) {
        int hole = from;
        for (int parent = (hole - 1) / 2; hole > 0 && time < times[parent]; parent = (hole - 1) / 2) {
            times[hole] = times[parent];
            actions[hole] = actions[parent];
            hole = parent;
        }
        times[hole] = time;
        actions[hole] = action;
    }
}
