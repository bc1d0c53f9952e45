package dev.pools.engine;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.engine.task.PoolFuture;
import java.util.ArrayList;
import java.util.Collection;
import java.util.Iterator;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CancellationException;
import java.util.concurrent.CompletionService;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;

/**
 * {@code invokeAll} and {@code invokeAny}. The JDK's own would do, but agents instrument them and wrap each task before
 * the pool has seen its name.
 */
final class Batches {

    static final long UNTIMED = Long.MAX_VALUE;

    private Batches() {}

    static <T> List<Future<T>> invokeAll(View pool, Collection<? extends Callable<T>> tasks, long nanos)
            throws InterruptedException {
        long start = System.nanoTime();
        List<PoolFuture<T>> futures = new ArrayList<>(tasks.size());
        for (Callable<T> task : tasks) {
            futures.add(new PoolFuture<>(task, task, pool.intake().resultSpin));
        }
        try {
            for (int index = 0; index < futures.size() && left(start, nanos) > 0; index++) {
                pool.execute(futures.get(index));
            }
            for (Future<T> future : futures) {
                if (!future.isDone()) {
                    await(future, start, nanos);
                }
            }
        } catch (TimeoutException _) {
            // The futures of the tasks that are left say that they were cancelled.
        } finally {
            cancelAll(futures);
        }
        return new ArrayList<>(futures);
    }

    private static void await(Future<?> future, long start, long nanos) throws InterruptedException, TimeoutException {
        try {
            if (nanos == UNTIMED) {
                future.get();
            } else {
                future.get(left(start, nanos), NANOSECONDS);
            }
        } catch (ExecutionException | CancellationException _) {
            // The caller finds it in the future.
        }
    }

    static <T> T invokeAny(CompletionService<T> service, Collection<? extends Callable<T>> tasks, long nanos)
            throws InterruptedException, ExecutionException, TimeoutException {
        if (tasks.isEmpty()) {
            throw new IllegalArgumentException("There is no task to invoke");
        }
        long start = System.nanoTime();
        List<Future<T>> futures = new ArrayList<>(tasks.size());
        Iterator<? extends Callable<T>> rest = tasks.iterator();
        try {
            for (int ended = 0; ; ) {
                Future<T> done = service.poll();
                if (done == null && rest.hasNext()) {
                    futures.add(service.submit(rest.next()));
                    continue;
                }
                if (done == null) {
                    done = nanos == UNTIMED ? service.take() : service.poll(left(start, nanos), NANOSECONDS);
                }
                if (done == null) {
                    throw new TimeoutException();
                }
                try {
                    return done.get();
                } catch (ExecutionException | CancellationException e) {
                    if (++ended == futures.size() && !rest.hasNext()) {
                        throw e instanceof ExecutionException failure ? failure : new ExecutionException(e);
                    }
                }
            }
        } finally {
            cancelAll(futures);
        }
    }

    /** The last first, so that a worker which is interrupted does not start the next. */
    private static void cancelAll(List<? extends Future<?>> futures) {
        for (int index = futures.size() - 1; index >= 0; index--) {
            if (!futures.get(index).isDone()) {
                futures.get(index).cancel(true);
            }
        }
    }

    private static long left(long start, long nanos) {
        return nanos == UNTIMED || nanos <= 0 ? nanos : nanos - (System.nanoTime() - start);
    }
}
