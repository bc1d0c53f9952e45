package dev.pools;

import org.jspecify.annotations.Nullable;

/**
 * A task of one of the application's pools for whose future a worker waits, in {@code get}, {@code join} or
 * {@code invokeAll}. A worker that may be waiting for several has one of these for each.
 *
 * @param waiter the worker that waits
 * @param pool the pool that the awaited task is in
 * @param runner the worker that runs the awaited task; null while that is queued
 */
public record AwaitedTask(
        Thread waiter,
        String pool,
        String taskName,
        @Nullable Thread runner) {}
