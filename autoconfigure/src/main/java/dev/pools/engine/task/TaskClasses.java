package dev.pools.engine.task;

import dev.pools.Prioritized;
import dev.pools.engine.stats.NameCounters;
import dev.pools.engine.stats.PoolCounters;
import java.lang.invoke.SerializedLambda;
import java.lang.reflect.Field;
import java.util.Arrays;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.concurrent.Future;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * What one pool knows of each class of task, worked out when it meets the first. That takes the place of a stack walk for
 * the name, and of several {@code instanceof} tests.
 */
final class TaskClasses extends ClassValue<TaskClasses.Info> {

    enum Kind {
        PLAIN,
        /** One of the pool's own futures. */
        OWN_FUTURE,
        /** What a {@link CompletableFuture} submits. */
        ASYNC_STAGE,
        /** What an {@link ExecutorCompletionService} submits. */
        ENVELOPE,
        FOREIGN_FUTURE
    }

    /** One class of task. Its name is worked out only if a task needs it, so that wrappers use up none of the pool's. */
    static final class Info {
        final Class<?> type;
        final Kind kind;
        final boolean prioritized;

        /** Where it holds another task, if it is a wrapper. */
        final @Nullable Field inner;

        final @Nullable Function<Object, @Nullable String> namer;

        volatile @Nullable NameCounters name;

        Info(Class<?> type, Kind kind, boolean prioritized, @Nullable Function<Object, @Nullable String> namer) {
            this.type = type;
            this.kind = kind;
            this.prioritized = prioritized;
            this.namer = namer;
            this.inner = kind == Kind.PLAIN && namer == null ? Wrappers.taskField(type) : null;
        }
    }

    private static final int FEW = 6;

    private volatile Info[] firstFew = {};
    private final PoolCounters counters;
    private final Framework framework;
    private final Supplier<@Nullable String> callingTask;

    TaskClasses(PoolCounters counters, Framework framework, Supplier<@Nullable String> callingTask) {
        this.counters = counters;
        this.framework = framework;
        this.callingTask = callingTask;
    }

    /** A pool's first few classes are most often all that it has, and a short search is quicker than {@link #get}. */
    Info of(Object task) {
        Class<?> type = task.getClass();
        Info[] known = firstFew;
        for (Info info : known) {
            if (info.type == type) {
                return info;
            }
        }
        Info info = get(type);
        if (known.length < FEW) {
            Info[] longer = Arrays.copyOf(known, known.length + 1);
            longer[known.length] = info;
            firstFew = longer;
        }
        return info;
    }

    @Override
    protected Info computeValue(Class<?> type) {
        return new Info(
                type,
                kindOf(type),
                Prioritized.class.isAssignableFrom(type),
                type == SerializedLambda.class ? TaskClasses::nameOfSerialized : framework.namerFor(type));
    }

    private static Kind kindOf(Class<?> type) {
        if (PoolFuture.class.isAssignableFrom(type)) {
            return Kind.OWN_FUTURE;
        }
        if (CompletableFuture.AsynchronousCompletionTask.class.isAssignableFrom(type)) {
            return Kind.ASYNC_STAGE;
        }
        if (!Future.class.isAssignableFrom(type)) {
            return Kind.PLAIN;
        }
        return type.getName().startsWith(ExecutorCompletionService.class.getName())
                ? Kind.ENVELOPE
                : Kind.FOREIGN_FUTURE;
    }

    /** A serializable lambda in an async stage is read in this form. */
    private static String nameOfSerialized(Object function) {
        SerializedLambda lambda = (SerializedLambda) function;
        return TaskNames.of(lambda.getImplClass().replace('/', '.'), lambda.getImplMethodName());
    }

    NameCounters nameOf(Object task, Info info) {
        String given = info.namer == null ? null : info.namer.apply(task);
        if (given != null) {
            return counters.named(given);
        }
        NameCounters name = info.name;
        if (name == null) {
            name = counters.named(TaskNames.of(task.getClass(), callingTask));
            info.name = name;
        }
        return name;
    }
}
