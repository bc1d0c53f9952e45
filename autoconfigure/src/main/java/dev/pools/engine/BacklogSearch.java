package dev.pools.engine;

import dev.pools.engine.queue.DelayedTasks;
import dev.pools.engine.queue.FifoQueue;
import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.queue.NodeList;
import dev.pools.engine.queue.Picker;
import dev.pools.engine.queue.SortedQueue;
import dev.pools.engine.task.Job;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.HashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.function.Consumer;
import java.util.function.Predicate;
import org.jspecify.annotations.Nullable;

/** Goes over the jobs in a {@link Backlog}, in the order in which they move between its queues, so that none is missed. */
final class BacklogSearch {

    /** How far eviction looks for a job that may be dropped, so that a rejection never scans a long queue. */
    private static final int EVICTION_REACH = 64;

    private final FifoQueue<Job> fifo;
    private final SortedQueue<Job> sorted;
    private final KeyedTasks<Job> keyed;
    private final DelayedTasks<Job> delayed;

    BacklogSearch(FifoQueue<Job> fifo, SortedQueue<Job> sorted, KeyedTasks<Job> keyed, DelayedTasks<Job> delayed) {
        this.fifo = fifo;
        this.sorted = sorted;
        this.keyed = keyed;
        this.delayed = delayed;
    }

    /** Moves the jobs that a picker takes to a list, leaving out those that are not yet due. */
    void scanWaiting(Picker<Job> picker, NodeList<Job> taken) {
        keyed.scan(picker, taken);
        scanReady(picker, taken);
    }

    private void scanReady(Picker<Job> picker, NodeList<Job> taken) {
        fifo.scan(picker, taken);
        sorted.scan(picker, taken);
    }

    /** Moves the jobs that a picker takes to a list: first the ready ones, then the keyed, then the delayed. */
    void scan(Picker<Job> picker, NodeList<Job> taken) {
        NodeList<Job> notDue = new NodeList<>();
        NodeList<Job> inLine = new NodeList<>();
        try {
            delayed.scan(picker, notDue);
            keyed.scan(picker, inLine);
            scanReady(picker, taken);
        } finally {
            taken.takeAll(inLine);
            taken.takeAll(notDue);
        }
    }

    /** Shows every job to a visitor that runs under a lock. One that is just moving on may be shown twice. */
    void forEach(Consumer<Job> visitor) {
        scan(
                job -> {
                    visitor.accept(job);
                    return false;
                },
                new NodeList<>());
    }

    /** Returns a job that passes a test, which runs under a lock. It looks no further than it must. */
    @Nullable
    Job find(Predicate<Job> test) {
        @Nullable Job[] found = {null};
        scan(
                new Picker<>() {
                    @Override
                    public boolean takes(Job job) {
                        found[0] = test.test(job) ? job : found[0];
                        return false;
                    }

                    @Override
                    public boolean stopsAt(Job job) {
                        return found[0] != null;
                    }
                },
                new NodeList<>());
        return found[0];
    }

    /** Returns every job: the ready ones, then those behind a key, then the delayed in due order. */
    List<Job> list() {
        List<Job> notDue = new ArrayList<>();
        List<Job> inLine = new ArrayList<>();
        Set<Job> all = new LinkedHashSet<>();
        NodeList<Job> none = new NodeList<>();
        delayed.scan(job -> !notDue.add(job), none);
        keyed.scan(job -> !inLine.add(job), none);
        scanReady(job -> !(all.add(job) || all.contains(job)), none);
        // A copy of the times, since that of a periodic job may change during the sort.
        Map<Job, Long> dueIn = new HashMap<>();
        long now = System.nanoTime();
        notDue.forEach(job -> dueIn.put(job, job.queuedAt - now));
        notDue.sort(Comparator.comparing(dueIn::get));
        all.addAll(inLine);
        all.addAll(notDue);
        return List.copyOf(all);
    }

    /** Removes the oldest ready job that may be dropped. */
    @Nullable
    Job takeOldestDroppable() {
        NodeList<Job> taken = new NodeList<>();
        scanReady(
                new Picker<>() {
                    private int seen;

                    @Override
                    public boolean takes(Job job) {
                        return job.canDrop();
                    }

                    @Override
                    public boolean stopsAt(Job job) {
                        return !taken.isEmpty() || seen++ >= EVICTION_REACH;
                    }
                },
                taken);
        return taken.poll();
    }
}
