package dev.pools.diagnosis;

import static java.util.Comparator.comparing;
import static java.util.Comparator.nullsLast;
import static java.util.Comparator.reverseOrder;

import dev.pools.WorkerSnapshot;
import java.util.HashMap;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.stream.IntStream;

/** Takes the stacks of pools that are in trouble. That pauses the application, so it is rationed and pools take turns. */
final class StackSampler {

    private static final int POOLS_PER_TICK = 2;
    private static final int WORKERS_PER_POOL = 32;
    private static final double FRESH_SECONDS = 5;

    private record Sample(double time, Waits waits) {}

    private final WorkerReadings readings;
    private final Map<String, Sample> samples = new HashMap<>();
    private final Set<String> asked = new HashSet<>();
    private double now;
    private double freshSeconds = FRESH_SECONDS;
    private int allowance;

    StackSampler(WorkerReadings readings) {
        this.readings = readings;
    }

    void beginTick(double time) {
        now = time;
        samples.keySet().retainAll(asked);
        freshSeconds = Math.max(FRESH_SECONDS, 1 + (double) asked.size() / POOLS_PER_TICK);
        asked.clear();
        allowance = POOLS_PER_TICK;
    }

    /** @param changedAt when the pool's settings last changed, which outdates a sample */
    Waits waits(String pool, double changedAt) {
        asked.add(pool);
        Sample sample = samples.get(pool);
        if ((sample == null || sample.time < changedAt || now - sample.time >= freshSeconds) && allowance > 0) {
            List<WorkerSnapshot> workers = someBusyWorkers(pool);
            if (!workers.isEmpty()) {
                allowance--;
                sample = new Sample(now, Waits.of(readings.stacks(workers)));
                samples.put(pool, sample);
            }
        }
        return sample == null ? Waits.NONE : sample.waits;
    }

    /** Picks evenly from the oldest task to the newest. */
    private List<WorkerSnapshot> someBusyWorkers(String pool) {
        List<WorkerSnapshot> busy = readings.workers(pool).stream()
                .filter(worker -> worker.runningFor() != null)
                .sorted(comparing(WorkerSnapshot::runningFor, nullsLast(reverseOrder())))
                .toList();
        int count = Math.min(WORKERS_PER_POOL, busy.size());
        return IntStream.range(0, count)
                .mapToObj(i -> busy.get(i * busy.size() / count))
                .toList();
    }
}
