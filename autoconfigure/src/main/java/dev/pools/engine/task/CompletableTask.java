package dev.pools.engine.task;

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
            stage.complete(get());
        } catch (CancellationException e) {
            stage.cancel(false);
        } catch (ExecutionException e) {
            // Wrapped as supplyAsync wraps it, which is what callers of Spring's executors see.
            Throwable cause = e.getCause();
            stage.completeExceptionally(cause instanceof CompletionException ? cause : new CompletionException(cause));
        } catch (InterruptedException e) {
            // Another thread is halfway through ending the future, and will complete the stage.
            Thread.currentThread().interrupt();
        }
    }

    /** Whoever finishes the stage first, as {@code orTimeout} does, has no more use for the task. */
    private final class Stage extends CompletableFuture<T> {

        @Override
        public boolean complete(T value) {
            return withdrawing(super.complete(value), false);
        }

        @Override
        public boolean completeExceptionally(Throwable failure) {
            return withdrawing(super.completeExceptionally(failure), false);
        }

        @Override
        public boolean cancel(boolean mayInterruptIfRunning) {
            return withdrawing(super.cancel(mayInterruptIfRunning), mayInterruptIfRunning);
        }

        private boolean withdrawing(boolean finished, boolean interrupt) {
            if (!CompletableTask.this.isDone()) {
                CompletableTask.this.cancel(interrupt);
            }
            return finished;
        }
    }
}
