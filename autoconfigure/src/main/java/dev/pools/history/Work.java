package dev.pools.history;

import static java.util.stream.Collectors.toUnmodifiableMap;

import dev.pools.Outcome;
import dev.pools.TaskGroupStats;
import dev.pools.TaskStats;
import java.util.HashMap;
import java.util.List;
import java.util.Map;

/**
 * A pool's running totals by task name and by tenant at one tick, or the difference between two ticks.
 *
 * @param seconds the time of the tick, or the time between the two
 */
public record Work(double seconds, Map<String, Group> byName, Map<String, Group> byTenant) {

    /**
     * The tasks of one name or tenant.
     *
     * @param finished those that ran on a worker, for {@code runSeconds} in sum
     * @param busySeconds the workers' time that they took, including that of tasks that are still running
     */
    public record Group(long finished, double runSeconds, double busySeconds, long failed, long lost) {

        public static final Group NONE = new Group(0, 0, 0, 0, 0);

        static Group of(TaskGroupStats stats) {
            double runSeconds = stats.runTime().totalSeconds();
            return new Group(
                    stats.runTime().count(),
                    runSeconds,
                    runSeconds + stats.runningTime().toMillis() / 1e3,
                    stats.count(Outcome.FAILED),
                    stats.count(Outcome.REJECTED) + stats.count(Outcome.DISCARDED) + stats.count(Outcome.EXPIRED));
        }

        public Group plus(Group other) {
            return new Group(
                    finished + other.finished,
                    runSeconds + other.runSeconds,
                    busySeconds + other.busySeconds,
                    failed + other.failed,
                    lost + other.lost);
        }

        Group since(Group earlier) {
            if (finished < earlier.finished || lost < earlier.lost) {
                // A tenant that gave up its entry has come back, and counts from zero.
                return this;
            }
            return new Group(
                    finished - earlier.finished,
                    Math.max(0, runSeconds - earlier.runSeconds),
                    Math.max(0, busySeconds - earlier.busySeconds),
                    Math.max(0, failed - earlier.failed),
                    lost - earlier.lost);
        }

        public double meanRunSeconds() {
            return runSeconds / Math.max(1, finished);
        }
    }

    public static Work of(double seconds, TaskStats tasks) {
        return new Work(seconds, groups(tasks.byName()), groups(tasks.byTenant()));
    }

    static Work none(double seconds) {
        return new Work(seconds, Map.of(), Map.of());
    }

    private static Map<String, Group> groups(List<TaskGroupStats> groups) {
        return groups.stream().collect(toUnmodifiableMap(TaskGroupStats::name, Group::of, Group::plus));
    }

    /** Returns what was added after an earlier reading. */
    public Work since(Work earlier) {
        return new Work(seconds - earlier.seconds, since(byName, earlier.byName), since(byTenant, earlier.byTenant));
    }

    private static Map<String, Group> since(Map<String, Group> later, Map<String, Group> earlier) {
        // The counts of an entry that was given up have moved to the others, where they are nothing new.
        Map<String, Group> before = new HashMap<>();
        earlier.forEach((name, group) ->
                before.merge(later.containsKey(name) ? name : TaskGroupStats.OTHERS, group, Group::plus));
        Map<String, Group> added = new HashMap<>();
        later.forEach((name, group) -> added.put(name, group.since(before.getOrDefault(name, Group.NONE))));
        return added;
    }

    /** Returns the tasks of one name, which may be none. */
    public Group named(String name) {
        return byName.getOrDefault(name, Group.NONE);
    }

    /** Returns all tasks as one group. */
    public Group total() {
        return byName.values().stream().reduce(Group.NONE, Group::plus);
    }

    int size() {
        return byName.size() + byTenant.size();
    }
}
