package dev.pools.engine.task;

import static java.util.Objects.requireNonNullElse;

import dev.pools.Pool;
import java.lang.invoke.SerializedLambda;
import java.util.List;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.FutureTask;
import java.util.function.BiConsumer;
import java.util.function.BiFunction;
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * One {@code …Async} stage of a {@link CompletableFuture}, as {@link AsyncStageReader} found it inside the JDK's task.
 *
 * @param type the JDK's class of the task
 * @param dependent the future that the stage completes, which its caller holds
 * @param sources the futures whose results it takes; none for {@code supplyAsync} and {@code runAsync}
 * @param function the application's code
 */
record AsyncStage(Class<?> type, CompletableFuture<?> dependent, List<CompletableFuture<?>> sources, Object function)
        implements TaskFuture {

    private static final Log log = LogFactory.getLog(Pool.class);

    /** Some subclasses, such as that of a minimal stage, refuse to be completed from outside. */
    private static final ClassValue<Boolean> COMPLETABLE = new ClassValue<>() {
        @Override
        protected Boolean computeValue(Class<?> type) {
            try {
                return type.getMethod("completeExceptionally", Throwable.class).getDeclaringClass()
                        == CompletableFuture.class;
            } catch (NoSuchMethodException _) {
                return false;
            }
        }
    };

    @Override
    public boolean hasEnded() {
        return canFinish() && dependent.isDone();
    }

    /** A stage such as {@code whenComplete} passes on the failure of its source, which is not its own. */
    @Override
    @SuppressWarnings("ReferenceEquality")
    public @Nullable Throwable failure() {
        Throwable failure = failureOf(dependent);
        for (int index = 0; failure != null && index < sources.size(); index++) {
            if (failureOf(sources.get(index)) == failure) {
                return null;
            }
        }
        return wasCancelled() ? null : failure;
    }

    private static @Nullable Throwable failureOf(CompletableFuture<?> stage) {
        try {
            CompletableFuture<?> future = stage.toCompletableFuture();
            if (future.isCompletedExceptionally()) {
                future.getNow(null);
            }
            return null;
        } catch (CompletionException e) {
            return requireNonNullElse(e.getCause(), e);
        } catch (CancellationException e) {
            return e.getCause() instanceof CancellationException original ? original : e;
        } catch (RuntimeException _) {
            // A subclass need not say.
            return null;
        }
    }

    @Override
    public boolean wasCancelled() {
        return canFinish() && dependent.isCancelled();
    }

    @Override
    public boolean canFinish() {
        return dependent.getClass() == CompletableFuture.class || COMPLETABLE.get(dependent.getClass());
    }

    @Override
    public void finish(@Nullable Throwable cause) {
        if (canFinish() && cause == null) {
            dependent.cancel(false);
        } else if (canFinish()) {
            // Wrapped as the JDK wraps a failure of the function.
            dependent.completeExceptionally(new CompletionException(cause));
        }
    }

    @Override
    public boolean hasCallbacks() {
        return true;
    }

    /** A future runs its latest callback first, so an action added just before it is finished precedes all others. */
    @Override
    @SuppressWarnings("FutureReturnValueIgnored")
    public void onWithdrawal(Runnable action) {
        dependent.handle((_, _) -> {
            action.run();
            return null;
        });
    }

    @Override
    public boolean forceFailure(Throwable cause) {
        return !canFinish();
    }

    @Override
    public boolean canFail() {
        return canFinish();
    }

    /** One of them is the pool's own. */
    @Override
    public boolean hasDependents() {
        return canFinish() && dependent.getNumberOfDependents() > 1;
    }

    /** The JDK's task does nothing once its future has failed, so the caller gets one that calls the function. */
    @Override
    public Runnable keepRunnable(Runnable task) {
        if (hasEnded() || !canFinish() || function instanceof SerializedLambda) {
            return task;
        }
        return new FutureTask<Void>(
                () -> {
                    try {
                        var _ = callFunction();
                    } catch (RuntimeException | Error thrown) {
                        log.error("A task that shutdownNow returned failed when it was run", thrown);
                    }
                },
                null);
    }

    /** The JDK's classes are named for their stages: {@code UniApply} is {@code thenApply}, and so on. */
    @SuppressWarnings("unchecked")
    private @Nullable Object callFunction() {
        List<CompletableFuture<?>> done = sources.stream()
                .<CompletableFuture<?>>map(CompletableFuture::toCompletableFuture)
                .filter(CompletableFuture::isDone)
                .toList();
        Throwable failure = done.isEmpty() ? null : failureOf(done.getFirst());
        Object first =
                done.isEmpty() || failure != null ? null : done.getFirst().join();
        String stage = type.getSimpleName();
        Object second = stage.startsWith("Bi") ? done.getLast().join() : failure;
        switch (stage) {
            case "UniHandle", "BiApply" -> {
                return ((BiFunction<@Nullable Object, @Nullable Object, ?>) function).apply(first, second);
            }
            case "UniWhenComplete", "BiAccept" ->
                ((BiConsumer<@Nullable Object, @Nullable Object>) function).accept(first, second);
            case "UniExceptionally", "UniComposeExceptionally" -> {
                return failure == null ? null : ((Function<Object, ?>) function).apply(failure);
            }
            case "AsyncSupply" -> {
                return ((Supplier<?>) function).get();
            }
            default -> {
                // The other stages only pass a failure on.
                if (failure == null && stage.endsWith("Run")) {
                    ((Runnable) function).run();
                } else if (failure == null && stage.endsWith("Accept")) {
                    ((Consumer<@Nullable Object>) function).accept(first);
                } else if (failure == null) {
                    return ((Function<@Nullable Object, ?>) function).apply(first);
                }
            }
        }
        return null;
    }
}
