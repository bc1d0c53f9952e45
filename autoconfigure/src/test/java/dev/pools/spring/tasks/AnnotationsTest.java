package dev.pools.spring.tasks;

import static dev.pools.spring.Applications.resultOf;
import static dev.pools.spring.Applications.threadName;
import static dev.pools.spring.Applications.threadOf;
import static java.util.concurrent.CompletableFuture.completedFuture;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.Outcome;
import dev.pools.Pool;
import dev.pools.TaskStats;
import dev.pools.spring.Applications;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Configuration;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;

/** Where {@code @Async} and {@code @Scheduled} methods run. */
class AnnotationsTest {

    private final ApplicationContextRunner async = Applications.with("pools.order-sync.core-size=1")
            .withUserConfiguration(AsyncEnabled.class)
            .withBean(Methods.class);

    private final ApplicationContextRunner scheduling = Applications.with("pools.timers.type=scheduled")
            .withUserConfiguration(SchedulingEnabled.class)
            .withBean(Jobs.class);

    @Configuration(proxyBeanMethods = false)
    @EnableAsync
    static class AsyncEnabled {}

    @Configuration(proxyBeanMethods = false)
    @EnableScheduling
    static class SchedulingEnabled {}

    static class Methods {
        @Async("order-sync")
        CompletableFuture<String> named() {
            return completedFuture(threadName());
        }

        @Async
        CompletableFuture<String> unnamed() {
            return completedFuture(threadName());
        }

        @Async("orderSync")
        void run(Runnable body) {
            body.run();
        }

        @Async("orderSync")
        CompletableFuture<String> fail() {
            throw new IllegalStateException("in a future");
        }
    }

    static class Jobs {
        final CompletableFuture<String> named = new CompletableFuture<>();
        final CompletableFuture<String> unnamed = new CompletableFuture<>();

        @Scheduled(fixedDelay = 60_000, scheduler = "timers")
        void onThePool() {
            named.complete(threadName());
        }

        @Scheduled(fixedDelay = 60_000)
        void onTheDefault() {
            unnamed.complete(threadName());
        }
    }

    static class Handler implements AsyncConfigurer {
        final List<Throwable> seen = new CopyOnWriteArrayList<>();

        @Override
        public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (failure, _, _) -> seen.add(failure);
        }
    }

    @Test
    void asyncRunsOnThePoolItNamesAndOtherwiseOnBootsExecutor() {
        async.run(context -> {
            assertThat(resultOf(context.getBean(Methods.class).named())).startsWith("order-sync-");
            assertThat(unnamed(context)).startsWith("task-");
        });
    }

    @Test
    void asyncDoesNotFallOnTheOnlyPoolWhenBootsExecutorHasBackedOff() {
        async.withBean("mine", Executor.class, () -> Runnable::run)
                .run(context -> assertThat(unnamed(context)).startsWith("SimpleAsyncTaskExecutor-"));
    }

    @Test
    void asyncStillFindsAPlainExecutorByItsConventionalName() {
        async.withBean("taskExecutor", Executor.class, () -> Runnable::run)
                .run(context -> assertThat(unnamed(context)).isEqualTo(threadName()));
    }

    @Test
    void aPoolCanBeTheDefaultExecutor() {
        async.withPropertyValues("management.pools.default-executor=orderSync", "pools.other.core-size=1")
                .run(context -> {
                    assertThat(unnamed(context)).startsWith("order-sync-");
                    assertThat(threadOf(context.getBean(Executor.class))).startsWith("order-sync-");
                    assertThat(context.getBean("applicationTaskExecutor")).isSameAs(context.getBean("order-sync"));
                });
    }

    @Test
    void aPoolCanBeTheDefaultBesideAnExecutorOfTheApplications() {
        async.withPropertyValues("management.pools.default-executor=order-sync")
                .withBean("mine", SyncTaskExecutor.class)
                .run(context -> assertThat(unnamed(context)).startsWith("order-sync-"));
    }

    @Test
    void theDefaultExecutorMustBeAPoolAndHaveNoRival() {
        async.withPropertyValues("management.pools.default-executor=oders")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("management.pools.default-executor=oders", "[order-sync]"));
        async.withPropertyValues("management.pools.default-executor=order-sync")
                .withBean("applicationTaskExecutor", Executor.class, () -> Runnable::run)
                .run(context -> assertThat(context).getFailure().hasMessageContaining("default executor already"));
    }

    @Test
    void aVoidMethodsFailureIsCountedAndStillReachesTheApplicationsHandler() {
        RuntimeException failure = new IllegalStateException("in a void method");
        async.withBean(Handler.class).run(context -> {
            Methods methods = context.getBean(Methods.class);
            Pool pool = context.getBean(Pool.class);

            methods.run(() -> {
                throw failure;
            });
            methods.run(() -> {});
            methods.fail();

            TaskStats tasks = await().atMost(Duration.ofSeconds(30))
                    .until(() -> pool.stats().tasks(), all -> all.ended() == 3);
            assertThat(tasks.count(Outcome.FAILED)).isEqualTo(2);
            assertThat(tasks.count(Outcome.SUCCEEDED)).isEqualTo(1);
            assertThat(context.getBean(Handler.class).seen).containsExactly(failure);
        });
    }

    @Test
    void scheduledRunsOnThePoolItNamesAndOtherwiseOnBootsScheduler() {
        scheduling.run(context -> {
            assertThat(resultOf(context.getBean(Jobs.class).named)).startsWith("timers-");
            assertThat(resultOf(context.getBean(Jobs.class).unnamed)).startsWith("scheduling-");
        });
    }

    @Test
    void scheduledDoesNotFallOnTheOnlyPoolWhenBootsSchedulerIsExcluded() {
        Applications.withoutBootsExecutors("pools.timers.type=scheduled")
                .withUserConfiguration(SchedulingEnabled.class)
                .withBean(Jobs.class)
                .run(context -> assertThat(resultOf(context.getBean(Jobs.class).unnamed))
                        .startsWith("pool-"));
    }

    private static String unnamed(ApplicationContext context) {
        return resultOf(context.getBean(Methods.class).unnamed());
    }
}
