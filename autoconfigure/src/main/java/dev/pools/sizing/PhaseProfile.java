package dev.pools.sizing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How fast tasks are in each part of the period. A pool whose clock is wrong dips at another time than the rest, and
 * would take their share for want of a signal. Here it finds their dips, so that it can move its own to them.
 *
 * @param phases the tasks that have ended in each part of the present cycle; the pool's own dip begins the first
 * @param shifts for a dip that began in each part, how much more it would have shown in the past cycles than the own
 */
record PhaseProfile(List<Tasks> phases, List<Advantage> shifts) {

    private static final int PHASES = 16;
    private static final int PHASES_PER_DIP = PHASES / DipCycle.DIPS_PER_PERIOD;

    /** Clocks that agree, and the time that a dip takes to show, can make it seem off by less than this. */
    private static final int SMALLEST_SHIFT = 2;

    /** Below one, so that of two equal pools one yields. Above a half, so that two do not yield to a third. */
    private static final double WEIGHT_OF_OWN_DIP = 0.6;

    private static final double SMOOTHING = 0.12;
    private static final double ERRORS_TO_COUNT = 3.2;
    private static final double LEAST_ADVANTAGE = 0.015;

    static final PhaseProfile NONE = new PhaseProfile(
            Collections.nCopies(PHASES, Tasks.NONE), Collections.nCopies(PHASES, new Advantage(0, 0, 0)));

    record Tasks(double run, double succeeded) {

        static final Tasks NONE = new Tasks(0, 0);

        Tasks plus(Tasks other) {
            return new Tasks(run + other.run, succeeded + other.succeeded);
        }

        double speedupOver(Tasks other) {
            return succeeded > 0 && other.run > 0 ? Math.max(-1, 1 - run / succeeded * other.succeeded / other.run) : 0;
        }
    }

    /** A moving average of speedups, their variance, and the number of tasks that the last one rests on. */
    record Advantage(double speedup, double variance, double tasks) {

        Advantage plus(double latest, double latestTasks) {
            double surprise = latest - speedup;
            return new Advantage(
                    speedup + SMOOTHING * surprise,
                    variance + SMOOTHING * (surprise * surprise - variance),
                    latestTasks);
        }

        boolean isBeyondChance(double variation) {
            double perCycle = Math.max(variance, variation * variation / Math.max(1, tasks));
            double error = Math.sqrt(perCycle * SMOOTHING / (2 - SMOOTHING));
            return speedup > Math.max(LEAST_ADVANTAGE, ERRORS_TO_COUNT * error);
        }
    }

    PhaseProfile plus(Sample sample, DipCycle cycle) {
        int index = cycle.phaseOf(sample, PHASES);
        Sample.Flow flow = sample.flow();
        List<Tasks> next = new ArrayList<>(phases);
        next.set(index, phases.get(index).plus(new Tasks(flow.runSeconds(), (double) flow.succeeded())));
        return new PhaseProfile(next, shifts);
    }

    PhaseProfile afterCycle() {
        List<Advantage> next = new ArrayList<>(shifts);
        for (int shift = SMALLEST_SHIFT; shift <= PHASES - SMALLEST_SHIFT; shift++) {
            Tasks own = Tasks.NONE;
            Tasks shifted = Tasks.NONE;
            Tasks neither = Tasks.NONE;
            for (int phase = 0; phase < PHASES; phase++) {
                boolean inOwn = phase < PHASES_PER_DIP;
                boolean inShifted = Math.floorMod(phase - shift, PHASES) < PHASES_PER_DIP;
                own = inOwn && !inShifted ? own.plus(phases.get(phase)) : own;
                shifted = inShifted && !inOwn ? shifted.plus(phases.get(phase)) : shifted;
                neither = !inOwn && !inShifted ? neither.plus(phases.get(phase)) : neither;
            }
            double advantage = shifted.speedupOver(neither) - WEIGHT_OF_OWN_DIP * own.speedupOver(neither);
            next.set(shift, shifts.get(shift).plus(advantage, shifted.succeeded));
        }
        return new PhaseProfile(NONE.phases, next);
    }

    /** Returns the share of the period by which other pools dip later than this one; zero if none are seen to. */
    double lagOfOthers(double variation) {
        int best = 0;
        double most = 0;
        for (int shift = SMALLEST_SHIFT; shift <= PHASES - SMALLEST_SHIFT; shift++) {
            Advantage advantage = shifts.get(shift);
            double gained = advantage.speedup * Math.min(PHASES_PER_DIP, Math.min(shift, PHASES - shift));
            if (gained > most && advantage.isBeyondChance(variation)) {
                best = shift;
                most = gained;
            }
        }
        return Math.IEEEremainder((double) best / PHASES, 1);
    }
}
