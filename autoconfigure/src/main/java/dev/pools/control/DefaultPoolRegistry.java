package dev.pools.control;

import static dev.pools.Setting.PRESTART_CORE_THREADS;

import dev.pools.AwaitedTask;
import dev.pools.ChangeRequest;
import dev.pools.Finding;
import dev.pools.Pool;
import dev.pools.PoolChange;
import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolSnapshot.Origin;
import dev.pools.QueuedTasks;
import dev.pools.SizeAdvice;
import dev.pools.WorkerSnapshot;
import dev.pools.engine.Collaborators;
import dev.pools.engine.Engines;
import dev.pools.settings.ConfiguredPool;
import dev.pools.settings.PoolsConfiguration;
import dev.pools.settings.SettingValues;
import dev.pools.settings.SettingsRules;
import java.time.Clock;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Collections;
import java.util.HashMap;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.NavigableMap;
import java.util.NoSuchElementException;
import java.util.Optional;
import java.util.Set;
import java.util.SortedSet;
import java.util.TreeSet;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListMap;
import java.util.concurrent.Executor;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.Consumer;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/**
 * Holds the application's pools. Each changes under a lock of its own. They join under this object's lock, which is
 * never held over the application's code: a thread that holds the bean factory's lock may need it to adopt an executor.
 */
public final class DefaultPoolRegistry implements PoolRegistry {

    private final NavigableMap<String, ControlledPool> pools = new ConcurrentSkipListMap<>();
    /** The settings that the code gave each pool that it created. */
    private final Map<ControlledPool, PoolSettings> created = new ConcurrentHashMap<>();

    private final Set<String> inherited = ConcurrentHashMap.newKeySet();
    private final AtomicBoolean read = new AtomicBoolean();
    private final Engines engines;
    private final CollaboratorSource collaborators;
    private final Function<Executor, ManagedPool> foreignPools;
    private final Consumer<PoolEvent> events;
    private final Clock clock;
    private volatile Function<String, List<Finding>> findings = _ -> List.of();
    private volatile Function<PoolSnapshot, Optional<SizeAdvice>> sizeAdvice = _ -> Optional.empty();
    private volatile PoolsConfiguration configuration = PoolsConfiguration.EMPTY;
    private volatile @Nullable Parent parent;
    private volatile boolean started;
    private boolean stopped;

    private record Parent(DefaultPoolRegistry registry, Runnable reload) {}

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
     * Has a child context use its parent's pool wherever both configure a pool alike, as they do when the child merely
     * inherits the keys. Call it before the first configuration.
     *
     * @param reloadParent lets the parent be the first to see a pool that a reload adds to both
     */
    public void inheritFrom(DefaultPoolRegistry parent, Runnable reloadParent) {
        this.parent = new Parent(parent, reloadParent);
    }

    /** Returns whether a pool is a parent context's, which alone configures, sizes and drains it. */
    public boolean isInherited(String name) {
        return inherited.contains(name);
    }

    /**
     * Takes up a whole configuration, at start-up or on a reload. If a new pool cannot be made, nothing changes. Calls
     * must not overlap.
     */
    public void configure(PoolsConfiguration next) {
        // The dashes in a name come from whichever source shows them, so a reload may spell it another way.
        Map<String, ControlledPool> unclaimed = new HashMap<>();
        Map<ControlledPool, ConfiguredPool> kept = new LinkedHashMap<>();
        for (ControlledPool pool : pools.values()) {
            PoolSettings own = created.get(pool);
            if (own != null) {
                kept.put(pool, next.complete(pool.name(), own));
            } else if (isOurs(pool)) {
                unclaimed.put(SettingValues.uniform(pool.name()), pool);
            }
        }
        Map<String, ConfiguredPool> fresh = new LinkedHashMap<>();
        next.pools().forEach((name, configured) -> {
            ControlledPool running = unclaimed.remove(SettingValues.uniform(name));
            if (running == null) {
                fresh.put(name, configured);
            } else if (!isInherited(running.name())) {
                kept.put(running, configured);
            }
        });
        List<ControlledPool> parents = parentsPools(fresh);
        parents.forEach(pool -> fresh.remove(pool.name()));
        add(fresh, Origin.CONFIGURED, _ -> {});
        for (ControlledPool pool : parents) {
            inherited.add(pool.name());
            pools.put(pool.name(), pool);
            events.accept(new PoolEvent.Added(pool.name()));
        }
        configuration = next;
        kept.forEach(ControlledPool::reconfigure);
        unclaimed.values().stream().filter(pool -> !isInherited(pool.name())).forEach(ControlledPool::markRemoved);
    }

    private List<ControlledPool> parentsPools(Map<String, ConfiguredPool> wanted) {
        Parent above = parent;
        if (above == null || wanted.isEmpty()) {
            return List.of();
        }
        if (started) {
            above.reload().run();
        }
        return above.registry().pools.values().stream()
                .filter(pool -> {
                    ConfiguredPool configured = wanted.get(pool.name());
                    return configured != null && !pools.containsKey(pool.name()) && pool.isConfiguredAs(configured);
                })
                .toList();
    }

    @Override
    public Pool create(String name, PoolSettings settings) {
        add(Map.of(name, configuration.complete(name, settings)), Origin.CREATED, pool -> created.put(pool, settings));
        return pool(name);
    }

    /** Makes all of these pools or none. Each is shown to {@code onMade} before any other thread can see it. */
    private void add(Map<String, ConfiguredPool> wanted, Origin origin, Consumer<ControlledPool> onMade) {
        List<ControlledPool> added = new ArrayList<>();
        try {
            wanted.forEach((name, configured) -> added.add(make(name, origin, configured)));
            added.forEach(onMade);
            if (started) {
                prestart(added);
            }
            join(added, true);
        } catch (RuntimeException | Error failure) {
            for (ControlledPool pool : added) {
                created.remove(pool);
                engines.discard(((EnginePool) pool.managed()).engine());
            }
            throw failure;
        }
    }

    /** Makes a pool that has no thread yet: its thread factory may be a bean that injects it, or this registry. */
    private ControlledPool make(String name, Origin origin, ConfiguredPool configured) {
        Collaborators given = collaborators.forPool(
                name, configured.settings(), change -> find(name).set(change));
        EnginePool pool = new EnginePool(engines.create(name, configured.settings(), given));
        return new ControlledPool(name, origin, pool, configured, events, clock);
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
        ControlledPool adopted = new ControlledPool(
                name, Origin.ADOPTED, pool, new ConfiguredPool(pool.settings(), true), events, clock);
        // One that cannot be read is refused now, while there is a caller to tell.
        adopted.snapshot();
        join(List.of(adopted), false);
    }

    /** Returns the adopted pools by name. */
    public Map<String, ManagedPool> adopted() {
        Map<String, ManagedPool> adopted = new HashMap<>();
        pools.values().stream().filter(pool -> !isOurs(pool)).forEach(pool -> adopted.put(pool.name(), pool.managed()));
        return adopted;
    }

    /** Applies an adaptive pool's decision, and records it if it has a reason. */
    void adapt(String name, int threads, @Nullable String reason) {
        if (!isInherited(name)) {
            find(name).adapt(threads, reason);
        }
    }

    /** Returns a live view of the pools, sorted by name. */
    Collection<ControlledPool> all() {
        return pools.values();
    }

    /** Returns whether anybody but the background thread has taken a snapshot since the last call. */
    boolean wasRead() {
        return read.getAndSet(false);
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
        read.set(true);
        return find(name).snapshot();
    }

    @Override
    public List<PoolSnapshot> snapshots() {
        read.set(true);
        return snapshotsForTick();
    }

    List<PoolSnapshot> snapshotsForTick() {
        List<PoolSnapshot> snapshots = new ArrayList<>();
        for (ControlledPool pool : pools.values()) {
            PoolSnapshot snapshot = pool.snapshotIfReadable();
            if (snapshot != null) {
                snapshots.add(snapshot);
            }
        }
        return List.copyOf(snapshots);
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

    /** Returns the stack frame of the application's code that shut a pool down; null if none has. */
    public @Nullable String shutDownBy(String name) {
        return find(name).managed() instanceof EnginePool own ? own.engine().shutDownBy() : null;
    }

    @Override
    public List<AwaitedTask> awaitedTasks(String name) {
        Parent above = parent;
        if (above != null && isInherited(name)) {
            return above.registry().awaitedTasks(name);
        }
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

    ControlledPool find(String name) {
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
