package dev.pools.engine;

import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.NANOSECONDS;

import dev.pools.Outcome;
import dev.pools.engine.task.Job;
import dev.pools.engine.waiting.Spin;
import dev.pools.engine.waiting.Waiter;
import java.util.AbstractQueue;
import java.util.Collection;
import java.util.Iterator;
import java.util.Set;
import java.util.Spliterator;
import java.util.Spliterators;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import java.util.stream.Collectors;
import org.jspecify.annotations.Nullable;

/**
 * The queue as the application sees it, holding the application's own tasks. Adding one is a submission that never starts
 * a thread beyond the core. One that is taken out counts as cancelled, and whoever took it owns its future; a bulk removal,
 * which gives the tasks to nobody, cancels their futures.
 */
final class QueueView extends AbstractQueue<Runnable> implements BlockingQueue<Runnable> {

    private final PoolParts parts;
    private final Backlog backlog;

    QueueView(PoolParts parts) {
        this.parts = parts;
        this.backlog = parts.backlog;
    }

    @Override
    public boolean offer(Runnable task) {
        try {
            return parts.intake.offer(task, 0);
        } catch (InterruptedException e) {
            throw new AssertionError("An offer with no time-out does not wait", e);
        }
    }

    @Override
    public boolean offer(Runnable task, long timeout, TimeUnit unit) throws InterruptedException {
        checkInterrupt();
        return parts.intake.offer(task, unit.toNanos(timeout));
    }

    @Override
    public void put(Runnable task) throws InterruptedException {
        offer(task, Long.MAX_VALUE, NANOSECONDS);
    }

    @Override
    public @Nullable Runnable poll() {
        return handOut(backlog.poll());
    }

    @Override
    public @Nullable Runnable poll(long timeout, TimeUnit unit) throws InterruptedException {
        checkInterrupt();
        long nanos = unit.toNanos(timeout);
        long start = System.nanoTime();
        Waiter<Job> caller = new Waiter<>() {
            @Override
            protected long nanosLeft() {
                return nanos == FOREVER || nanos <= 0 ? nanos : nanos - (System.nanoTime() - start);
            }
        };
        caller.setThread(Thread.currentThread());
        Job job = parts.workers.idle.take(caller, Spin.Mode.NEVER);
        if (job == null) {
            checkInterrupt();
        }
        return handOut(job);
    }

    private static void checkInterrupt() throws InterruptedException {
        if (Thread.interrupted()) {
            throw new InterruptedException();
        }
    }

    @Override
    public Runnable take() throws InterruptedException {
        return requireNonNull(poll(Waiter.FOREVER, NANOSECONDS));
    }

    private @Nullable Runnable handOut(@Nullable Job job) {
        if (job == null) {
            return null;
        }
        backlog.releasePlace(job);
        parts.removals.countNotRun(job, Outcome.CANCELLED);
        return job.task;
    }

    private boolean takeOut(Job job) {
        return backlog.remove(job) && handOut(job) != null;
    }

    @Override
    public @Nullable Runnable peek() {
        Job next = backlog.peek();
        if (next == null && !isEmpty()) {
            next = backlog.hasKeys() || backlog.isSorting()
                    ? backlog.search.list().stream().findFirst().orElse(null)
                    : backlog.nextDelayed();
        }
        return next == null ? null : next.task;
    }

    @Override
    public int drainTo(Collection<? super Runnable> target) {
        return drainTo(target, Integer.MAX_VALUE);
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public int drainTo(Collection<? super Runnable> target, int maxElements) {
        if (requireNonNull(target) == this) {
            throw new IllegalArgumentException("A queue cannot be drained to itself");
        }
        int limit = Math.min(maxElements, size());
        int drained = 0;
        for (Runnable task; drained < limit && (task = poll()) != null; drained++) {
            target.add(task);
        }
        return drained;
    }

    @Override
    @SuppressWarnings("ReferenceEquality")
    public boolean remove(@Nullable Object task) {
        // The very same task is usually near the head. Only a search by equals, which is the application's code, needs
        // a copy.
        Job same = backlog.search.find(job -> job.task == task);
        return (same != null && takeOut(same))
                || (task != null
                        && backlog.search.list().stream().anyMatch(job -> task.equals(job.task) && takeOut(job)));
    }

    @Override
    public boolean removeIf(Predicate<? super Runnable> filter) {
        requireNonNull(filter);
        // The filter is the application's code, so it runs on a copy, outside the queue's locks.
        Set<Job> chosen = backlog.search.list().stream()
                .filter(job -> filter.test(job.task))
                .collect(Collectors.toSet());
        return !chosen.isEmpty() && parts.removals.cancelAll(chosen::contains);
    }

    @Override
    public boolean removeAll(Collection<?> tasks) {
        return removeIf(tasks::contains);
    }

    @Override
    public boolean retainAll(Collection<?> tasks) {
        return removeIf(Predicate.not(tasks::contains));
    }

    @Override
    public void clear() {
        parts.removals.cancelAll(_ -> true);
    }

    /** Goes over a copy, so it never throws {@link java.util.ConcurrentModificationException}. */
    @Override
    public Iterator<Runnable> iterator() {
        Iterator<Job> jobs = backlog.search.list().iterator();
        return new Iterator<>() {
            private @Nullable Job last;

            @Override
            public boolean hasNext() {
                return jobs.hasNext();
            }

            @Override
            public Runnable next() {
                last = jobs.next();
                return last.task;
            }

            @Override
            public void remove() {
                if (last == null) {
                    throw new IllegalStateException();
                }
                takeOut(last);
                last = null;
            }
        };
    }

    @Override
    public Spliterator<Runnable> spliterator() {
        return Spliterators.spliterator(this, Spliterator.ORDERED | Spliterator.NONNULL | Spliterator.CONCURRENT);
    }

    @Override
    public int size() {
        return backlog.size();
    }

    @Override
    public int remainingCapacity() {
        return Math.max(0, parts.state.settings.capacity() - size());
    }
}
