package dev.pools.benchmarks.overload;

import static java.util.concurrent.TimeUnit.NANOSECONDS;

import java.lang.reflect.Constructor;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.stream.IntStream;
import org.apache.hadoop.conf.Configuration;
import org.apache.hadoop.ipc.DecayRpcScheduler;
import org.apache.hadoop.ipc.FairCallQueue;
import org.apache.hadoop.ipc.ProcessingDetails;
import org.apache.hadoop.ipc.Schedulable;
import org.apache.hadoop.ipc.WeightedTimeCostProvider;
import org.apache.hadoop.security.UserGroupInformation;

/**
 * Hadoop's {@code FairCallQueue} as its guide sets it up for calls of unequal cost: four levels, the decaying scheduler
 * with costs by time, and back-off in place of blocking. Priorities are worked out every second, and not every five, so
 * that they have settled before the measurement starts.
 */
final class HadoopQueue {

    private static final int LEVELS = 4;

    private static final class Request implements Schedulable {
        final Call call;
        final UserGroupInformation user;
        int level;

        Request(Call call, UserGroupInformation user) {
            this.call = call;
            this.user = user;
        }

        @Override
        public UserGroupInformation getUserGroupInformation() {
            return user;
        }

        @Override
        public int getPriorityLevel() {
            return level;
        }
    }

    private final Map<String, UserGroupInformation> users = new ConcurrentHashMap<>();
    private final FairCallQueue<Request> queue;
    private final DecayRpcScheduler scheduler;
    private final Constructor<ProcessingDetails> newDetails;

    private HadoopQueue(String prefix) throws NoSuchMethodException {
        Configuration settings = new Configuration(false);
        settings.set(prefix + ".cost-provider.impl", WeightedTimeCostProvider.class.getName());
        settings.set(prefix + ".decay-scheduler.period-ms", "1000");
        this.queue = new FairCallQueue<>(LEVELS, Contender.QUEUE_CAPACITY, prefix, settings);
        this.scheduler = new DecayRpcScheduler(LEVELS, prefix, settings);
        // Only Hadoop's own server is meant to report a call's cost.
        this.newDetails = ProcessingDetails.class.getDeclaredConstructor(TimeUnit.class);
        newDetails.setAccessible(true);
    }

    /** Hadoop tells its queues apart by their server's port. None is opened here. */
    static Contender start(Load load, int port) throws NoSuchMethodException {
        HadoopQueue hadoop = new HadoopQueue("ipc." + port);
        hadoop.userOf("warm-up");
        ExecutorService handlers = Executors.newFixedThreadPool(load.threads());
        Callable<Void> handler = hadoop::handle;
        var running = IntStream.range(0, load.threads())
                .mapToObj(_ -> handlers.submit(handler))
                .toList();
        return new Contender("Hadoop FairCallQueue", hadoop::submit, () -> {
            for (var loop : running) {
                if (loop.isDone()) {
                    loop.get();
                }
            }
            handlers.shutdownNow();
            hadoop.scheduler.stop();
        });
    }

    private UserGroupInformation userOf(String tenant) {
        return users.computeIfAbsent(tenant, UserGroupInformation::createRemoteUser);
    }

    private void submit(Call call) {
        Request request = new Request(call, userOf(call.arrival.tenant()));
        request.level = scheduler.getPriorityLevel(request);
        try {
            queue.add(request);
        } catch (IllegalStateException backOff) {
            // The call shows as never started.
        }
    }

    private Void handle() throws InterruptedException, ReflectiveOperationException {
        while (true) {
            Request request = queue.take();
            long start = System.nanoTime();
            request.call.run();
            ProcessingDetails details = newDetails.newInstance(NANOSECONDS);
            details.set(ProcessingDetails.Timing.LOCKFREE, System.nanoTime() - start);
            scheduler.addResponseTime("call", request, details);
        }
    }
}
