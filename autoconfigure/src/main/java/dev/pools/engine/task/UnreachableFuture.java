package dev.pools.engine.task;

import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;

/** Stands for the future of a {@link CompletableFuture}'s task that this JVM does not let the pool reach. */
final class UnreachableFuture implements TaskFuture {

    @Override
    public boolean hasEnded() {
        return false;
    }

    @Override
    public @Nullable Throwable failure() {
        return null;
    }

    @Override
    public boolean wasCancelled() {
        return false;
    }

    @Override
    public boolean canFinish() {
        return false;
    }

    @Override
    public void finish(@Nullable Throwable cause) {}

    @Override
    public boolean hasCallbacks() {
        return false;
    }
}
