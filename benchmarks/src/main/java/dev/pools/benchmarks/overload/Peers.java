package dev.pools.benchmarks.overload;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;

import com.netflix.concurrency.limits.Limiter;
import com.netflix.concurrency.limits.limit.FixedLimit;
import com.netflix.concurrency.limits.limiter.AbstractPartitionedLimiter;
import com.netflix.concurrency.limits.limiter.LifoBlockingLimiter;
import com.netflix.concurrency.limits.limiter.SimpleLimiter;
import io.github.resilience4j.bulkhead.BulkheadFullException;
import io.github.resilience4j.bulkhead.ThreadPoolBulkhead;
import io.github.resilience4j.bulkhead.ThreadPoolBulkheadConfig;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;

/** The JDK's pool, Netflix's limiters and Resilience4j's bulkhead, each with as many threads as Pools has. */
final class Peers {

    private Peers() {}

    static Contender jdk(Load load) {
        ThreadPoolExecutor pool = new ThreadPoolExecutor(
                load.threads(), load.threads(), 0, SECONDS, new LinkedBlockingQueue<>(Contender.QUEUE_CAPACITY));
        return new Contender("JDK, first in, first out", pool::execute, pool::shutdownNow);
    }

    /**
     * The limiter blocks its callers, so each call gets a thread. It is told the right limit, and waits no longer than
     * the deadline allows; its backlog is the default of 100.
     */
    static Contender netflixLifo(Load load) {
        Limiter<Call> limiter = LifoBlockingLimiter.<Call>newBuilder(SimpleLimiter.newBuilder()
                        .limit(FixedLimit.of(load.threads()))
                        .build())
                .backlogTimeout((long) (load.deadline() - 1.5 * load.run()), MILLISECONDS)
                .build();
        ExecutorService callers = Executors.newCachedThreadPool();
        return new Contender(
                "Netflix LIFO limiter",
                call -> callers.execute(() -> limiter.acquire(call).ifPresent(permit -> run(call, permit))),
                callers::shutdownNow);
    }

    /**
     * Partitions have to be declared beforehand. A partition that is below its share is let past the limit, so the
     * limiter stands in front of a fixed pool.
     */
    static Contender netflixPartitioned(Load load, Map<String, Double> shares) {
        Partitioned builder =
                new Partitioned().limit(FixedLimit.of(load.threads())).partitionResolver(call -> call.arrival.tenant());
        shares.forEach(builder::partition);
        Limiter<Call> limiter = builder.build();
        ExecutorService pool = Executors.newFixedThreadPool(load.threads());
        return new Contender(
                "Netflix partitioned limiter",
                call -> limiter.acquire(call).ifPresent(permit -> pool.execute(() -> run(call, permit))),
                pool::shutdownNow);
    }

    private static final class Partitioned extends AbstractPartitionedLimiter.Builder<Partitioned, Call> {
        @Override
        protected Partitioned self() {
            return this;
        }
    }

    private static void run(Call call, Limiter.Listener permit) {
        call.run();
        permit.onSuccess();
    }

    /** One bulkhead, with its default queue of 100. */
    static Contender bulkhead(Load load) {
        ThreadPoolBulkhead bulkhead = bulkhead("all", load.threads());
        return new Contender("Resilience4j bulkhead", call -> submit(bulkhead, call), bulkhead);
    }

    /** A bulkhead for the flooding tenant, who has to be known beforehand, and one for the others. */
    static Contender bulkheads(Load load) {
        int forQuiet = load.threads() * 3 / 8;
        ThreadPoolBulkhead quiet = bulkhead("quiet", forQuiet);
        ThreadPoolBulkhead flood = bulkhead("flood", load.threads() - forQuiet);
        return new Contender(
                "Resilience4j, two bulkheads", call -> submit(call.arrival.isQuiet() ? quiet : flood, call), () -> {
                    quiet.close();
                    flood.close();
                });
    }

    private static ThreadPoolBulkhead bulkhead(String name, int threads) {
        return ThreadPoolBulkhead.of(
                name,
                ThreadPoolBulkheadConfig.custom()
                        .maxThreadPoolSize(threads)
                        .coreThreadPoolSize(threads)
                        .build());
    }

    private static void submit(ThreadPoolBulkhead bulkhead, Call call) {
        try {
            bulkhead.submit(call);
        } catch (BulkheadFullException refused) {
            // The call shows as never started.
        }
    }
}
