package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.figure;
import static dev.pools.diagnosis.Figures.quote;
import static dev.pools.diagnosis.Figures.seconds;
import static dev.pools.diagnosis.Figures.time;

import dev.pools.TaskGroupStats;
import dev.pools.history.Work;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/**
 * How much longer than usual an overloaded pool's tasks run. Each name is held against its own past, so a change in the
 * mix of tasks is no slowdown.
 *
 * @param factor the time that the tasks took, over what they usually take; 1 if the difference may be chance
 * @param taskName the name that lost the most time; null if none did
 */
record Slowdown(double factor, @Nullable String taskName) {

    private static final Slowdown NONE = new Slowdown(1, null);

    static Slowdown of(Evidence evidence) {
        double expected = 0;
        double variance = 0;
        double mostLost = 0;
        String slowest = null;
        for (Map.Entry<String, Work.Group> name : evidence.work().byName().entrySet()) {
            Work.Group group = name.getValue();
            Double usual = evidence.baseline.runTime(name.getKey());
            if (usual == null || group.busySeconds() == 0) {
                expected += group.busySeconds();
                continue;
            }
            // Where none has ended, one is half done on average.
            double tasks = Math.max(0.5, (double) group.finished());
            expected += tasks * usual;
            variance += tasks * usual * usual;
            double lost = group.busySeconds() - tasks * usual;
            if (lost > mostLost && !name.getKey().equals(TaskGroupStats.OTHERS)) {
                mostLost = lost;
                slowest = name.getKey();
            }
        }
        if (variance == 0 || !evidence.baseline.isKnown()) {
            return NONE;
        }
        double factor = evidence.work().total().busySeconds() / expected;
        double chance = 2.5 * Math.sqrt(variance / (expected * expected) + 1 / evidence.baseline.tasks());
        return Math.log(factor) > chance ? new Slowdown(factor, slowest) : NONE;
    }

    boolean isToBlame(Evidence evidence) {
        return factor > 1 && factor >= evidence.thresholds.slowdown();
    }

    /** Returns a sentence on the slowest name, with a space before it. */
    String describe(Evidence evidence) {
        if (taskName == null) {
            return factor > 1 ? " Tasks take " + figure(factor) + " times as long as usual." : "";
        }
        return " " + quote(taskName) + " " + evidence.holds(evidence.named(taskName)) + "; " + rise(evidence, taskName)
                + ".";
    }

    /** Returns words such as "it took 40 ms and now takes 5 s". */
    static String rise(Evidence evidence, String name) {
        Work.Group group = evidence.named(name);
        double meanAge = evidence.tasks().byName().stream()
                .filter(stats -> stats.name().equals(name) && stats.running() > 0)
                .mapToDouble(stats -> seconds(stats.runningTime()) / stats.running())
                .findFirst()
                .orElse(0);
        String now = meanAge > 1.5 * group.meanRunSeconds() ? "over " + time(meanAge) : time(group.meanRunSeconds());
        Double usual = evidence.baseline.runTime(name);
        return usual == null ? "it takes " + now : "it took " + time(usual) + " and now takes " + now;
    }
}
