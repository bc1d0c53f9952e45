package dev.pools.control;

import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.TaskStats;
import java.util.List;

/** Tells from two readings whether a pool had nothing to do in between. */
final class Idleness {

    private Idleness() {}

    /** Returns whether these are the same pools, and each was idle. */
    static boolean holds(List<PoolSnapshot> earlier, List<PoolSnapshot> later) {
        boolean idle = earlier.size() == later.size();
        for (int index = 0; idle && index < later.size(); index++) {
            idle = holds(earlier.get(index).stats(), later.get(index).stats());
        }
        return idle;
    }

    static boolean holds(PoolStats earlier, PoolStats later) {
        Long taskCount = later.taskCount();
        if (taskCount == null) {
            // Jetty counts no tasks, and its acceptors are always active.
            return later.queueSize() == 0 && later.activeCount() == earlier.activeCount();
        }
        TaskStats before = earlier.tasks();
        TaskStats tasks = later.tasks();
        return later.activeCount() == 0
                && taskCount.equals(earlier.taskCount())
                && (tasks == null
                        || (before != null
                                && tasks.readyCount() == 0
                                && tasks.outcomes().equals(before.outcomes())));
    }
}
