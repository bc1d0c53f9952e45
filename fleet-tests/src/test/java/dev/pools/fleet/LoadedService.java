package dev.pools.fleet;

import dev.pools.Pool;
import dev.pools.PoolEvent;
import dev.pools.control.ReloadStatus;
import java.io.BufferedReader;
import java.io.IOException;
import java.io.InputStreamReader;
import java.nio.charset.StandardCharsets;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.concurrent.locks.LockSupport;
import org.springframework.boot.SpringApplication;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.event.EventListener;

/** One instance of a service that keeps its pool busy. It reports for each line of input, and ends with its input. */
@EnableAutoConfiguration
class LoadedService {

    static final String REPORT = "report ";

    private static volatile long changedAt;

    @EventListener
    void on(PoolEvent.Changed event) {
        changedAt = event.change().time().toEpochMilli();
    }

    public static void main(String[] arguments) throws IOException, InterruptedException {
        ConfigurableApplicationContext context = SpringApplication.run(LoadedService.class, arguments);
        Pool orders = context.getBean("orders", Pool.class);
        ReloadStatus reloads = context.getBean(ReloadStatus.class);
        AtomicLong submitted = new AtomicLong();
        AtomicLong finished = new AtomicLong();
        Runnable report = () -> System.out.printf(
                "%s%d %d %b %d %d%n",
                REPORT,
                orders.stats().corePoolSize(),
                changedAt,
                reloads.failure() != null,
                submitted.get(),
                finished.get());

        ScheduledExecutorService load = Executors.newSingleThreadScheduledExecutor();
        Runnable order = () -> {
            LockSupport.parkNanos(TimeUnit.MILLISECONDS.toNanos(5));
            finished.incrementAndGet();
        };
        load.scheduleAtFixedRate(
                () -> {
                    submitted.incrementAndGet();
                    orders.execute(order);
                },
                0,
                4,
                TimeUnit.MILLISECONDS);
        new BufferedReader(new InputStreamReader(System.in, StandardCharsets.UTF_8))
                .lines()
                .forEach(_ -> report.run());

        load.shutdown();
        load.awaitTermination(1, TimeUnit.MINUTES);
        context.close();
        report.run();
        System.exit(0);
    }
}
