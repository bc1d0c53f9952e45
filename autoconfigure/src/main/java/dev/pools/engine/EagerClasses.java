package dev.pools.engine;

import java.util.List;

/**
 * Initializes the engine's classes before any task needs them. A class whose static initializer runs out of memory stays
 * unusable for the life of the JVM, and some are first needed exactly when a pool is in trouble.
 */
final class EagerClasses {

    /** Every class that has such an initializer. They go by name because most are private to their packages. */
    static final List<String> NAMES = List.of(
            "Backlog",
            "BusyCheck",
            "CallbackThreads",
            "Drain",
            "JdkPolicies",
            "Messages$1",
            "Messages",
            "Outcomes",
            "PoolShutdown",
            "PoolState$Gate",
            "PoolTimer",
            "Refusal",
            "StatsReader",
            "TaskClock",
            "Timeouts",
            "VirtualThreads",
            "Worker",
            "Workers",
            "queue.Forecast",
            "queue.Groups",
            "queue.KeyedTasks$Entered",
            "queue.LockedList",
            "queue.Peak",
            "queue.Side",
            "queue.SortedQueue$Start",
            "queue.ThreadShares",
            "stats.Counters",
            "stats.Failures",
            "stats.TenantCounters",
            "stats.WorkerCounters",
            "task.AsyncStage",
            "task.Framework",
            "task.PoolFuture",
            "task.StageFields",
            "task.TaskClasses$Kind",
            "task.TaskOptions",
            "task.Wrappers",
            "waiting.BacklogPoller",
            "waiting.Spin$Mode",
            "waiting.Waiter$State",
            "stats.Failures$Source");

    private EagerClasses() {}

    static void initialize() {
        for (String name : NAMES) {
            try {
                Class.forName(EagerClasses.class.getPackageName() + "." + name);
            } catch (ClassNotFoundException _) {
                // A native image knows a class by name only if it was told to.
            }
        }
    }
}
