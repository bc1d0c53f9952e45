package dev.pools.metrics;

import dev.pools.TaskGroupStats;
import java.util.Comparator;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import org.jspecify.annotations.Nullable;

/** Chooses the task names of one pool that get meters: those that have lately had the most of the workers' time. */
final class MainNames {

    static final int LIMIT = 10;

    /** At a tick a second, a name's score covers about the last minute. */
    private static final double DECAY = 1 - 1 / 60.0;

    /** A name replaces another only with this many times its score, so that names of similar weight do not take turns. */
    private static final double MARGIN = 2;

    /**
     * A name that has meters.
     *
     * @param before its figures at the tick before it was chosen, which its counters leave out; null if it had none
     */
    record Chosen(String name, @Nullable TaskGroupStats before) {}

    private final Map<String, Chosen> chosen = new HashMap<>();
    private final Map<String, Double> scores = new HashMap<>();
    private final Map<String, TaskGroupStats> previous = new HashMap<>();

    List<Chosen> chosen() {
        return List.copyOf(chosen.values());
    }

    /** Takes one tick's figures, and returns whether the choice changed. */
    boolean update(List<TaskGroupStats> byName) {
        for (TaskGroupStats tasks : byName) {
            TaskGroupStats before = previous.get(tasks.name());
            double added = busySeconds(tasks) - (before == null ? 0 : busySeconds(before));
            scores.put(tasks.name(), score(tasks.name()) * DECAY + added);
        }
        Comparator<String> byScore = Comparator.comparingDouble(this::score);
        List<String> candidates = byName.stream()
                .map(TaskGroupStats::name)
                .filter(name -> !chosen.containsKey(name))
                .sorted(byScore.reversed())
                .toList();
        boolean changed = false;
        for (String name : candidates) {
            if (chosen.size() == LIMIT) {
                String least = chosen.keySet().stream().min(byScore).orElseThrow();
                if (score(name) <= MARGIN * Math.max(0, score(least))) {
                    break;
                }
                chosen.remove(least);
            }
            chosen.put(name, new Chosen(name, previous.get(name)));
            changed = true;
        }
        previous.clear();
        byName.forEach(tasks -> previous.put(tasks.name(), tasks));
        scores.keySet().retainAll(previous.keySet());
        return changed;
    }

    /** Counts the tasks that are still running too, so that one which never ends shows. */
    static double busySeconds(TaskGroupStats tasks) {
        return tasks.runTime().totalSeconds() + tasks.runningTime().toNanos() / 1e9;
    }

    private double score(String name) {
        return scores.getOrDefault(name, 0.0);
    }
}
