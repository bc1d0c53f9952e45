package dev.pools.sizing;

import java.util.ArrayList;
import java.util.Collections;
import java.util.List;

/**
 * How fast tasks are in each eighth of the period, averaged over several cycles. A pool whose clock is wrong dips at
 * another time than the rest, and would take their share for want of a signal. Here it finds their dips.
 */
record PhaseProfile(List<Phase> phases) {

    private static final int PHASES = 8;

    /** The first two are this pool's own dip. */
    private static final int FIRST_OUTSIDE_DIP = 2;

    private static final double SMOOTHING = 0.12;
    private static final double ERRORS_TO_COUNT = 3.2;

    static final PhaseProfile NONE = new PhaseProfile(Collections.nCopies(PHASES, new Phase(0, 0, Average.NONE)));

    /** The tasks that have ended in one phase of the present cycle, and its average over the past ones. */
    record Phase(double run, double succeeded, Average average) {}

    /** The share by which a phase's tasks were shorter than the rest, its variance, and how many they were lately. */
    record Average(double speedup, double variance, double tasks) {

        static final Average NONE = new Average(0, 0, 0);

        Average plus(double latest, double latestTasks) {
            double surprise = latest - speedup;
            return new Average(
                    speedup + SMOOTHING * surprise,
                    variance + SMOOTHING * (surprise * surprise - variance),
                    latestTasks);
        }

        boolean isBeyondChance(double variation) {
            double perCycle = Math.max(variance, variation * variation / Math.max(1, tasks));
            return speedup > ERRORS_TO_COUNT * Math.sqrt(perCycle * SMOOTHING / (2 - SMOOTHING));
        }
    }

    PhaseProfile plus(Sample sample, DipCycle cycle) {
        int index = cycle.phaseOf(sample, PHASES);
        Phase phase = phases.get(index);
        Sample.Flow flow = sample.flow();
        List<Phase> next = new ArrayList<>(phases);
        next.set(index, new Phase(phase.run + flow.runSeconds(), phase.succeeded + flow.succeeded(), phase.average));
        return new PhaseProfile(next);
    }

    PhaseProfile afterCycle() {
        double run = 0;
        double succeeded = 0;
        for (Phase phase : outsideDip()) {
            run += phase.run;
            succeeded += phase.succeeded;
        }
        List<Phase> next = new ArrayList<>();
        for (Phase phase : phases) {
            boolean measured = phase.succeeded > 0 && run > 0;
            double speedup = measured ? Math.max(-0.5, 1 - phase.run / phase.succeeded * succeeded / run) : 0;
            next.add(new Phase(0, 0, phase.average.plus(speedup, phase.succeeded)));
        }
        return new PhaseProfile(next);
    }

    /** Returns the share by which dips at another time than this pool's shorten tasks; minus infinity if none do. */
    double speedupOutOfStep(double variation) {
        double most = Double.NEGATIVE_INFINITY;
        for (Phase phase : outsideDip()) {
            if (phase.average.isBeyondChance(variation)) {
                // Those dips are a third of the time that the phase was compared with.
                most = Math.max(most, 1.5 * phase.average.speedup);
            }
        }
        return most;
    }

    private List<Phase> outsideDip() {
        return phases.subList(FIRST_OUTSIDE_DIP, PHASES);
    }
}
