package dev.pools.engine.task;

import static java.util.Objects.requireNonNull;
import static java.util.Objects.requireNonNullElse;

import dev.pools.Prioritized;
import dev.pools.engine.stats.NameCounters;
import dev.pools.engine.stats.PoolCounters;
import java.lang.ref.WeakReference;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ScheduledFuture;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;

/** Turns what the application submits into a job: named, tied to its future, decorated once, and shown to agents. */
public final class JobFactory {

    /** What an application's pools share for making jobs. */
    public static final class Shared {
        final Framework framework;
        final Supplier<@Nullable String> callingTask;
        final Function<String, @Nullable String> callingTenant;
        final AgentHook agents = new AgentHook();
        final AsyncStageReader stages = new AsyncStageReader();

        /** A completion service asks the pool for a future and, next on that thread, submits an envelope around it. */
        @SuppressWarnings("ThreadLocalUsage")
        final ThreadLocal<@Nullable WeakReference<PoolFuture<?>>> awaitingEnvelope = new ThreadLocal<>();

        /**
         * @param callingTask gives the name of the task that the calling thread is running, if it is a worker
         * @param callingTenant gives that task's tenant, if its pool has this {@code tenant-key}
         */
        public Shared(
                Framework framework,
                Supplier<@Nullable String> callingTask,
                Function<String, @Nullable String> callingTenant) {
            this.callingTenant = callingTenant;
            this.framework = framework;
            this.callingTask = callingTask;
        }
    }

    private static final int DEEPEST_WRAPPER = 4;

    private final Shared shared;
    private final TaskClasses classes;
    private final @Nullable TaskDecorator decorator;
    private final @Nullable Supplier<Executor> context;

    /** The context supplier captures the calling thread's context, as an executor that runs things inside it. */
    public JobFactory(
            Shared shared,
            PoolCounters counters,
            @Nullable TaskDecorator decorator,
            @Nullable Supplier<Executor> context) {
        this.shared = shared;
        this.classes = new TaskClasses(counters, shared.framework, shared.callingTask);
        this.decorator = decorator;
        this.context = context;
    }

    /** Notes a future that a completion service has asked for. */
    public <T> PoolFuture<T> expectEnvelope(PoolFuture<T> future) {
        shared.awaitingEnvelope.set(new WeakReference<>(future));
        return future;
    }

    /**
     * Makes the job for a task, on the submitting thread.
     *
     * @param ranked whether the pool goes by the rank that a task gives itself
     * @param tenantKey the MDC entry that names the tenant of a task that has none
     */
    public Job create(Runnable task, TaskOptions given, boolean ranked, @Nullable String tenantKey) {
        TaskOptions options = withSubmittersContext(given, tenantKey);
        TaskClasses.Info info = classes.of(task);
        Job job = info.kind == TaskClasses.Kind.PLAIN && !info.prioritized && info.inner == null
                ? newJob(task, task, info, options, null)
                : unwrap(task, info, options, ranked);
        shared.agents.show(job);
        return job;
    }

    private TaskOptions withSubmittersContext(TaskOptions given, @Nullable String tenantKey) {
        TaskOptions options = context == null ? given : given.withContext(context.get());
        if (tenantKey == null || options.tenant() != null) {
            return options;
        }
        String logged = shared.framework.mdc(tenantKey);
        // A worker has no MDC entry unless the context is propagated, and a task's later stages must stay in its share.
        String tenant = logged == null || logged.isEmpty()
                ? shared.callingTenant.apply(tenantKey)
                : TaskNames.printable(logged);
        return tenant == null ? options : options.withTenant(tenant);
    }

    /** Peels off what lies around the application's own code: a future of the pool's, a rank, a wrapper, an async stage. */
    @SuppressWarnings("ReferenceEquality")
    private Job unwrap(Runnable submitted, TaskClasses.Info outermost, TaskOptions given, boolean ranked) {
        PoolFuture<?> own = ownFuture(submitted, outermost.kind);
        Object work = own == null ? submitted : requireNonNullElse(own.source(), submitted);
        TaskClasses.Info info = work == submitted ? outermost : classes.of(work);

        TaskOptions options = given;
        for (int depth = 0; depth < DEEPEST_WRAPPER && (info.prioritized || info.inner != null); depth++) {
            if (info.prioritized && ranked && options.rank() == null) {
                options = options.withRank(((Prioritized) work).priority());
            }
            work = info.inner != null ? Wrappers.inside(work, info.inner) : ((Prioritized) work).rankedTask();
            info = classes.of(work);
        }

        TaskFuture future = null;
        if (info.kind == TaskClasses.Kind.ASYNC_STAGE) {
            AsyncStage stage = shared.stages.read(work);
            future = stage == null ? new UnreachableFuture() : stage;
            work = stage == null ? work : stage.function();
            info = classes.of(work);
        } else if (info.kind == TaskClasses.Kind.OWN_FUTURE) {
            // One that has ended, or has a schedule elsewhere, is run like a plain task.
            future = work == own || ((PoolFuture<?>) work).isDone() || work instanceof ScheduledTask
                    ? null
                    : (PoolFuture<?>) work;
        } else if (info.kind != TaskClasses.Kind.PLAIN
                && !(work instanceof ScheduledFuture && own instanceof ScheduledTask)) {
            future = new ForeignFuture((Future<?>) work);
        }
        if (own == null) {
            return newJob(submitted, work, info, options, future);
        }
        own.setInner(future);
        return newJob(own, work, info, options, own);
    }

    private @Nullable PoolFuture<?> ownFuture(Runnable task, TaskClasses.Kind kind) {
        if (kind == TaskClasses.Kind.OWN_FUTURE) {
            PoolFuture<?> future = (PoolFuture<?>) task;
            return future.isDone() || (future instanceof ScheduledTask && future.wasSubmitted()) ? null : future;
        }
        if (kind != TaskClasses.Kind.ENVELOPE) {
            return null;
        }
        WeakReference<PoolFuture<?>> expected = shared.awaitingEnvelope.get();
        shared.awaitingEnvelope.remove();
        PoolFuture<?> future = expected == null ? null : expected.get();
        if (future != null) {
            future.setEnvelope((Future<?>) task);
        }
        return future;
    }

    private Job newJob(
            Runnable task, Object work, TaskClasses.Info info, TaskOptions options, @Nullable TaskFuture future) {
        NameCounters name = options.name() != null ? options.name() : classes.nameOf(work, info);
        Runnable body = decorator == null ? task : requireNonNull(decorator.decorate(task), "it returned null");
        return new Job(task, body, name, options, future);
    }
}
