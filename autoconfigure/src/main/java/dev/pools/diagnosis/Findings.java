package dev.pools.diagnosis;

import static java.util.Objects.requireNonNull;

import dev.pools.Finding;
import dev.pools.Finding.Kind;
import dev.pools.PoolEvent;
import dev.pools.PoolSnapshot;
import dev.pools.SizeAdvice;
import dev.pools.history.History;
import dev.pools.history.Series;
import dev.pools.history.TickListener;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.SortedMap;
import java.util.TreeMap;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/** The one evaluator: what is wrong with each pool, and what size its load calls for. It changes nothing. */
public final class Findings implements TickListener {
    private final Thresholds thresholds;
    private final History history;
    private final WorkerReadings readings;
    private final StackSampler stacks;
    private final Consumer<PoolEvent> events;
    private final Map<String, Diagnosis> diagnoses = new ConcurrentHashMap<>();

    public Findings(Thresholds thresholds, History history, WorkerReadings readings, Consumer<PoolEvent> events) {
        this.history = history;
        this.thresholds = thresholds;
        this.readings = readings;
        this.stacks = new StackSampler(readings);
        this.events = events;
    }

    /** Returns a pool's open findings, the most urgent first. */
    public List<Finding> of(String pool) {
        Diagnosis diagnosis = diagnoses.get(pool);
        return diagnosis == null ? List.of() : diagnosis.findings();
    }

    /** Returns the open findings of every pool that has any. */
    public SortedMap<String, List<Finding>> all() {
        SortedMap<String, List<Finding>> all = new TreeMap<>();
        diagnoses.forEach((pool, diagnosis) -> all.put(pool, diagnosis.findings()));
        all.values().removeIf(List::isEmpty);
        return all;
    }

    /** Returns the advice for a pool; null for an adopted one, whose tasks are not timed. */
    public @Nullable SizeAdvice sizeAdvice(PoolSnapshot pool) {
        if (pool.stats().tasks() == null) {
            return null;
        }
        Diagnosis diagnosis = diagnoses.get(pool.name());
        return diagnosis == null ? SizeAdvisor.BEFORE_ANY_TASK : diagnosis.sizeAdvice(pool);
    }

    /** Returns whether a pool has kept up for long enough for a change in its work to show. */
    boolean knowsWhatIsUsual(String pool) {
        Diagnosis diagnosis = diagnoses.get(pool);
        return diagnosis != null && diagnosis.knowsWhatIsUsual();
    }

    /** Returns whether enough is known of a pool to raise this kind of finding. */
    public static boolean canRaise(Kind kind, PoolSnapshot pool) {
        if (pool.stats().tasks() != null) {
            return kind != Kind.UNBOUNDED;
        }
        return kind == Kind.STALLED
                ? pool.stats().completedTaskCount() != null
                : kind == Kind.SATURATED || kind == Kind.UNUSED_MAX_SIZE || kind == Kind.UNBOUNDED;
    }

    @Override
    public void onTick(long nanos, List<PoolSnapshot> pools) {
        stacks.beginTick(nanos / 1e9);
        for (PoolSnapshot pool : pools) {
            diagnoses.computeIfAbsent(pool.name(), _ -> begin(pool)).evaluate(pool, pools);
        }
        if (diagnoses.size() > pools.size()) {
            // Nothing is known of a pool that can no longer be read, so its findings would otherwise never close.
            Set<String> gone = new HashSet<>(diagnoses.keySet());
            pools.forEach(pool -> gone.remove(pool.name()));
            gone.forEach(pool -> requireNonNull(diagnoses.remove(pool)).closeAll());
        }
    }

    private Diagnosis begin(PoolSnapshot pool) {
        Series series = requireNonNull(history.of(pool.name()), "The history hears of each tick first");
        return new Diagnosis(pool.name(), Observations.of(pool, series, thresholds, readings), stacks, events);
    }
}
