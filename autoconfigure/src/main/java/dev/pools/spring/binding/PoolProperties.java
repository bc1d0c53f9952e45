package dev.pools.spring.binding;

import dev.pools.FailureLogging;
import dev.pools.Growth;
import dev.pools.PoolType;
import dev.pools.QueueType;
import dev.pools.RejectionPolicy;
import dev.pools.Workload;
import java.time.Duration;
import org.springframework.boot.context.properties.ConfigurationProperties;
import org.springframework.boot.context.properties.bind.DefaultValue;

/**
 * The keys of a pool, as an IDE completes and explains them. Nothing is bound to this record: see {@link PoolsBinder}.
 *
 * @param type Kind of pool. Fixed, single, cached and scheduled are bounded forms of the JDK's Executors.
 * @param coreSize Threads that are kept even when idle. By default the number of processors, at most max-size.
 * @param maxSize Most threads. Those beyond the core start when the queue is full, unless growth says otherwise. By
 *     default core-size.
 * @param keepAlive How long an idle thread beyond the core lives. A bare number is seconds.
 * @param allowCoreThreadTimeout Whether idle core threads retire too.
 * @param prestartCoreThreads Whether the core threads start with the pool, not with its first tasks.
 * @param queueCapacity Most tasks that wait. Zero is direct hand-off. There is no unbounded queue.
 * @param queueType Kind of queue.
 * @param threadNamePrefix Start of the threads' names. By default the pool's name and a dash.
 * @param daemon Whether the threads are daemons.
 * @param threadPriority Priority of the threads, from 1 to 10.
 * @param threadFactory Name of a ThreadFactory bean, in place of thread-name-prefix, daemon and thread-priority.
 * @param rejectionPolicy What a full pool does with one more task.
 * @param blockTimeout How long the block policy waits for room before it throws. Needs a unit, as in 5s.
 * @param rejectionHandler Name of a RejectedExecutionHandler bean, in place of rejection-policy.
 * @param workload Fills in the sizes that are not given: N+1 threads for cpu and 2N+1 for io, with N processors.
 * @param blockingCoefficient Share c of its time that a task waits. Fills in the sizes that are not given with
 *     N/(1-c), with N processors.
 * @param growth Whether a busy pool first queues, as the JDK's does, or first grows to max-size.
 * @param adaptive Whether the pool finds its own size between core-size and max-size.
 * @param queueTimeout A task that waited longer is not run, and its future fails. Needs a unit, as in 200ms. Off by
 *     default.
 * @param runTimeout A task that runs longer is interrupted. Needs a unit, as in 30s. Off by default.
 * @param stuckAfter A task that runs longer raises a finding. Needs a unit, as in 5m.
 * @param propagateContext Whether tasks run with the submitter's MDC and Micrometer context (tracing, security).
 * @param deadline A task is worth finishing only within this time of its submission. The pool refuses what it cannot
 *     finish in time. Needs a unit, as in 250ms. Off by default.
 * @param fair Whether tenants, or task names, share the threads by time used and not by arrival.
 * @param maxShare Largest share of the threads that one tenant, or task name, may hold.
 * @param tenantKey MDC entry that names a task's tenant. Empty is none.
 * @param logFailures Which of the failures that a future carries are logged too.
 * @param awaitTermination Whether the shutdown waits for this pool's tasks. If not, they are interrupted and cancelled
 *     at once.
 */
@ConfigurationProperties("pools.defaults")
public record PoolProperties(
        @DefaultValue("standard") PoolType type,
        Integer coreSize,
        Integer maxSize,
        @DefaultValue("60s") Duration keepAlive,
        @DefaultValue("false") Boolean allowCoreThreadTimeout,
        @DefaultValue("false") Boolean prestartCoreThreads,
        @DefaultValue("1000") Integer queueCapacity,
        @DefaultValue("resizable") QueueType queueType,
        String threadNamePrefix,
        @DefaultValue("false") Boolean daemon,
        @DefaultValue("5") Integer threadPriority,
        String threadFactory,
        @DefaultValue("abort") RejectionPolicy rejectionPolicy,
        @DefaultValue("5s") Duration blockTimeout,
        String rejectionHandler,
        Workload workload,
        Double blockingCoefficient,
        @DefaultValue("queue-first") Growth growth,
        @DefaultValue("false") Boolean adaptive,
        Duration queueTimeout,
        Duration runTimeout,
        @DefaultValue("5m") Duration stuckAfter,
        @DefaultValue("false") Boolean propagateContext,
        Duration deadline,
        @DefaultValue("false") Boolean fair,
        @DefaultValue("1") Double maxShare,
        String tenantKey,
        @DefaultValue("first") FailureLogging logFailures,
        @DefaultValue("true") Boolean awaitTermination) {}
