package dev.pools.engine.queue;

import java.util.ArrayList;
import java.util.List;

/** Sums of run time for each rank, the highest first. Past a few ranks, neighbours share a sum. Not thread-safe. */
final class WorkByRank {

    /** Lower than any rank. */
    static final long NO_RANK = Long.MIN_VALUE;

    private static final int MOST_RANKS = 16;

    /** The work of one rank, which its users change directly. */
    static final class Sum {
        final int rank;
        long nanos;

        Sum(int rank) {
            this.rank = rank;
        }
    }

    private final List<Sum> sums = new ArrayList<>(MOST_RANKS);

    Sum of(int rank) {
        int index = 0;
        while (index < sums.size() && sums.get(index).rank > rank) {
            index++;
        }
        if (index < sums.size() && sums.get(index).rank == rank) {
            return sums.get(index);
        }
        if (sums.size() < MOST_RANKS) {
            sums.add(index, new Sum(rank));
            return sums.get(index);
        }
        return sums.removeIf(sum -> sum.nanos == 0) ? of(rank) : sums.get(Math.min(index, MOST_RANKS - 1));
    }

    long atOrAbove(long rank) {
        long nanos = 0;
        for (int index = 0; index < sums.size() && sums.get(index).rank >= rank; index++) {
            nanos += sums.get(index).nanos;
        }
        return nanos;
    }

    /** Returns the highest rank whose work, with all that is above it, is more than this. */
    long firstBeyond(double nanos) {
        long total = 0;
        for (Sum sum : sums) {
            total += sum.nanos;
            if (total > nanos) {
                return sum.rank;
            }
        }
        return NO_RANK;
    }

    void clear() {
        sums.clear();
    }
}
