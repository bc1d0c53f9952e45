package dev.pools.engine.task;

import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import org.jspecify.annotations.Nullable;

/**
 * A future of the application's, or of a library's, that was itself submitted as a task. It can only be cancelled. Unless
 * it is a plain {@link FutureTask} it may stand for another future, which cancelling it would leave pending.
 */
record ForeignFuture(Future<?> future) implements TaskFuture {

    @Override
    public boolean hasEnded() {
        try {
            return future.isDone();
        } catch (RuntimeException _) {
            return false;
        }
    }

    @Override
    public @Nullable Throwable failure() {
        try {
            if (future.isDone() && !future.isCancelled()) {
                future.get();
            }
        } catch (ExecutionException e) {
            return e.getCause();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        } catch (RuntimeException _) {
            // It will not say, as some do until they have been scheduled.
        }
        return null;
    }

    @Override
    public boolean wasCancelled() {
        try {
            return future.isCancelled();
        } catch (RuntimeException _) {
            return false;
        }
    }

    @Override
    public boolean canFinish() {
        return future.getClass() == FutureTask.class;
    }

    @Override
    public void finish(@Nullable Throwable cause) {
        future.cancel(false);
    }

    @Override
    public boolean hasCallbacks() {
        return !canFinish();
    }

    @Override
    public boolean skipsTaskOnceEnded() {
        return canFinish();
    }

    @Override
    public Future<?> blocker() {
        return future;
    }
}
