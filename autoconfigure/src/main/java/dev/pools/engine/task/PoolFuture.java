package dev.pools.engine.task;

import static java.util.Objects.requireNonNullElse;

import dev.pools.Pool;
import dev.pools.engine.waiting.Spin;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicReference;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/** A future that the pool made, and can therefore finish when its task will not. */
public class PoolFuture<T> extends FutureTask<T> implements TaskFuture {

    private static final Log log = LogFactory.getLog(Pool.class);

    private final Spin spin;

    /** The submitter's own task, until this has ended. */
    private @Nullable Object source;

    private @Nullable Callable<T> callable;

    /** The future of the submitter's own task, if that has one. */
    private @Nullable TaskFuture inner;

    /** What a completion service put around this. Cancelling it tells the service that this has ended. */
    private volatile @Nullable Future<?> envelope;

    private @Nullable Runnable onWithdrawal;
    private boolean submitted;
    private volatile @Nullable Throwable forcedFailure;

    /** Saves asking a future that has succeeded for its failure. */
    private boolean mayHaveFailed;

    /** What is left to run of a task whose future {@code shutdownNow} has failed. */
    private @Nullable AtomicReference<@Nullable Callable<?>> abandoned;

    /** The spin is that of the pool's callers who wait for a result. */
    public PoolFuture(Callable<T> callable, Object source, Spin spin) {
        super(callable);
        this.callable = callable;
        this.source = source;
        this.spin = spin;
    }

    /** Returns the submitter's own task; null once this has ended. */
    final @Nullable Object source() {
        return source;
    }

    final boolean wasSubmitted() {
        return submitted;
    }

    final void setInner(@Nullable TaskFuture inner) {
        this.inner = inner;
    }

    final void setEnvelope(Future<?> envelope) {
        this.envelope = envelope;
    }

    @Override
    public final void onWithdrawal(Runnable action) {
        onWithdrawal = action;
        submitted = true;
    }

    @Override
    public final boolean hasEnded() {
        return isDone();
    }

    @Override
    public final @Nullable Throwable failure() {
        TaskFuture wrapped = inner;
        if (!isDone() || isCancelled()) {
            return null;
        }
        return mayHaveFailed ? new ForeignFuture(this).failure() : wrapped == null ? null : wrapped.failure();
    }

    @Override
    public final boolean wasCancelled() {
        return isCancelled();
    }

    @Override
    public final boolean canFinish() {
        TaskFuture wrapped = inner;
        return wrapped == null || wrapped.canFinish();
    }

    @Override
    public final void finish(@Nullable Throwable cause) {
        if (cause == null) {
            super.cancel(false);
        } else {
            setException(cause);
        }
        done();
        TaskFuture wrapped = inner;
        if (wrapped != null) {
            wrapped.finish(cause);
        }
    }

    @Override
    public boolean hasCallbacks() {
        TaskFuture wrapped = inner;
        return envelope != null || (wrapped != null && wrapped.hasCallbacks());
    }

    @Override
    public final boolean forceFailure(Throwable cause) {
        forcedFailure = cause;
        return true;
    }

    @Override
    public final Future<?> blocker() {
        return this;
    }

    @Override
    public final boolean canFail() {
        return true;
    }

    @Override
    public boolean hasDependents() {
        TaskFuture wrapped = inner;
        return envelope != null || (wrapped != null && wrapped.hasDependents());
    }

    @Override
    public final Runnable keepRunnable(Runnable task) {
        TaskFuture wrapped = inner;
        if (wrapped != null && wrapped.canFail()) {
            abandoned = new AtomicReference<>(Executors.callable(wrapped.keepRunnable(() -> {})));
        } else {
            // Cancelling the task's own future would keep it from running.
            inner = null;
            abandoned = new AtomicReference<>(callable);
        }
        return task;
    }

    @Override
    public void run() {
        if (!runIfAbandoned()) {
            super.run();
        }
    }

    /** Returns false if it was not. The future has no room for a second result, so a failure here is only logged. */
    final boolean runIfAbandoned() {
        Callable<?> left = abandoned == null || isCancelled() ? null : abandoned.getAndSet(null);
        if (left != null) {
            try {
                left.call();
            } catch (Throwable thrown) {
                log.error("A task that shutdownNow returned failed when it was run", thrown);
            }
        }
        return abandoned != null;
    }

    @Override
    public final T get() throws InterruptedException, ExecutionException {
        spinForResult();
        return super.get();
    }

    @Override
    public final T get(long timeout, TimeUnit unit) throws InterruptedException, ExecutionException, TimeoutException {
        if (unit.toNanos(timeout) > 100 * Spin.LIMIT_NANOS) {
            spinForResult();
        }
        return super.get(timeout, unit);
    }

    private void spinForResult() {
        if (!isDone() && spin.isWorthTrying()) {
            spin.until(this::isDone);
        }
    }

    @Override
    public final boolean cancel(boolean mayInterruptIfRunning) {
        Runnable withdraw = onWithdrawal;
        try {
            return super.cancel(mayInterruptIfRunning);
        } finally {
            if (withdraw != null && isCancelled()) {
                withdraw.run();
            }
        }
    }

    @Override
    protected final void set(T result) {
        Throwable cause = forcedFailure;
        if (cause == null) {
            super.set(result);
        } else {
            setException(cause);
        }
    }

    @Override
    protected final void setException(Throwable thrown) {
        mayHaveFailed = true;
        super.setException(requireNonNullElse(forcedFailure, thrown));
    }

    /** Runs once when the future ends, and again each time that the pool finishes it. */
    @Override
    protected void done() {
        source = null;
        callable = null;
        onWithdrawal = null;
        Future<?> around = envelope;
        if (around != null) {
            around.cancel(false);
        }
    }
}
