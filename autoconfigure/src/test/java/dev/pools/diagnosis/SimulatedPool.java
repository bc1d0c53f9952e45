package dev.pools.diagnosis;

import static java.util.Comparator.comparingDouble;
import static java.util.Comparator.comparingInt;
import static java.util.function.Predicate.not;

import dev.pools.AwaitedTask;
import dev.pools.Finding;
import dev.pools.Outcome;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.PoolType;
import dev.pools.QueuedTasks;
import dev.pools.Setting;
import dev.pools.TaskFailure;
import dev.pools.TaskGroupStats;
import dev.pools.TaskStats;
import dev.pools.Timing;
import dev.pools.WorkerSnapshot;
import dev.pools.history.History;
import dev.pools.history.WorkerStack;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayDeque;
import java.util.ArrayList;
import java.util.Deque;
import java.util.EnumMap;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.function.Function;

/**
 * A pool, its callers and what its tasks call, in steps of 5 ms. The real history and evaluator look at it each second.
 * It knows nothing of their rules.
 */
final class SimulatedPool implements WorkerReadings {

    static final String NAME = "orders";
    static final String CHILD = "Parts.fetch";

    private static final int STEPS_PER_SECOND = 200;
    private static final double STEP = 1.0 / STEPS_PER_SECOND;

    /** What holds tasks back once more than {@link #capacity} of them run. */
    enum Limit {
        NONE,
        /** Those past it wait in the application, as at a JDBC pool. */
        CONNECTIONS,
        /** All slow down, and nothing in the application shows why. */
        SERVER,
        PROCESSORS
    }

    /** Tasks of one name and tenant, which arrive at random and have log-normal lengths. */
    static final class Source {
        final String name;
        final String tenant;
        double perSecond;
        double meanSeconds;
        double spread = 0.5;
        double failing;
        boolean waitsForAChild;
        long succeeded;

        Source(String name, String tenant, double perSecond, double meanSeconds) {
            this.name = name;
            this.tenant = tenant;
            this.perSecond = perSecond;
            this.meanSeconds = meanSeconds;
        }

        String group() {
            return tenant == null ? name : tenant;
        }
    }

    private static final class Task {
        Source source;
        double submitted;
        double started;
        double left;
        boolean fails;
        boolean ended;
        Task child;
        Thread thread;
    }

    private static final class Totals {
        final Map<Outcome, Long> outcomes = new EnumMap<>(Outcome.class);
        long finished;
        double runSeconds;
    }

    final List<Source> sources = new ArrayList<>();
    final List<PoolEvent> events = new ArrayList<>();
    final History history;
    final Findings findings;
    PoolSettings settings;
    Limit limit = Limit.NONE;
    int capacity;
    /** How much of a server's throughput is lost past its capacity, as a power of the excess. */
    double thrashing;

    private final SplittableRandom random;
    private final Source children = new Source(CHILD, null, 0, 0.02);
    private final Map<String, Deque<Task>> queues = new LinkedHashMap<>();
    private final Map<String, Double> timeUsed = new HashMap<>();
    private final List<Task> running = new ArrayList<>();
    private final Totals all = new Totals();
    private final Map<String, Totals> byName = new LinkedHashMap<>();
    private final Map<String, Totals> byTenant = new LinkedHashMap<>();
    private final Map<String, TaskFailure> failures = new LinkedHashMap<>();
    private int threads;
    private int queued;
    private long steps;
    private double cpuSeconds;
    private double taskSeconds;

    SimulatedPool(long seed, int coreSize, int maxSize, int queueCapacity) {
        this(seed, coreSize, maxSize, queueCapacity, Map.of());
    }

    SimulatedPool(long seed, int coreSize, int maxSize, int queueCapacity, Map<String, String> thresholds) {
        history = new History(
                Clock.systemUTC(), ScriptedPool.thresholds(thresholds).window());
        findings = new Findings(ScriptedPool.thresholds(thresholds), history, this, events::add);
        random = new SplittableRandom(seed);
        settings = PoolSettings.of(Setting.TYPE, PoolType.STANDARD)
                .with(Setting.CORE_SIZE, coreSize)
                .with(Setting.MAX_SIZE, maxSize)
                .with(Setting.QUEUE_CAPACITY, queueCapacity);
        apply(PoolSettings.none());
    }

    Source add(String name, String tenant, double perSecond, double meanSeconds) {
        sources.add(new Source(name, tenant, perSecond, meanSeconds));
        return sources.get(sources.size() - 1);
    }

    SimulatedPool apply(PoolSettings change) {
        settings = settings.with(change);
        threads = Math.min(settings.get(Setting.MAX_SIZE), Math.max(threads, settings.get(Setting.CORE_SIZE)));
        return this;
    }

    SimulatedPool resize(int size) {
        return apply(PoolSettings.of(Setting.CORE_SIZE, size).with(Setting.MAX_SIZE, size));
    }

    /** Returns the most urgent finding, or null. */
    Finding finding() {
        return findings.of(NAME).stream().findFirst().orElse(null);
    }

    List<Finding> announced() {
        return events.stream()
                .filter(PoolEvent.FindingOpened.class::isInstance)
                .map(event -> ((PoolEvent.FindingOpened) event).finding())
                .toList();
    }

    SimulatedPool run(int seconds) {
        for (int second = 0; second < seconds; second++) {
            cpuSeconds *= 0.8;
            taskSeconds *= 0.8;
            for (int i = 0; i < STEPS_PER_SECOND; i++) {
                steps++;
                work();
                dispatch();
                arrive();
            }
            List<PoolSnapshot> pools = List.of(snapshot());
            history.onTick(Math.round(now() * 1e9), pools);
            findings.onTick(Math.round(now() * 1e9), pools);
        }
        return this;
    }

    private double now() {
        return steps * STEP;
    }

    private void arrive() {
        double rate = 0;
        for (Source source : sources) {
            rate += source.perSecond;
        }
        for (double time = random.nextExponential(); time < rate * STEP; time += random.nextExponential()) {
            int chosen = 0;
            for (double left = random.nextDouble(rate); left >= 0 && chosen < sources.size(); chosen++) {
                left -= sources.get(chosen).perSecond;
            }
            submit(sources.get(chosen - 1), 1);
        }
    }

    void submit(Source source, int count) {
        for (int i = 0; i < count; i++) {
            Task task = new Task();
            task.source = source;
            task.left = source.meanSeconds * Math.exp(source.spread * (random.nextGaussian() - source.spread / 2));
            task.fails = random.nextDouble() < source.failing;
            admit(task);
        }
    }

    private void admit(Task task) {
        task.submitted = now();
        queues.computeIfAbsent(isFair() ? task.source.group() : "", _ -> new ArrayDeque<>())
                .add(task);
        queued++;
        dispatch();
        if (queued > settings.get(Setting.QUEUE_CAPACITY) && threads < settings.get(Setting.MAX_SIZE)) {
            threads++;
            dispatch();
        }
        if (queued > settings.get(Setting.QUEUE_CAPACITY)) {
            queued--;
            end(
                    queues.values().stream()
                            .max(comparingInt(Deque::size))
                            .orElseThrow()
                            .removeLast(),
                    Outcome.REJECTED);
        }
    }

    private boolean isFair() {
        return settings.find(Setting.FAIR).orElse(false);
    }

    private void dispatch() {
        if (isFair() && queues.containsKey("")) {
            queues.remove("")
                    .forEach(task -> queues.computeIfAbsent(task.source.group(), _ -> new ArrayDeque<>())
                            .add(task));
        }
        while (queued > 0 && running.size() < threads) {
            String next = queues.keySet().stream()
                    .filter(group -> !queues.get(group).isEmpty() && isBelowItsShare(group))
                    .min(comparingDouble(group -> timeUsed.getOrDefault(group, 0.0)))
                    .orElse(null);
            if (next == null) {
                return;
            }
            Task task = queues.get(next).remove();
            queued--;
            task.started = now();
            running.add(task);
        }
    }

    private boolean isBelowItsShare(String group) {
        double share = settings.find(Setting.MAX_SHARE).orElse(1.0);
        return share == 1
                || running.stream()
                                .filter(task -> task.source.group().equals(group))
                                .count()
                        < (int) (share * threads);
    }

    private void work() {
        int count = running.size();
        boolean shared = (limit == Limit.SERVER || limit == Limit.PROCESSORS) && count > capacity;
        double progress = STEP * (shared ? Math.pow((double) capacity / count, 1 + thrashing) : 1);
        taskSeconds += count * STEP;
        cpuSeconds += count * (limit == Limit.PROCESSORS ? progress : 0.001 * STEP);
        for (int i = 0; i < count; i++) {
            Task task = running.get(i);
            if (isFair()) {
                timeUsed.merge(task.source.group(), STEP, Double::sum);
            }
            task.left -= waitsForAConnection(i) ? 0 : progress;
            if (task.left < progress / 2 && task.source.waitsForAChild && task.child == null) {
                task.child = new Task();
                task.child.source = children;
                task.child.left = children.meanSeconds;
                admit(task.child);
            }
            if (task.left < progress / 2 && (task.child == null || task.child.ended)) {
                end(task, task.fails ? Outcome.FAILED : Outcome.SUCCEEDED);
            }
        }
        running.removeIf(task -> task.ended);
    }

    private boolean waitsForAConnection(int place) {
        return limit == Limit.CONNECTIONS && place >= capacity;
    }

    private void end(Task task, Outcome outcome) {
        task.ended = true;
        Source source = task.source;
        source.succeeded += outcome == Outcome.SUCCEEDED ? 1 : 0;
        for (Totals totals : totalsOf(source)) {
            totals.outcomes.merge(outcome, 1L, Long::sum);
            if (outcome != Outcome.REJECTED) {
                totals.finished++;
                totals.runSeconds += now() - task.started;
            }
        }
        if (outcome == Outcome.FAILED) {
            failures.put(
                    source.name,
                    new TaskFailure(source.name, "java.io.IOException", 1, Instant.EPOCH, null, "secret", List.of()));
        }
    }

    private List<Totals> totalsOf(Source source) {
        Totals name = byName.computeIfAbsent(source.name, _ -> new Totals());
        return source.tenant == null
                ? List.of(all, name)
                : List.of(all, name, byTenant.computeIfAbsent(source.tenant, _ -> new Totals()));
    }

    PoolSnapshot snapshot() {
        running.forEach(task -> totalsOf(task.source));
        double oldestWaiting = queues.values().stream()
                .filter(not(Deque::isEmpty))
                .mapToDouble(queue -> now() - queue.getFirst().submitted)
                .max()
                .orElse(0);
        TaskStats tasks = new TaskStats(
                Map.copyOf(all.outcomes),
                timing(all),
                timing(all),
                queued,
                duration(oldestWaiting),
                duration(running.isEmpty() ? 0 : now() - running.get(0).started),
                0,
                0,
                groups(byName, source -> source.name),
                groups(byTenant, source -> source.tenant),
                List.copyOf(failures.values()));
        PoolStats stats = new PoolStats(
                Math.max(threads, running.size()),
                running.size(),
                queued,
                settings.get(Setting.CORE_SIZE),
                settings.get(Setting.MAX_SIZE),
                settings.get(Setting.QUEUE_CAPACITY) - queued,
                null,
                null,
                all.finished,
                tasks);
        return new PoolSnapshot(NAME, PoolSnapshot.Origin.CONFIGURED, settings, settings, List.of(), List.of(), stats);
    }

    private List<TaskGroupStats> groups(Map<String, Totals> groups, Function<Source, String> key) {
        List<TaskGroupStats> stats = new ArrayList<>();
        groups.forEach((name, totals) -> {
            List<Task> own = running.stream()
                    .filter(task -> name.equals(key.apply(task.source)))
                    .toList();
            Duration age = duration(
                    own.stream().mapToDouble(task -> now() - task.started).sum());
            stats.add(new TaskGroupStats(
                    name, own.size(), age, Map.copyOf(totals.outcomes), timing(totals), timing(totals)));
        });
        return stats;
    }

    private static Timing timing(Totals totals) {
        return new Timing(new long[] {totals.finished}, totals.runSeconds, totals.runSeconds);
    }

    private static Duration duration(double seconds) {
        return Duration.ofNanos(Math.round(seconds * 1e9));
    }

    @Override
    public int processors() {
        return limit == Limit.PROCESSORS ? capacity : 8;
    }

    @Override
    public boolean processorsFull() {
        return limit == Limit.PROCESSORS && running.size() >= capacity;
    }

    @Override
    public TimeSplit timeSplit(String pool) {
        double computing = cpuSeconds / taskSeconds;
        return taskSeconds == 0 ? null : new TimeSplit(computing, limit == Limit.PROCESSORS ? 0 : 1 - computing);
    }

    @Override
    public List<WorkerSnapshot> workers(String pool) {
        return running.stream()
                .map(task -> new WorkerSnapshot(
                        threadOf(task), duration(now() - task.started), task.source.name, task.source.tenant))
                .toList();
    }

    private static Thread threadOf(Task task) {
        if (task.thread == null) {
            task.thread = new Thread(() -> {}, "simulated");
        }
        return task.thread;
    }

    @Override
    public List<WorkerStack> stacks(List<WorkerSnapshot> workers) {
        List<Thread> order = running.stream().map(SimulatedPool::threadOf).toList();
        return workers.stream()
                .map(worker -> {
                    StackTraceElement own = new StackTraceElement("com.example.Orders", "run", "Orders.java", 42);
                    if (limit == Limit.PROCESSORS) {
                        return new WorkerStack(worker, Thread.State.RUNNABLE, List.of(own));
                    }
                    return waitsForAConnection(order.indexOf(worker.thread()))
                            ? new WorkerStack(
                                    worker,
                                    Thread.State.TIMED_WAITING,
                                    List.of(frame("com.zaxxer.hikari.pool.HikariPool"), own))
                            : new WorkerStack(
                                    worker, Thread.State.RUNNABLE, List.of(frame("sun.nio.ch.NioSocketImpl"), own));
                })
                .toList();
    }

    private static StackTraceElement frame(String type) {
        return new StackTraceElement(type, "call", null, -1);
    }

    @Override
    public QueuedTasks queuedTasks(String pool) {
        Map<String, Integer> names = new HashMap<>();
        queues.values().forEach(queue -> queue.forEach(task -> names.merge(task.source.name, 1, Integer::sum)));
        Map<String, Integer> tenants = new HashMap<>();
        queues.values().stream()
                .flatMap(Deque::stream)
                .filter(task -> task.source.tenant != null)
                .forEach(task -> tenants.merge(task.source.tenant, 1, Integer::sum));
        return new QueuedTasks(names, tenants);
    }

    @Override
    public List<AwaitedTask> awaitedTasks(String pool) {
        return running.stream()
                .filter(task -> task.child != null && !task.child.ended)
                .map(task -> new AwaitedTask(
                        threadOf(task), NAME, CHILD, running.contains(task.child) ? threadOf(task.child) : null))
                .toList();
    }
}
