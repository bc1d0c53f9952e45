package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.count;
import static dev.pools.diagnosis.Figures.figure;
import static dev.pools.diagnosis.Figures.percent;
import static dev.pools.diagnosis.Figures.rounded;
import static dev.pools.diagnosis.Figures.time;

import dev.pools.PoolSnapshot;
import dev.pools.Setting;
import dev.pools.SizeAdvice;
import dev.pools.diagnosis.WorkerReadings.TimeSplit;
import dev.pools.history.Counts;
import dev.pools.settings.Formulas;
import dev.pools.sizing.LittlesLaw;

/**
 * Works out the size that a pool's recent load calls for. Little's law says how many threads it keeps busy, and the
 * blocking coefficient how many the processors can serve.
 */
final class SizeAdvisor {

    static final SizeAdvice BEFORE_ANY_TASK =
            new SizeAdvice(0, 0, null, null, "Too little data: no task has ended lately.");

    private SizeAdvisor() {}

    static SizeAdvice advise(PoolSnapshot pool, Trend trend, WorkerReadings readings) {
        Counts load = trend.sizingLoad(pool.stats().activeCount() > 0);
        if (load.finished() == 0 && load.arrived() == 0) {
            return BEFORE_ANY_TASK;
        }
        if (!Trend.isEnoughToSizeBy(load)) {
            String missing = "Too little data: " + count(load.finished(), "task") + " ended in the last "
                    + figure(load.seconds()) + " s. Advice needs " + Trend.ENOUGH_TASKS + ", over a few seconds.";
            return new SizeAdvice(load.arrivalsPerSecond(), load.meanRunSeconds(), null, null, missing);
        }
        TimeSplit split = readings.timeSplit(pool.name());
        double taskSeconds = load.meanRunSeconds() * (split == null ? 1 : 1 - split.waitingForProcessor());
        double busy = load.arrivalsPerSecond() * taskSeconds;
        int size = Math.max(1, LittlesLaw.threadsFor(busy));
        String reasoning = "A load of " + rounded(load.arrivalsPerSecond(), "task") + " a second, of "
                + time(taskSeconds)
                + " each" + (taskSeconds < 0.9 * load.meanRunSeconds() ? " not counting waits for a processor" : "")
                + ", keeps " + rounded(busy, "thread") + " busy; " + size + " would leave room for bursts.";

        int threads = pool.stats().poolSize();
        int processors = readings.processors();
        int cpuBound = Formulas.cpuBound(processors);
        Double blocking = split == null ? null : split.blockingCoefficient();
        int useful = blocking == null ? size : Math.max(cpuBound, Formulas.blocking(processors, blocking));
        boolean competes = split == null || busy * split.computing() > 0.1 * processors;
        if (readings.processorsFull() && competes && Math.min(size, useful) > Math.max(threads, cpuBound)) {
            size = Math.max(1, threads);
            reasoning += " But the processors are full, so more threads would not help.";
        } else if (blocking != null && size > useful) {
            size = useful;
            reasoning += " But tasks block for " + percent(blocking) + " of their time, so " + useful
                    + " threads fill the " + count(processors, "processor") + ", and more would only wait for one.";
        } else if (busy > threads) {
            reasoning += " If what the tasks wait for is itself full, more threads will only wait longer;"
                    + " adaptive: true finds that out.";
        }
        if (size > Cures.mostThreads(pool)) {
            size = Cures.mostThreads(pool);
            reasoning += " A pool of this type may have " + size + " threads at most.";
        }
        return new SizeAdvice(load.arrivalsPerSecond(), load.meanRunSeconds(), blocking, size, reasoning);
    }

    /** Holds the size back where the cause of an overload is known, and is nothing that threads cure. */
    static SizeAdvice inLightOf(Verdict verdict, PoolSnapshot pool, SizeAdvice advice) {
        String why = switch (verdict.cause()) {
            case FULL_DOWNSTREAM -> "the downstream is the limit";
            case SLOW_DOWNSTREAM -> "the downstream is slower than usual";
            case CPU_BOUND -> "the processors are the limit";
            default -> null;
        };
        int size = verdict.cure()
                .find(Setting.MAX_SIZE)
                .orElse(Math.max(1, pool.stats().poolSize()));
        if (why == null || advice.recommendedSize() == null || advice.recommendedSize() <= size) {
            return advice;
        }
        return new SizeAdvice(
                advice.arrivalsPerSecond(),
                advice.meanRunSeconds(),
                advice.blockingCoefficient(),
                size,
                "The load alone would call for " + advice.recommendedSize() + " threads, but " + why + ".");
    }
}
