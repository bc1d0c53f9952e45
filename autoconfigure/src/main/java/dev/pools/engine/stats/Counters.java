package dev.pools.engine.stats;

import dev.pools.Outcome;
import dev.pools.Timing;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.VarHandle;
import java.time.Duration;
import java.util.Arrays;
import java.util.Collections;
import java.util.EnumMap;
import java.util.Map;

/** Counts and times that one thread writes and any may read, so that recording costs no atomic instruction. */
@SuppressWarnings("EnumOrdinal")
public final class Counters {

    private static final VarHandle CELL = MethodHandles.arrayElementVarHandle(long[].class);
    private static final long[] BOUNDS =
            Timing.BOUNDS.stream().mapToLong(Duration::toNanos).toArray();
    private static final long FIRST_BOUND = BOUNDS[0];

    // A histogram is its sum of nanoseconds, as the bits of a double, its longest duration, and then its buckets.
    private static final int LONGEST = 1;
    private static final int BUCKETS = 2;
    private static final int HISTOGRAM_LENGTH = BUCKETS + BOUNDS.length + 1;
    /** Unused cells at both ends keep the others off the cache lines of the array's neighbours. */
    private static final int PADDING = 6;

    private static final int WAIT = PADDING + Outcome.values().length;
    private static final int RUN = WAIT + HISTOGRAM_LENGTH;
    private static final int LENGTH = RUN + HISTOGRAM_LENGTH;

    static {
        // The first use of a VarHandle needs memory, which the first count of a task may not have.
        Counters trial = new Counters();
        trial.recordRun(1);
        trial.add(trial);
    }

    private final long[] cells = new long[LENGTH + PADDING];

    void count(Outcome outcome) {
        add(PADDING + outcome.ordinal(), 1);
    }

    void recordWait(long nanos) {
        record(WAIT, nanos);
    }

    void recordRun(long nanos) {
        record(RUN, nanos);
    }

    private void record(int histogram, long nanos) {
        int bucket = 0;
        if (nanos > FIRST_BOUND) {
            do {
                bucket++;
            } while (bucket < BOUNDS.length && nanos > BOUNDS[bucket]);
        }
        raise(histogram + LONGEST, nanos);
        addToSum(histogram, (double) nanos);
        add(histogram + BUCKETS + bucket, 1);
    }

    private void add(int cell, long amount) {
        CELL.setOpaque(cells, cell, cells[cell] + amount);
    }

    private void raise(int cell, long value) {
        if (value > cells[cell]) {
            CELL.setOpaque(cells, cell, value);
        }
    }

    private void addToSum(int cell, double nanos) {
        CELL.setOpaque(cells, cell, Double.doubleToRawLongBits(Double.longBitsToDouble(cells[cell]) + nanos));
    }

    void add(Counters other) {
        for (int cell = PADDING; cell < LENGTH; cell++) {
            long value = (long) CELL.getOpaque(other.cells, cell);
            if (cell == WAIT || cell == RUN) {
                addToSum(cell, Double.longBitsToDouble(value));
            } else if (cell == WAIT + LONGEST || cell == RUN + LONGEST) {
                raise(cell, value);
            } else {
                cells[cell] += value;
            }
        }
    }

    /** Adds what was counted between two totals that no thread writes any more. */
    void addGrowth(Counters earlier, Counters later) {
        for (int cell = PADDING; cell < LENGTH; cell++) {
            long value = later.cells[cell];
            if (cell == WAIT || cell == RUN) {
                addToSum(cell, Double.longBitsToDouble(value) - Double.longBitsToDouble(earlier.cells[cell]));
            } else if (cell == WAIT + LONGEST || cell == RUN + LONGEST) {
                raise(cell, value);
            } else {
                cells[cell] += value - earlier.cells[cell];
            }
        }
    }

    /** Returns a number that changes whenever anything is recorded, because no cell ever falls. */
    long checksum() {
        long sum = 0;
        for (int cell = PADDING; cell < LENGTH; cell++) {
            sum += cells[cell];
        }
        return sum;
    }

    /** Rounding depends on the order of addition, and a total that dips would read as a restart of its counter. */
    void keepAtLeast(Counters earlier) {
        // Non-negative doubles order as their bits do.
        raise(WAIT, earlier.cells[WAIT]);
        raise(RUN, earlier.cells[RUN]);
    }

    /** No thread may write meanwhile. */
    Counters copy() {
        Counters copy = new Counters();
        System.arraycopy(cells, 0, copy.cells, 0, cells.length);
        return copy;
    }

    public Map<Outcome, Long> outcomes() {
        Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
        for (Outcome outcome : Outcome.values()) {
            outcomes.put(outcome, cells[PADDING + outcome.ordinal()]);
        }
        return Collections.unmodifiableMap(outcomes);
    }

    public Timing waitTime() {
        return timing(WAIT);
    }

    public Timing runTime() {
        return timing(RUN);
    }

    private Timing timing(int histogram) {
        return new Timing(
                Arrays.copyOfRange(cells, histogram + BUCKETS, histogram + HISTOGRAM_LENGTH),
                Double.longBitsToDouble(cells[histogram]) / 1e9,
                cells[histogram + LONGEST] / 1e9);
    }
}
