package dev.pools.diagnosis;

import dev.pools.AwaitedTask;
import dev.pools.Finding;
import dev.pools.Outcome;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.QueuedTasks;
import dev.pools.Setting;
import dev.pools.SizeAdvice;
import dev.pools.TaskGroupStats;
import dev.pools.TaskStats;
import dev.pools.Timing;
import dev.pools.WorkerSnapshot;
import dev.pools.history.History;
import dev.pools.history.WorkerStack;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.EnumMap;
import java.util.List;
import java.util.Map;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.boot.context.properties.source.MapConfigurationPropertySource;

/** A pool whose figures a test sets, shown to an evaluator one second at a time. */
final class ScriptedPool implements WorkerReadings {

    final List<PoolEvent> events = new ArrayList<>();
    PoolSettings settings = PoolSettings.of(Setting.STUCK_AFTER, Duration.ofMinutes(5));
    String name = "orders";
    boolean processorsFull;
    TimeSplit timeSplit;
    boolean adopted;
    boolean countsCompletions = true;
    int threads = 4;
    int active = 4;
    int maxSize = 4;
    Integer capacity = 100;
    int ready;
    int notReady;
    Duration oldestWaiting = Duration.ZERO;
    Duration oldestRunning = Duration.ZERO;
    double runSeconds = 0.02;

    final History history;
    private final Findings findings;
    private final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
    private final Map<Outcome, Integer> perSecond = new EnumMap<>(Map.of(Outcome.SUCCEEDED, 100));
    private long finished;
    private double totalRunSeconds;
    // System.nanoTime() may be negative.
    private long nanos = -5_000_000_000L;

    ScriptedPool(Map<String, String> thresholds) {
        history = new History(Clock.systemUTC(), thresholds(thresholds).window());
        findings = new Findings(thresholds(thresholds), history, this, events::add);
    }

    static Thresholds thresholds(Map<String, String> values) {
        return new Binder(new MapConfigurationPropertySource(values)).bindOrCreate("", Thresholds.class);
    }

    SizeAdvice sizeAdvice() {
        return findings.sizeAdvice(snapshot());
    }

    ScriptedPool eachSecond(int count, Outcome outcome) {
        perSecond.put(outcome, count);
        return this;
    }

    ScriptedPool once(int count, Outcome outcome) {
        outcomes.merge(outcome, (long) count, Long::sum);
        if (outcome == Outcome.SUCCEEDED || outcome == Outcome.FAILED) {
            finished += count;
            totalRunSeconds += count * runSeconds;
        }
        return this;
    }

    ScriptedPool waiting(int tasks, long oldestMillis) {
        ready = tasks;
        oldestWaiting = Duration.ofMillis(oldestMillis);
        return this;
    }

    ScriptedPool ticks(int seconds) {
        for (int i = 0; i < seconds; i++) {
            perSecond.forEach((outcome, count) -> once(count, outcome));
            nanos += 1_000_000_000L;
            history.onTick(nanos, List.of(snapshot()));
            findings.onTick(nanos, List.of(snapshot()));
        }
        return this;
    }

    List<Finding.Kind> open() {
        return findings.of(name).stream().map(Finding::kind).toList();
    }

    List<Finding.Kind> everOpened() {
        return events.stream()
                .filter(PoolEvent.FindingOpened.class::isInstance)
                .map(event -> ((PoolEvent.FindingOpened) event).finding().kind())
                .toList();
    }

    Finding finding(Finding.Kind kind) {
        return findings.of(name).stream()
                .filter(finding -> finding.kind() == kind)
                .findFirst()
                .orElseThrow(() -> new AssertionError(kind + " is not among " + open()));
    }

    @Override
    public int processors() {
        return 2;
    }

    @Override
    public boolean processorsFull() {
        return processorsFull;
    }

    @Override
    public TimeSplit timeSplit(String pool) {
        return timeSplit;
    }

    @Override
    public List<WorkerSnapshot> workers(String pool) {
        return List.of();
    }

    @Override
    public List<WorkerStack> stacks(List<WorkerSnapshot> workers) {
        return List.of();
    }

    @Override
    public QueuedTasks queuedTasks(String pool) {
        return new QueuedTasks(Map.of(), Map.of());
    }

    @Override
    public List<AwaitedTask> awaitedTasks(String pool) {
        return List.of();
    }

    private PoolSnapshot snapshot() {
        Timing timing = new Timing(new long[] {finished}, totalRunSeconds, totalRunSeconds);
        int queued = ready + notReady;
        PoolStats stats = new PoolStats(
                threads,
                active,
                queued,
                threads,
                maxSize,
                capacity == null ? null : capacity - queued,
                null,
                null,
                countsCompletions ? finished : null,
                adopted
                        ? null
                        : new TaskStats(
                                Map.copyOf(outcomes),
                                timing,
                                timing,
                                ready,
                                oldestWaiting,
                                oldestRunning,
                                0,
                                0,
                                List.of(new TaskGroupStats(
                                        "Orders.place",
                                        active,
                                        oldestRunning.multipliedBy(active),
                                        Map.copyOf(outcomes),
                                        timing,
                                        timing)),
                                List.of(),
                                List.of()));
        PoolSettings all = settings.with(Setting.MAX_SIZE, maxSize);
        all = capacity == null ? all : all.with(Setting.QUEUE_CAPACITY, capacity);
        PoolSnapshot.Origin origin = adopted ? PoolSnapshot.Origin.ADOPTED : PoolSnapshot.Origin.CONFIGURED;
        return new PoolSnapshot(name, origin, all, all, List.of(), List.of(), stats);
    }
}
