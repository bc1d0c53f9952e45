package dev.pools.spring;

import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;

/** Keeps one worker busy until closed. */
public final class Occupied implements AutoCloseable {

    private final CompletableFuture<Boolean> released = new CompletableFuture<>();

    public Occupied(Executor pool) {
        CompletableFuture<Boolean> started = new CompletableFuture<>();
        pool.execute(() -> {
            started.complete(true);
            released.join();
        });
        Applications.resultOf(started);
    }

    @Override
    public void close() {
        released.complete(true);
    }
}
