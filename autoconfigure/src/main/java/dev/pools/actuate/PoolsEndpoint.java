package dev.pools.actuate;

import dev.pools.PoolChange;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.TaskStats;
import dev.pools.control.ReloadStatus;
import dev.pools.control.UnmanagedExecutors;
import dev.pools.diagnosis.Findings;
import dev.pools.history.History;
import dev.pools.history.Incident;
import dev.pools.history.Series;
import java.time.Instant;
import java.util.List;
import java.util.Map;
import java.util.function.Function;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.Access;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.annotation.Endpoint;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;

/**
 * The {@code pools} endpoint. HTTP and JMX address a pool in different ways, so each has an extension that leads to the
 * methods here. They throw only {@code java.*} exceptions, which a JMX client can load.
 */
@Endpoint(id = "pools", defaultAccess = Access.READ_ONLY)
public class PoolsEndpoint {

    static final EndpointId ID = EndpointId.of("pools");

    private final PoolRegistry registry;
    private final Findings findings;
    private final History history;
    private final ReloadStatus reloads;
    private final UnmanagedExecutors unmanaged;
    private final boolean writable;

    public PoolsEndpoint(
            PoolRegistry registry,
            Findings findings,
            History history,
            ReloadStatus reloads,
            UnmanagedExecutors unmanaged,
            EndpointAccessResolver access) {
        this.registry = registry;
        this.findings = findings;
        this.history = history;
        this.reloads = reloads;
        this.unmanaged = unmanaged;
        this.writable = access.accessFor(ID, Access.READ_ONLY) == Access.UNRESTRICTED;
    }

    /** Returns every pool. */
    @ReadOperation
    public Map<String, Object> pools() {
        return list(this::describe);
    }

    Map<String, Object> overview() {
        return list(pool -> PoolJson.brief(pool, findings.of(pool.name())).putAll(lastIncident(pool)));
    }

    private Map<String, Object> list(Function<PoolSnapshot, Json> view) {
        Json json =
                new Json().put("writable", writable).put("time", Instant.now()).put("startedAt", history.startedAt());
        ReloadStatus.Failure failure = reloads.failure();
        if (failure != null) {
            json.put("reloadFailure", new Json().put("time", failure.time()).put("message", failure.message()));
        }
        Json pools = new Json();
        registry.snapshots().forEach(pool -> pools.put(pool.name(), view.apply(pool)));
        return json.put("pools", pools).body();
    }

    Map<String, Object> unmanaged() {
        List<Json> beans = unmanaged.beans().stream()
                .map(bean -> new Json()
                        .put("name", bean.name())
                        .put("type", bean.type())
                        .put("advice", bean.advice()))
                .toList();
        List<Json> threads = unmanaged.threads().stream()
                .map(group -> new Json()
                        .put("prefix", group.prefix())
                        .put("count", group.count())
                        .put("running", group.running())
                        .put("advice", group.advice()))
                .toList();
        return new Json().put("beans", beans).put("threads", threads).body();
    }

    Map<String, Object> pool(String name) {
        return describe(registry.snapshot(name)).body();
    }

    Map<String, Object> threads(String name) {
        return new Json()
                .put("name", name)
                .putAll(WorkersJson.of(registry.workers(name)))
                .body();
    }

    Map<String, Object> tasks(String name, boolean showMessages) {
        TaskStats tasks = registry.snapshot(name).stats().tasks();
        Json json = new Json().put("name", name);
        if (tasks != null) {
            json.putAll(TasksJson.of(tasks, registry.queuedTasks(name), history.of(name), showMessages));
        }
        return json.body();
    }

    Map<String, Object> timeline(String name) {
        return new Json()
                .put("name", name)
                .put("time", Instant.now())
                .put("startedAt", history.startedAt())
                .putAll(new TimelineJson(registry.snapshot(name).stats()).of(history.of(name)))
                .body();
    }

    Map<String, Object> history(String name) {
        return new Json()
                .put("name", name)
                .put(
                        "history",
                        registry.history(name).stream()
                                .map(ChangeJson::historyEntry)
                                .toList())
                .body();
    }

    Map<String, Object> change(
            String name, Map<String, ? extends @Nullable Object> fields, @Nullable String principal) {
        PoolChange change = registry.change(name, ChangeForm.read(fields, principal));
        PoolSnapshot pool = registry.snapshot(name);
        return ChangeJson.override(change, pool).putAll(describe(pool)).body();
    }

    Map<String, Object> reset(String name, @Nullable String principal) {
        PoolChange change = registry.reset(name, PoolChange.Source.ENDPOINT, principal);
        return ChangeJson.effect(change)
                .putAll(describe(registry.snapshot(name)))
                .body();
    }

    private Json describe(PoolSnapshot pool) {
        return PoolJson.of(pool, findings.of(pool.name()), findings.sizeAdvice(pool))
                .putAll(lastIncident(pool));
    }

    private Json lastIncident(PoolSnapshot pool) {
        Series series = history.of(pool.name());
        List<Incident> incidents = series == null ? List.of() : series.incidents();
        return new Json().put("lastIncident", incidents.isEmpty() ? null : TimelineJson.brief(incidents.getFirst()));
    }
}
