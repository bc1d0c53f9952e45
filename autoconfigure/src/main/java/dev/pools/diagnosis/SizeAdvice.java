package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.figure;

import dev.pools.settings.Formulas;
import dev.pools.sizing.LittlesLaw;
import org.jspecify.annotations.Nullable;

/**
 * How many threads a pool's {@link RecentLoad recent load} calls for. Little's law says how many it keeps busy, and the
 * blocking coefficient how many the processors can serve. The endpoint and the findings both show this one size.
 *
 * @param arrivalsPerSecond tasks offered, whether or not the pool took them
 * @param meanRunSeconds the mean time on a worker; zero if no task ended
 * @param blockingCoefficient the share of a task's time spent blocked, leaving out waits for a processor; null if it
 *     cannot be told
 * @param recommendedSize null with too little data
 * @param reasoning how the size follows from the figures, or what is missing
 */
public record SizeAdvice(
        double arrivalsPerSecond,
        double meanRunSeconds,
        @Nullable Double blockingCoefficient,
        @Nullable Integer recommendedSize,
        String reasoning) {

    static final SizeAdvice BEFORE_ANY_TASK =
            new SizeAdvice(0, 0, null, null, "Too little data: no task has ended lately.");

    /** @param split null if it is not known how the workers spend their time */
    static SizeAdvice of(Trend trend, WorkerTime.@Nullable Split split, boolean processorsFull) {
        Counts load = trend.load();
        if (load.finished() == 0 && load.arrived() == 0) {
            return BEFORE_ANY_TASK;
        }
        if (!load.isEnoughToSizeBy()) {
            String missing = "Too little data: " + load.finished() + " tasks ended in the last "
                    + figure(load.seconds()) + " s. Advice needs " + Counts.ENOUGH_TASKS + ", over a few seconds.";
            return new SizeAdvice(load.arrivalsPerSecond(), load.meanRunSeconds(), null, null, missing);
        }
        double taskSeconds = load.meanRunSeconds() * (split == null ? 1 : split.computing() + split.blocked());
        double busy = load.arrivalsPerSecond() * taskSeconds;
        int size = Math.max(1, LittlesLaw.threadsFor(busy));
        String reasoning = figure(load.arrivalsPerSecond()) + " tasks a second of " + Figures.time(taskSeconds)
                + " each" + (taskSeconds < 0.9 * load.meanRunSeconds() ? ", not counting waits for a processor," : "")
                + " keep " + figure(busy) + " threads busy; " + size + " would leave room for bursts.";

        int threads = trend.pool().stats().poolSize();
        int processors = Runtime.getRuntime().availableProcessors();
        int cpuBound = Formulas.cpuBound(processors);
        Double blocking = split == null ? null : split.blockingCoefficient();
        int useful = blocking == null ? size : Math.max(cpuBound, Formulas.blocking(processors, blocking));
        boolean competes = split == null || busy * split.computing() > 0.1 * processors;
        if (processorsFull && competes && Math.min(size, useful) > Math.max(threads, cpuBound)) {
            size = Math.max(1, threads);
            reasoning += " But the processors are full, so more threads would not help.";
        } else if (blocking != null && size > useful) {
            size = useful;
            reasoning += " But tasks block for " + figure(100 * blocking) + "% of their time, so " + useful
                    + " threads fill the " + processors + " processors, and more would only wait for one.";
        } else if (busy > threads) {
            reasoning += " If what the tasks wait for is itself full, more threads will only wait longer;"
                    + " adaptive: true finds that out.";
        }
        if (size > trend.mostThreads()) {
            size = trend.mostThreads();
            reasoning += " A pool of this type may have " + size + " threads at most.";
        }
        return new SizeAdvice(load.arrivalsPerSecond(), load.meanRunSeconds(), blocking, size, reasoning);
    }
}
