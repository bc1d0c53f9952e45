package com.example.compat;

import static com.example.compat.Running.patiently;
import static com.example.compat.Running.resultOf;
import static org.assertj.core.api.Assertions.assertThat;

import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import org.apache.commons.logging.LogFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.aop.interceptor.AsyncUncaughtExceptionHandler;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/** The application of docs/migrating.md, before and after its beans are replaced with keys. */
@ExtendWith(OutputCaptureExtension.class)
class NoWebMigrationTest {

    private static final String[] KEYS = {
        "pools.mail-executor.core-size=4",
        "pools.mail-executor.max-size=8",
        "pools.mail-executor.queue-capacity=100",
        "pools.timers.type=scheduled",
        "pools.timers.core-size=2",
        "management.pools.default-executor=mail-executor",
        "management.pools.default-scheduler=timers"
    };

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    @SuppressWarnings("FutureReturnValueIgnored") // As the application does.
    void theSameCodeRunsOnTheSameExecutorsAndLogsItsErrors(boolean migrated, CapturedOutput output) {
        SpringApplicationBuilder application = new SpringApplicationBuilder(
                        AsyncConfig.class, Mailer.class, Client.class, Setup.Common.class)
                .web(WebApplicationType.NONE)
                .properties("spring.config.name=none");
        try (ConfigurableApplicationContext context = (migrated
                        ? application.sources(Setup.Starter.class).properties(KEYS)
                        : application.sources(OldBeans.class))
                .run()) {
            Mailer mailer = context.getBean(Mailer.class);
            Client client = context.getBean(Client.class);
            CompletableFuture<String> timer = new CompletableFuture<>();

            client.scheduler.schedule(() -> timer.complete(thread()), Instant.now());
            client.executor.execute(() -> fail("Executed"));
            client.executor.submit(() -> fail("Submitted"));
            mailer.bounce();

            assertThat(List.of(resultOf(mailer.send()), resultOf(mailer.sendByName())))
                    .allMatch(thread -> thread.startsWith("mail-executor-"));
            assertThat(List.of(resultOf(timer), resultOf(client.polledOn)))
                    .allMatch(thread -> thread.startsWith("timers-"));
            assertThat(resultOf(client.handled)).hasMessage("Bounced on purpose");
            patiently().untilAsserted(() -> assertThat(output).contains("Executed on purpose", "Submitted on purpose"));
        }
    }

    private static String thread() {
        return Thread.currentThread().getName();
    }

    private static void fail(String how) {
        throw new IllegalStateException(how + " on purpose");
    }

    static class OldBeans {

        @Bean
        ThreadPoolTaskExecutor mailExecutor() {
            ThreadPoolTaskExecutor executor = new ErrorLoggingExecutor();
            executor.setCorePoolSize(4);
            executor.setMaxPoolSize(8);
            executor.setQueueCapacity(100);
            executor.setThreadNamePrefix("mail-executor-");
            return executor;
        }

        @Bean
        ThreadPoolTaskScheduler timers() {
            ThreadPoolTaskScheduler scheduler = new ThreadPoolTaskScheduler();
            scheduler.setPoolSize(2);
            return scheduler;
        }
    }

    @SuppressWarnings("serial")
    static class ErrorLoggingExecutor extends ThreadPoolTaskExecutor {
        @Override
        protected void afterExecute(Runnable task, Throwable thrown) {
            super.afterExecute(task, thrown);
            try {
                if (task instanceof Future<?> future && future.isDone()) {
                    future.get();
                }
            } catch (ExecutionException | InterruptedException failure) {
                LogFactory.getLog(getClass()).error("A task failed", failure);
            }
        }
    }

    static class AsyncConfig implements AsyncConfigurer {

        @Autowired
        ObjectProvider<Client> client;

        @Autowired
        ThreadPoolTaskExecutor mailExecutor;

        @Override
        public Executor getAsyncExecutor() {
            return mailExecutor;
        }

        @Override
        public AsyncUncaughtExceptionHandler getAsyncUncaughtExceptionHandler() {
            return (failure, _, _) -> client.getObject().handled.complete(failure);
        }
    }

    static class Mailer {

        @Async
        CompletableFuture<String> send() {
            return CompletableFuture.completedFuture(thread());
        }

        @Async("mailExecutor")
        CompletableFuture<String> sendByName() {
            return CompletableFuture.completedFuture(thread());
        }

        @Async
        void bounce() {
            fail("Bounced");
        }
    }

    static class Client {

        final CompletableFuture<Throwable> handled = new CompletableFuture<>();
        final CompletableFuture<String> polledOn = new CompletableFuture<>();

        @Autowired
        ThreadPoolTaskExecutor executor;

        @Autowired
        TaskScheduler scheduler;

        @Scheduled(fixedDelay = 60_000)
        void poll() {
            polledOn.complete(thread());
        }
    }
}
