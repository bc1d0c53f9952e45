package dev.pools.engine;

import static dev.pools.Setting.FAIR;
import static dev.pools.Setting.MAX_SHARE;
import static java.util.Objects.requireNonNull;
import static java.util.concurrent.TimeUnit.MILLISECONDS;

import dev.pools.engine.queue.DelayedTasks;
import dev.pools.engine.queue.FifoQueue;
import dev.pools.engine.queue.Forecast;
import dev.pools.engine.queue.KeyedTasks;
import dev.pools.engine.queue.SortedQueue;
import dev.pools.engine.task.Job;
import dev.pools.engine.waiting.BlockedSubmitters;
import dev.pools.engine.waiting.TaskSource;
import java.util.concurrent.atomic.AtomicInteger;
import org.jspecify.annotations.Nullable;

/**
 * Everything that a pool has accepted and not started, under one bound. A job is <em>ready</em>, in the FIFO queue or the
 * sorted one, or it waits for its time or its key's turn. Jobs only move in the order delayed or keyed, FIFO, sorted; a
 * search that goes in that order cannot miss one. Whoever takes a job out must run it or count it.
 */
final class Backlog implements TaskSource<Job> {

    /** How often the groups' shares are brought up to date while threads are kept free and no task arrives or ends. */
    private static final long SHARES_INTERVAL_NANOS = MILLISECONDS.toNanos(500);

    final BlockedSubmitters blocked = new BlockedSubmitters();
    final BacklogSearch search;

    private final PoolState state;
    private final PoolTimer.Alarm expiry;
    private final PoolTimer.Alarm due;
    private final FifoQueue<Job> fifo = new FifoQueue<>();
    private final SortedQueue<Job> sorted;
    private final KeyedTasks<Job> keyed = new KeyedTasks<>(fifo, this::makeReady);
    private final DelayedTasks<Job> delayed = new DelayedTasks<>(fifo, this::makeReady);

    /** Odd while the jobs are being sorted anew, when each is in neither queue for a moment. */
    private final AtomicInteger resorts = new AtomicInteger();

    private volatile boolean sorting;
    private volatile boolean viewsSort;

    /** The alarms are set to ring when a job may expire, and when one falls due or its group may have more. */
    Backlog(PoolState state, WorkerSet workers, PoolTimer.Alarm expiry, PoolTimer.Alarm due) {
        this.state = state;
        this.expiry = expiry;
        this.due = due;
        this.sorted = new SortedQueue<>(fifo, new SortedQueue.Traits<>() {
            @Override
            public Object groupOf(Job job) {
                return job.group();
            }

            @Override
            public int rankOf(Job job) {
                return job.rank();
            }

            @Override
            public long expectedNanos(Job job) {
                return job.expectedNanos();
            }

            @Override
            public int threads() {
                return Math.min(state.settings.max(), Math.max(workers.count(), state.settings.threadsForQueue()));
            }
        });
        this.search = new BacklogSearch(fifo, sorted, keyed, delayed);
    }

    /** Takes up the order that the settings ask for, also for the jobs that wait. */
    synchronized void resort() {
        EffectiveSettings settings = state.settings;
        boolean was = sorting;
        sorting = viewsSort || settings.sorted();
        if (was || sorting) {
            resorts.incrementAndGet();
            try {
                sorted.configure(settings.all().get(FAIR), settings.all().get(MAX_SHARE), System.nanoTime());
            } finally {
                resorts.incrementAndGet();
            }
        }
    }

    /** Sorts from now on, because a view gives its tasks a priority or a deadline. */
    void sortForViews() {
        if (!viewsSort) {
            synchronized (this) {
                viewsSort = true;
                if (!sorting) {
                    resort();
                }
            }
        }
    }

    boolean isSorting() {
        return sorting;
    }

    /** Returns whether a group's share has left jobs waiting beside idle workers. */
    boolean holdsBack() {
        return sorted.holdsBack();
    }

    /** Makes a job ready if there is room for it. */
    boolean offer(Job job, EffectiveSettings settings) {
        boolean queued = sorting ? sorted.offer(job, settings.capacity()) : fifo.offer(job, settings.capacity());
        if (queued) {
            watchForExpiry(job);
            watchShares(job.queuedAt);
        }
        return queued;
    }

    private void makeReady(Job job) {
        if (sorting) {
            sorted.addReserved(job);
            watchShares(job.queuedAt);
        } else {
            fifo.addReserved(job);
        }
        watchForExpiry(job);
    }

    private void watchForExpiry(Job job) {
        long longest = state.settings.longestWait(job);
        if (longest != EffectiveSettings.NEVER) {
            expiry.ringBy(job.queuedAt + longest);
        }
    }

    /** Gives a job its key's turn, or a place in that key's line if that is no longer than this. */
    KeyedTasks.Entered enterLine(Job job, int limit, long longest) {
        KeyedTasks.Entered entered =
                keyed.enter(job, requireNonNull(job.options.key()), limit, state.settings.max() > 1, longest);
        if (entered == KeyedTasks.Entered.IN_LINE) {
            watchForExpiry(job);
        }
        return entered;
    }

    /** Ends a job's turn. The next job of its key becomes ready or, if the caller will run it, is returned. */
    @Nullable
    Job passTurn(Job job, boolean toCaller) {
        if (!KeyedTasks.hasTurn(job)) {
            return null;
        }
        Job next = keyed.passTurn(job, toCaller && !sorting);
        blocked.signal();
        return next;
    }

    /** Takes the turn back from a job that was refused. That makes no room, so it wakes no blocked submitter. */
    void returnTurn(Job job) {
        keyed.passTurn(job, false);
    }

    /** Returns whether jobs wait behind this job's key. */
    boolean hasLine(Job job) {
        return job.options.key() != null && keyed.firstInLine(job.options.key()) != null;
    }

    /** Makes the places that workers have freed visible to a submitter that has just said that it waits for one. */
    void awaitPolls() {
        fifo.awaitPolls();
    }

    boolean hasKeys() {
        return keyed.isUsed();
    }

    boolean reserve() {
        return fifo.reserve(state.settings.capacity());
    }

    void release() {
        fifo.release();
        blocked.signal();
    }

    /** Frees the place that a recurring job kept when it was polled. */
    void releasePlace(Job job) {
        if (job.keepsPlace) {
            job.keepsPlace = false;
            release();
        }
    }

    /** Holds a job, whose place is reserved, until it is due. If this throws, it has not been added. */
    void addDelayed(Job job, long dueAt) {
        job.queuedAt = dueAt;
        delayed.add(job);
    }

    /** Sets the alarm for the next job that falls due. */
    void watchForDue() {
        Job next = delayed.first();
        if (next != null) {
            due.ringBy(next.queuedAt);
        }
    }

    /** Makes the jobs that are due ready, and returns whether there were any. */
    boolean releaseDue(long now) {
        return delayed.releaseDue(now);
    }

    @Nullable
    Job nextDelayed() {
        return delayed.first();
    }

    /** Counts a job that is to skip the queue towards its group's share. Returns false if it must wait instead. */
    boolean tryStart(Job job, SortedQueue.Start rule) {
        boolean starts = !sorting || sorted.tryStart(job, rule);
        watchShares(job.queuedAt);
        return starts;
    }

    /** Counts a running job towards the group that it belongs to under the present settings. */
    void regroup(Job running) {
        ended(running, 0, System.nanoTime());
        if (sorting) {
            sorted.tryStart(running, SortedQueue.Start.ALWAYS);
        }
    }

    /** Notes that a job holds no thread any more. Returns whether that had to wait. */
    boolean ended(Job job, long runNanos, long now) {
        boolean waited = sorted.ended(job, runNanos, now);
        watchShares(now);
        return waited;
    }

    Forecast forecast(Job job, long deadlineNanos, boolean isNew, long now) {
        Forecast forecast = sorted.forecast(job, deadlineNanos, state.settings.capacity(), isNew, now);
        watchShares(now);
        return forecast;
    }

    /** Lets the shares follow the settings and the time. */
    void updateShares(long now) {
        sorted.updateShares(now);
        watchShares(now);
    }

    /** Any arrival or end may begin to keep threads free, and if none follows, only the alarm can end that. */
    private void watchShares(long now) {
        if (sorting && sorted.keepsThreadsFree()) {
            due.ringBy(now + SHARES_INTERVAL_NANOS);
        }
    }

    /** The queue that is not in use goes first: it has only what was left in it when the settings changed. */
    @Override
    public @Nullable Job poll() {
        Job job = sorting ? null : sorted.poll();
        if (job == null) {
            job = fifo.poll();
        }
        if (job == null) {
            job = sorted.poll();
        }
        if (job != null) {
            blocked.signal();
        }
        return job;
    }

    @Override
    public boolean hasReady() {
        return fifo.hasNodes() || sorted.hasReady();
    }

    @Override
    public int readyCount() {
        return fifo.nodeCount() + (sorted.holdsBack() && !sorted.hasReady() ? 0 : sorted.size());
    }

    /** Returns how many jobs wait for nothing but a thread, including those that their group's share holds back. */
    int backlogCount() {
        return fifo.nodeCount() + sorted.size();
    }

    @Override
    public @Nullable Job oldestReady() {
        Job first = fifo.peek();
        return first != null || !sorted.hasReady() ? first : sorted.oldest();
    }

    @Override
    public long departures() {
        return fifo.removedCount() + sorted.startedCount();
    }

    /** Returns the ready job that would start next. */
    @Nullable
    Job peek() {
        Job first = fifo.peek();
        return first != null ? first : sorted.peek();
    }

    /** Returns for how long the oldest job that waits only for a thread has waited. */
    long oldestWaitNanos(long now) {
        Job first = fifo.peek();
        Job oldest = first != null ? first : sorted.oldest();
        return oldest == null ? 0 : Math.max(0, now - oldest.queuedAt);
    }

    /** Removes this very job, if it is still here. */
    boolean remove(Job job) {
        int resortsBefore = resorts.get();
        boolean removed = keyed.remove(job) || delayed.remove(job) || fifo.remove(job) || sorted.remove(job);
        if (!removed && (resortsBefore % 2 != 0 || resorts.get() != resortsBefore)) {
            synchronized (this) {
                removed = fifo.remove(job) || sorted.remove(job);
            }
        }
        if (removed) {
            job.keepsPlace = false;
        }
        return removed;
    }

    /** Removes the job that {@code discard-oldest} drops for a newcomer. */
    @Nullable
    Job evictFor(Job newcomer) {
        EffectiveSettings settings = state.settings;
        if (sorting && (settings.deadlineOf(newcomer) != EffectiveSettings.NEVER || settings.isGrouped())) {
            Job victim = sorted.leastImportantBeside(newcomer);
            return victim != null && victim.canDrop() && remove(victim) ? victim : null;
        }
        return search.takeOldestDroppable();
    }

    /** Removes the oldest job that waits behind a newcomer's key. */
    @Nullable
    Job evictInLineOf(Job newcomer) {
        Job victim = keyed.firstInLine(requireNonNull(newcomer.options.key()));
        return victim != null && victim.canDrop() && remove(victim) ? victim : null;
    }

    /** Returns the number of places that are taken. */
    int size() {
        return fifo.size();
    }

    int recentPeak(long now) {
        return fifo.recentPeak(now);
    }
}
