package dev.pools.spring;

import static java.util.concurrent.TimeUnit.SECONDS;

import dev.pools.autoconfigure.PoolsAutoConfiguration;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.Executor;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Applications with pools beside Boot's own executors. */
public final class Applications {

    private Applications() {}

    public static ApplicationContextRunner with(String... properties) {
        return withoutBootsExecutors(properties)
                .withConfiguration(AutoConfigurations.of(
                        TaskExecutionAutoConfiguration.class, TaskSchedulingAutoConfiguration.class));
    }

    public static ApplicationContextRunner withoutBootsExecutors(String... properties) {
        return new ApplicationContextRunner()
                .withConfiguration(AutoConfigurations.of(PoolsAutoConfiguration.class, AopAutoConfiguration.class))
                .withPropertyValues(properties);
    }

    public static String threadName() {
        return Thread.currentThread().getName();
    }

    public static String threadOf(Executor executor) {
        return resultOf(CompletableFuture.supplyAsync(Applications::threadName, executor));
    }

    public static <T> T resultOf(CompletableFuture<T> future) {
        return future.orTimeout(30, SECONDS).join();
    }
}
