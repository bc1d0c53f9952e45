package dev.pools.sample;

import java.util.Locale;

/** What the world outside is doing to the service. */
enum Load {
    OFF(0, 1),
    CALM(40, 1),
    /** More orders than four threads can take payment for. */
    BURST(160, 1),
    /** No more orders than on a calm day, but every call takes five times as long. */
    SLOW_DOWNSTREAM(40, 5),
    /** A calm day for every shop but one, which imports its orders in bulk. */
    HOG(160, 1),
    /** Twice as many orders as all sixteen threads can take payment for. */
    FLOOD(800, 1);

    final int ordersPerSecond;
    final int slowdown;

    Load(int ordersPerSecond, int slowdown) {
        this.ordersPerSecond = ordersPerSecond;
        this.slowdown = slowdown;
    }

    @Override
    public String toString() {
        return name().toLowerCase(Locale.ROOT).replace('_', '-');
    }
}
