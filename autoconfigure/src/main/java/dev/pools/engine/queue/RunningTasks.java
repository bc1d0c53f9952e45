package dev.pools.engine.queue;

import dev.pools.engine.queue.Group.Entry;

/** Counts the running tasks by age, to tell how many threads are held by tasks that may never end. Not thread-safe. */
final class RunningTasks {

    private int count;
    private int interval;
    private int fromThisInterval;
    private int fromLastInterval;

    void started(Entry entry) {
        entry.startedIn = interval;
        fromThisInterval++;
        count++;
    }

    void ended(Entry entry) {
        if (entry.startedIn == interval) {
            fromThisInterval--;
        } else if (entry.startedIn == interval - 1) {
            fromLastInterval--;
        }
        count--;
    }

    void nextInterval() {
        interval++;
        fromLastInterval = fromThisInterval;
        fromThisInterval = 0;
    }

    int count() {
        return count;
    }

    /** Returns how many have run for all of the last interval. */
    int stalled() {
        return count - fromThisInterval - fromLastInterval;
    }
}
