package dev.pools.benchmarks.dispatch;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.Prioritized;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.LinkedBlockingDeque;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.LinkedTransferQueue;
import java.util.concurrent.PriorityBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.stream.Stream;
import org.dromara.dynamictp.spring.annotation.EnableDynamicTp;
import org.eclipse.jetty.util.BlockingArrayQueue;
import org.eclipse.jetty.util.thread.QueuedThreadPool;
import org.jboss.threads.EnhancedQueueExecutor;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.AnnotationConfigApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

/** A running pool under test, set up as its users would set it up. */
record Contender(Executor executor, AutoCloseable owner) {

    /** Room for the batches of 16 submitters at once, so that no workload but the storm is refused. */
    static final int CAPACITY = 20_000;

    /** Starts a pool by name. {@code pools} may be followed by settings, as in {@code pools queue-type=array}. */
    static Contender start(String name, int workers, int capacity) throws Exception {
        LoggingSystem.get(Contender.class.getClassLoader()).setLogLevel(null, LogLevel.ERROR);
        if (name.startsWith("pools")) {
            return pools(Stream.of(name.split(" ")).skip(1).toList(), workers, capacity);
        }
        return switch (name) {
            case "dynamic-tp" -> dynamicTp(workers, capacity);
            case "jdk-timed" -> timed(jdk(workers, new LinkedBlockingQueue<>(capacity)));
            case "jboss-timed" -> timed(jboss(workers, capacity));
            case "jdk-linked" -> bare(jdk(workers, new LinkedBlockingQueue<>(capacity)));
            case "jdk-array" -> bare(jdk(workers, new ArrayBlockingQueue<>(capacity)));
            case "jdk-deque" -> bare(jdk(workers, new LinkedBlockingDeque<>(capacity)));
            case "jdk-transfer" -> bare(jdk(workers, new LinkedTransferQueue<>()));
            case "jdk-synchronous" ->
                bare(new ThreadPoolExecutor(workers, workers, 60, SECONDS, new SynchronousQueue<>(), Contender::block));
            case "jdk-priority" ->
                bare(jdk(
                        workers,
                        new PriorityBlockingQueue<>(
                                16,
                                Comparator.comparingInt(
                                        task -> task instanceof Prioritized ranked ? ranked.priority() : 0))));
            case "jdk-cached" -> bare(Executors.newCachedThreadPool());
            case "jdk-single" -> bare(Executors.newSingleThreadExecutor());
            case "jdk-scheduled" -> bare(Executors.newScheduledThreadPool(workers));
            case "jdk-virtual" -> bare(Executors.newVirtualThreadPerTaskExecutor());
            case "jboss" -> bare(jboss(workers, capacity));
            case "jetty" -> jetty(workers, capacity);
            case "fork-join" ->
                bare(new ForkJoinPool(workers, ForkJoinPool.defaultForkJoinWorkerThreadFactory, null, true));
            case "spring" -> spring(workers, capacity);
            default -> throw new IllegalArgumentException("No contender is called " + name);
        };
    }

    /** Returns a bean whose method runs on this pool; only a pool in a Spring context has one. */
    AsyncService asyncService() {
        return ((ConfigurableApplicationContext) owner).getBean(AsyncService.class);
    }

    private static Contender pools(List<String> settings, int workers, int capacity) {
        List<String> properties = new ArrayList<>(List.of(
                "defaults.core-size=" + workers, "defaults.queue-capacity=" + capacity, "bench.keep-alive=60s"));
        settings.forEach(setting -> properties.add("bench." + setting));
        ConfigurableApplicationContext context =
                boot(PoolsApplication.class, properties.stream().map(property -> "pools." + property));
        // Fails unless the pool is being measured.
        context.getBean(PrometheusMeterRegistry.class)
                .get("pools.tasks")
                .tag("name", "bench")
                .meters();
        return new Contender(context.getBean("bench", Executor.class), context);
    }

    private static Contender dynamicTp(int workers, int capacity) {
        ConfigurableApplicationContext context = boot(
                DynamicTpApplication.class,
                Stream.concat(
                        Stream.of("dynamictp.enabled-banner=false"),
                        Stream.of(
                                        "thread-pool-name=bench",
                                        "core-pool-size=" + workers,
                                        "maximum-pool-size=" + workers,
                                        "queue-capacity=" + capacity,
                                        "notify-enabled=false")
                                .map(property -> "dynamictp.executors[0]." + property)));
        ThreadPoolExecutor pool = context.getBean("bench", ThreadPoolExecutor.class);
        if (pool.getCorePoolSize() != workers || pool.getQueue().remainingCapacity() != capacity) {
            throw new IllegalStateException("DynamicTp did not take its settings: " + pool);
        }
        return new Contender(pool, context);
    }

    private static ConfigurableApplicationContext boot(Class<?> application, Stream<String> properties) {
        return new SpringApplicationBuilder(application, AsyncService.class)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=error", "spring.main.banner-mode=off")
                .properties(properties.toArray(String[]::new))
                .run();
    }

    private static Contender spring(int workers, int capacity) {
        ThreadPoolTaskExecutor pool = new ThreadPoolTaskExecutor();
        pool.setCorePoolSize(workers);
        pool.setMaxPoolSize(workers);
        pool.setQueueCapacity(capacity);
        AnnotationConfigApplicationContext context = new AnnotationConfigApplicationContext();
        context.registerBean("bench", ThreadPoolTaskExecutor.class, () -> pool);
        context.register(AsyncApplication.class, AsyncService.class);
        context.refresh();
        return new Contender(pool, context);
    }

    private static ExecutorService jdk(int workers, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(workers, workers, 60, SECONDS, queue);
    }

    /** The usual way to make the JDK's pool wait for a worker. */
    private static void block(Runnable task, ThreadPoolExecutor pool) {
        try {
            pool.getQueue().put(task);
        } catch (InterruptedException e) {
            Thread.currentThread().interrupt();
            throw new RejectedExecutionException(e);
        }
    }

    private static ExecutorService jboss(int workers, int capacity) {
        return new EnhancedQueueExecutor.Builder()
                .setMaximumPoolSize(workers)
                .setCorePoolSize(workers)
                .setMaximumQueueSize(capacity)
                .setRegisterMBean(false)
                .build();
    }

    private static Contender jetty(int workers, int capacity) throws Exception {
        QueuedThreadPool pool =
                new QueuedThreadPool(workers, workers, 60_000, 0, new BlockingArrayQueue<>(capacity), null);
        pool.start();
        return new Contender(pool, pool::stop);
    }

    private static Contender bare(ExecutorService pool) {
        return new Contender(pool, pool::shutdownNow);
    }

    private static Contender timed(ExecutorService pool) {
        return bare(
                ExecutorServiceMetrics.monitor(new PrometheusMeterRegistry(PrometheusConfig.DEFAULT), pool, "bench"));
    }

    @EnableAsync
    static class AsyncApplication {}

    @EnableAsync
    @EnableAutoConfiguration
    static class PoolsApplication {}

    @EnableDynamicTp
    @EnableAutoConfiguration
    static class DynamicTpApplication {}

    static class AsyncService {
        @Async("bench")
        public CompletableFuture<Integer> echo(int value) {
            return CompletableFuture.completedFuture(value);
        }
    }
}
