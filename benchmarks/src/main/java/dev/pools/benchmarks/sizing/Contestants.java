package dev.pools.benchmarks.sizing;

import com.netflix.concurrency.limits.Limit;
import com.netflix.concurrency.limits.limit.Gradient2Limit;
import com.netflix.concurrency.limits.limit.VegasLimit;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.autoconfigure.PoolsAutoConfiguration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicInteger;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** Makes pools that differ only in how they are sized: each has the same queue, and discards what does not fit. */
final class Contestants implements AutoCloseable {

    static final int MAX_SIZE = 500;

    private static final int QUEUE_CAPACITY = 1000;

    private final List<AutoCloseable> started = new ArrayList<>();
    private final int maxSize;

    Contestants(int maxSize) {
        this.maxSize = maxSize;
    }

    @ImportAutoConfiguration(PoolsAutoConfiguration.class)
    static class Application {}

    /** Returns an adaptive pool with a core-size of 1, in an application of its own. */
    LoadedPool adaptive(String name, int startingSize) {
        ConfigurableApplicationContext context = new SpringApplicationBuilder(Application.class)
                .web(WebApplicationType.NONE)
                .properties(
                        "spring.main.banner-mode=off",
                        "logging.level.root=error",
                        "pools.work.adaptive=true",
                        "pools.work.core-size=" + startingSize,
                        "pools.work.max-size=" + maxSize,
                        "pools.work.queue-capacity=" + QUEUE_CAPACITY,
                        "pools.work.rejection-policy=discard")
                .run();
        started.add(context);
        PoolRegistry registry = context.getBean(PoolRegistry.class);
        registry.change("work", PoolSettings.of(Setting.CORE_SIZE, 1));
        return loaded(name, (ThreadPoolExecutor) registry.pool("work"));
    }

    LoadedPool fixed(String name, int size) {
        return loaded(name, new JdkPool(size));
    }

    Limit gradient2() {
        // Its default floor of 20 would be above the best size of most loads here.
        return Gradient2Limit.newBuilder().minLimit(1).maxConcurrency(maxSize).build();
    }

    Limit vegas() {
        return VegasLimit.newBuilder().maxConcurrency(maxSize).build();
    }

    /** Returns a pool whose size is a Netflix limit, which is told each task's run time. */
    LoadedPool limitedBy(String name, Limit limit) {
        AtomicInteger running = new AtomicInteger();
        JdkPool pool = new JdkPool(limit.getLimit()) {
            @Override
            public void execute(Runnable task) {
                super.execute(() -> {
                    int inFlight = running.incrementAndGet();
                    long start = System.nanoTime();
                    task.run();
                    running.decrementAndGet();
                    limit.onSample(start, System.nanoTime() - start, inFlight, false);
                });
            }
        };
        limit.notifyOnChange(size -> resize(pool, size));
        return loaded(name, pool);
    }

    static void resize(ThreadPoolExecutor pool, int size) {
        pool.setMaximumPoolSize(Math.max(size, pool.getCorePoolSize()));
        pool.setCorePoolSize(size);
        pool.setMaximumPoolSize(size);
    }

    private LoadedPool loaded(String name, ThreadPoolExecutor pool) {
        started.add(0, pool::shutdownNow);
        return new LoadedPool(name, pool);
    }

    @Override
    public void close() throws Exception {
        for (AutoCloseable part : started) {
            part.close();
        }
    }

    private static class JdkPool extends ThreadPoolExecutor {
        JdkPool(int size) {
            super(size, size, 1, TimeUnit.MINUTES, new LinkedBlockingQueue<>(QUEUE_CAPACITY), new DiscardPolicy());
        }
    }
}
