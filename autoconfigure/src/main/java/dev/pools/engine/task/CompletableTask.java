package dev.pools.engine.task;

import static java.util.Objects.requireNonNull;

import dev.pools.engine.waiting.Spin;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CompletionException;
import java.util.concurrent.ExecutionException;

/** The task behind {@code submitCompletable} and {@code @Async}: each of it and its stage finishes the other. */
public final class CompletableTask<T> extends PoolFuture<T> {

    private final Stage stage = new Stage();

    public CompletableTask(Callable<T> callable, Object source, Spin spin) {
        super(callable, source, spin);
    }

    public CompletableFuture<T> stage() {
        return stage;
    }

    @Override
    public boolean hasCallbacks() {
        return true;
    }

    @Override
    public boolean hasDependents() {
        return stage.getNumberOfDependents() > 0 || super.hasDependents();
    }

    @Override
    protected void done() {
        super.done();
        try {
            stage.succeed(get());
        } catch (CancellationException _) {
            stage.cancelWithTask();
        } catch (ExecutionException e) {
            // Wrapped as supplyAsync wraps it, which is what callers of Spring's executors see.
            Throwable cause = e.getCause();
            stage.fail(cause instanceof CompletionException ? cause : new CompletionException(cause));
        } catch (InterruptedException e) {
            throw new AssertionError("A future that has ended does not wait", e);
        }
    }

    /**
     * Whoever finishes the stage from outside, as {@code orTimeout} does, has no more use for the task. That is cancelled
     * first, so that it cannot start while the stage's callbacks run.
     */
    private final class Stage extends CompletableFuture<T> {

        private volatile boolean withdrawn;

        @Override
        public boolean complete(T value) {
            withdraw(false);
            return super.complete(value);
        }

        @Override
        public boolean completeExceptionally(Throwable failure) {
            requireNonNull(failure);
            withdraw(false);
            return super.completeExceptionally(failure);
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            withdraw(mayInterruptIfRunning);
            return super.cancel(mayInterruptIfRunning);
        }

        private void withdraw(boolean interrupt) {
            withdrawn = true;
            CompletableTask.this.cancel(interrupt);
        }

        void succeed(T value) {
            super.complete(value);
        }

        void fail(Throwable failure) {
            super.completeExceptionally(failure);
        }

        void cancelWithTask() {
            if (!withdrawn) {
                super.cancel(false);
            }
        }
    }
}
