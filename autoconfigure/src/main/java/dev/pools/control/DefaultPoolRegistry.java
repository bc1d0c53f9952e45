package dev.pools.control;

import static dev.pools.Setting.PRESTART_CORE_THREADS;

import dev.pools.AwaitedTask;
import dev.pools.ChangeRequest;
import dev.pools.Finding;
import dev.pools.Pool;
import dev.pools.PoolChange;
import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.QueuedTasks;
import dev.pools.SizeAdvice;
import dev.pools.WorkerSnapshot;
import dev.pools.engine.Collaborators;
import dev.pools.engine.Engines;
import dev.pools.settings.ConfiguredPool;
import dev.pools.settings.SettingValues;
import dev.pools.settings.SettingsRules;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the application's pools. Each changes under a lock of its own. They join under this object's lock, which is
 * never held over the application's code: a thread that holds the bean factory's lock may need it to adopt an executor.
 */
public final class DefaultPoolRegistry implements PoolRegistry {

    private final NavigableMap<String, ControlledPool> pools = new ConcurrentSkipListMap<>();
    private final Engines engines;
    private final CollaboratorSource collaborators;
    private final Function<Executor, ManagedPool> foreignPools;
    private final Consumer<PoolEvent> events;
    private final Clock clock;
    private volatile Function<String, List<Finding>> findings = name -> List.of();
    private volatile Function<PoolSnapshot, Optional<SizeAdvice>> sizeAdvice = pool -> Optional.empty();
    private volatile boolean started;
    private boolean stopped;

    /** Creates an empty registry, which observes an adopted executor through {@code foreignPools}. */
    public DefaultPoolRegistry(
            Engines engines,
            CollaboratorSource collaborators,
            Function<Executor, ManagedPool> foreignPools,
            Consumer<PoolEvent> events,
            Clock clock) {
        this.engines = engines;
        this.collaborators = collaborators;
        this.foreignPools = foreignPools;
        this.events = events;
        this.clock = clock;
    }

    /**
     * Takes up a whole configuration, at start-up or on a reload. If a new pool cannot be made, nothing changes. Calls
     * must not overlap.
     */
    public void configure(Map<String, ConfiguredPool> configuration) {
        // The dashes in a name come from whichever source shows them, so a reload may spell it another way.
        Map<String, ControlledPool> unclaimed = new HashMap<>();
        for (ControlledPool pool : pools.values()) {
            if (isOurs(pool)) {
                unclaimed.put(SettingValues.uniform(pool.name()), pool);
            }
        }
        Map<ControlledPool, ConfiguredPool> kept = new LinkedHashMap<>();
        List<ControlledPool> added = new ArrayList<>();
        try {
            configuration.forEach((name, configured) -> {
                ControlledPool running = unclaimed.remove(SettingValues.uniform(name));
                if (running == null) {
                    added.add(create(name, configured));
                } else {
                    kept.put(running, configured);
                }
            });
            if (started) {
                prestart(added);
            }
            join(added, true);
        } catch (RuntimeException | Error failure) {
            for (ControlledPool pool : added) {
                engines.discard(((EnginePool) pool.managed()).engine());
            }
            throw failure;
        }
        kept.forEach(ControlledPool::reconfigure);
        unclaimed.values().forEach(ControlledPool::markRemoved);
    }

    /** Makes a pool that has no thread yet: its thread factory may be a bean that injects it, or this registry. */
    private ControlledPool create(String name, ConfiguredPool configured) {
        Collaborators given = collaborators.forPool(
                name, configured.settings(), change -> find(name).set(change));
        return new ControlledPool(
                name, new EnginePool(engines.create(name, configured.settings(), given)), configured, events, clock);
    }

    /** Adds all of these or none. Our own pools and the adopted ones each have the limit to themselves. */
    private synchronized void join(List<ControlledPool> newcomers, boolean ours) {
        for (ControlledPool pool : newcomers) {
            if (ours && stopped) {
                throw new IllegalStateException("No pool can be added, because the application is shutting down.");
            }
            if (pools.containsKey(pool.name())) {
                throw new IllegalArgumentException(
                        "There is already a pool '" + pool.name() + "'. Choose another name.");
            }
        }
        int count = newcomers.size();
        for (ControlledPool pool : pools.values()) {
            count += isOurs(pool) == ours ? 1 : 0;
        }
        if (count > SettingsRules.MAX_POOLS) {
            throw new IllegalArgumentException("That would make " + count + " pools, but the limit is "
                    + SettingsRules.MAX_POOLS + ". Removed pools count until a restart.");
        }
        for (ControlledPool pool : newcomers) {
            pools.put(pool.name(), pool);
            events.accept(new PoolEvent.Added(pool.name()));
        }
    }

    /** Connects the evaluator, which reads this registry and so is made after it. */
    public void diagnoseWith(
            Function<String, List<Finding>> findings, Function<PoolSnapshot, Optional<SizeAdvice>> sizeAdvice) {
        this.findings = findings;
        this.sizeAdvice = sizeAdvice;
    }

    /** Prestarts the threads of the pools that ask for it, now that every bean can be made. */
    public void start() {
        started = true;
        prestart(pools.values());
    }

    /** Refuses new pools from now on: the drain would miss them, and their threads would keep the JVM up. */
    public synchronized void stop() {
        stopped = true;
    }

    private static void prestart(Iterable<ControlledPool> pools) {
        for (ControlledPool pool : pools) {
            if (pool.managed() instanceof EnginePool own
                    && own.engine().settings().get(PRESTART_CORE_THREADS)) {
                ((ThreadPoolExecutor) own.engine().pool()).prestartAllCoreThreads();
            }
        }
    }

    @Override
    public void adopt(String name, Executor executor) {
        observe(name, foreignPools.apply(executor));
    }

    /** Adopts a pool that takes more than its executor to manage, such as a web server's. */
    public void observe(String name, ManagedPool pool) {
        SettingsRules.checkName(name);
        ControlledPool adopted =
                new ControlledPool(name, pool, new ConfiguredPool(pool.settings(), true), events, clock);
        // One that cannot be read is refused now, while there is a caller to tell.
        adopted.snapshot();
        join(List.of(adopted), false);
    }

    /** Applies and records an adaptive pool's decision. */
    void adapt(String name, int threads, String reason) {
        find(name).adapt(threads, reason);
    }

    /** Undoes the overrides whose time is up. */
    void expire(String name) {
        find(name).expire();
    }

    @Override
    public SortedSet<String> names() {
        return Collections.unmodifiableSortedSet(new TreeSet<>(pools.keySet()));
    }

    @Override
    public Pool pool(String name) {
        if (find(name).managed() instanceof EnginePool own) {
            return own.engine().pool();
        }
        throw new IllegalArgumentException(
                "Pool '" + name + "' is adopted, not configured under pools.*. Use the executor itself.");
    }

    @Override
    public PoolSnapshot snapshot(String name) {
        return find(name).snapshot();
    }

    @Override
    public List<PoolSnapshot> snapshots() {
        return pools.values().stream()
                .flatMap(pool -> pool.snapshotIfReadable().stream())
                .toList();
    }

    @Override
    public List<Finding> findings(String name) {
        return findings.apply(find(name).name());
    }

    @Override
    public Optional<SizeAdvice> sizeAdvice(String name) {
        return sizeAdvice.apply(snapshot(name));
    }

    @Override
    public List<WorkerSnapshot> workers(String name) {
        return find(name).managed().workers();
    }

    @Override
    public QueuedTasks queuedTasks(String name) {
        return find(name).managed().queuedTasks();
    }

    @Override
    public List<AwaitedTask> awaitedTasks(String name) {
        return find(name).managed() instanceof EnginePool own ? engines.awaitedBy(own.engine()) : List.of();
    }

    @Override
    public PoolChange change(String name, ChangeRequest request) {
        return find(name).change(request);
    }

    @Override
    public PoolChange reset(String name, PoolChange.Source source, @Nullable String principal) {
        return find(name).reset(source, principal);
    }

    @Override
    public List<PoolChange> history(String name) {
        return find(name).history();
    }

    private ControlledPool find(String name) {
        ControlledPool pool = pools.get(name);
        if (pool == null) {
            throw new NoSuchElementException(
                    "There is no pool '" + SettingValues.printable(name) + "'. The pools are " + names() + ".");
        }
        return pool;
    }

    private static boolean isOurs(ControlledPool pool) {
        return pool.managed() instanceof EnginePool;
    }
}
