package com.example.compat;

import static com.example.compat.Running.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.Mockito.verify;

import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.test.context.TestPropertySource;
import org.springframework.test.context.bean.override.mockito.MockitoBean;
import org.springframework.test.context.bean.override.mockito.MockitoSpyBean;
import org.springframework.test.context.junit.jupiter.SpringJUnitConfig;

/** A test that mocks Spring's executors passes unchanged once they are pools. */
class NoWebMockParityTest {

    abstract static class Scenario {

        @MockitoBean
        ThreadPoolTaskExecutor mailExecutor;

        @MockitoBean(name = "smsExecutor")
        ThreadPoolTaskExecutor byName;

        @MockitoSpyBean
        @Qualifier("reportExecutor")
        ThreadPoolTaskExecutor spy;

        @MockitoBean
        TaskScheduler timers;

        @Autowired
        Client client;

        @Autowired
        Mailer mailer;

        @Test
        void theApplicationGetsTheMocks() {
            assertThat(client.mailExecutor()).isSameAs(mailExecutor);
            assertThat(client.smsExecutor()).isSameAs(byName);
            assertThat(client.timers()).isSameAs(timers);
        }

        @Test
        void anAsyncMethodGoesToTheMock() {
            mailer.send();

            verify(mailExecutor).submit(Scenario.<Object>anyCallable());
        }

        @Test
        void aSpyStillRunsItsTasks() {
            assertThat(resultOf(CompletableFuture.supplyAsync(Thread::currentThread, client.reportExecutor())))
                    .isNotSameAs(Thread.currentThread());

            verify(spy).execute(any());
        }

        private static <T> Callable<T> anyCallable() {
            return any();
        }
    }

    @Nested
    @SpringJUnitConfig({OldBeans.class, Client.class, Mailer.class, Setup.Common.class})
    class OnBeans extends Scenario {}

    @Nested
    @SpringJUnitConfig({Client.class, Mailer.class, Setup.Common.class, Setup.Starter.class})
    @TestPropertySource(
            properties = {
                "pools.mail-executor.core-size=1",
                "pools.sms-executor.core-size=1",
                "pools.report-executor.core-size=1",
                "pools.timers.type=scheduled"
            })
    class OnPools extends Scenario {}

    /** With one bean of a type, neither the test nor the application had to know its name. */
    abstract static class OnlyOneOfEach {

        @MockitoBean
        ThreadPoolTaskExecutor someExecutor;

        @MockitoBean
        ThreadPoolTaskScheduler someScheduler;

        @Test
        void theApplicationGetsTheMocks(@Autowired Unqualified client) {
            assertThat(client).isEqualTo(new Unqualified(someExecutor, someScheduler));
        }
    }

    @Nested
    @SpringJUnitConfig({Unqualified.class, Setup.Common.class})
    class OnBootsDefaults extends OnlyOneOfEach {}

    @Nested
    @SpringJUnitConfig({Unqualified.class, Setup.Common.class, Setup.Starter.class})
    @TestPropertySource(
            properties = {
                "pools.work.core-size=1",
                "pools.timers.type=scheduled",
                "management.pools.default-executor=work",
                "management.pools.default-scheduler=timers"
            })
    class OnDefaultPools extends OnlyOneOfEach {}

    record Unqualified(ThreadPoolTaskExecutor executor, TaskScheduler scheduler) {}

    record Client(
            ThreadPoolTaskExecutor mailExecutor,
            ThreadPoolTaskExecutor smsExecutor,
            @Qualifier("reportExecutor") ThreadPoolTaskExecutor reportExecutor,
            TaskScheduler timers) {}

    static class Mailer {
        @Async("mailExecutor")
        void send() {}
    }

    static class OldBeans {

        @Bean
        ThreadPoolTaskExecutor mailExecutor() {
            return new ThreadPoolTaskExecutor();
        }

        @Bean
        ThreadPoolTaskExecutor smsExecutor() {
            return new ThreadPoolTaskExecutor();
        }

        @Bean
        ThreadPoolTaskExecutor reportExecutor() {
            return new ThreadPoolTaskExecutor();
        }

        @Bean
        ThreadPoolTaskScheduler timers() {
            return new ThreadPoolTaskScheduler();
        }
    }
}
