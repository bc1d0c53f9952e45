package dev.pools.engine;

import dev.pools.PoolSettings;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.function.Consumer;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.core.task.TaskDecorator;

/**
 * What a pool is given beside its settings.
 *
 * @param threadFactory the bean that {@code thread-factory} names
 * @param rejectionHandler the bean that {@code rejection-handler} names
 * @param decorator applied once to every task, on the submitting thread
 * @param context captures the submitter's context, as an executor that runs things inside it
 * @param setters where the JDK's setters send their change, to be validated, recorded and then applied
 */
public record Collaborators(
        @Nullable ThreadFactory threadFactory,
        @Nullable RejectedExecutionHandler rejectionHandler,
        @Nullable TaskDecorator decorator,
        @Nullable Supplier<Executor> context,
        Consumer<PoolSettings> setters) {}
