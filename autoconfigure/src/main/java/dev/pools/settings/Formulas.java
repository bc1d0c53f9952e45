package dev.pools.settings;

/** The rules of thumb for the size of a pool. */
public final class Formulas {

    private Formulas() {}

    /** Returns N+1: the spare thread fills in when another stalls. */
    public static int cpuBound(int processors) {
        return processors + 1;
    }

    /** Returns 2N+1, for tasks that wait about half of their time. */
    public static int ioBound(int processors) {
        return 2 * processors + 1;
    }

    /** Returns N/(1-c), where c, from 0 up to 1, is the share of its time that a task spends waiting. */
    public static int blocking(int processors, double coefficient) {
        // Rounded to the nearest, because 8 / (1 - 0.9) is slightly above 80 in binary.
        return (int) Math.rint(processors / (1 - coefficient));
    }
}
