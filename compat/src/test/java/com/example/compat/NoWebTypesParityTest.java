package com.example.compat;

import static com.example.compat.Running.patiently;
import static com.example.compat.Running.resultOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.mockito.ArgumentMatchers.any;
import static org.mockito.ArgumentMatchers.anyLong;
import static org.mockito.Mockito.RETURNS_DEEP_STUBS;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.when;

import dev.pools.Outcome;
import dev.pools.PoolRegistry;
import dev.pools.TaskGroupStats;
import jakarta.annotation.Resource;
import jakarta.jms.ConnectionFactory;
import jakarta.jms.JMSException;
import jakarta.jms.MessageListener;
import jakarta.jms.Queue;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicInteger;
import org.aspectj.lang.annotation.Aspect;
import org.aspectj.lang.annotation.Before;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.jms.listener.DefaultMessageListenerContainer;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.AsyncConfigurer;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.DelegatingErrorHandlingRunnable;
import org.springframework.scheduling.support.PeriodicTrigger;
import org.springframework.scheduling.support.TaskUtils;

/** Code that was written for Spring's executor and scheduler runs unchanged on pools. */
@Timeout(value = 100, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class NoWebTypesParityTest {

    @ParameterizedTest
    @EnumSource
    void springsTypesAreInjectedInEveryWay(Setup setup) {
        try (ConfigurableApplicationContext context = setup.start(Fields.class, Parameters.class)) {
            Fields fields = context.getBean(Fields.class);
            Parameters parameters = context.getBean(Parameters.class);

            assertThat(List.of(fields.work, fields.byResource, parameters.first(), fields.optional.orElseThrow()))
                    .containsOnly(parameters.work().getObject(), context.getBean("work", ThreadPoolTaskExecutor.class));
            assertThat(List.of(fields.timers, fields.schedulerByResource)).containsOnly(parameters.timers());
            assertThat(threadOf(fields.work)).startsWith("work-");
            assertThat(threadOf(fields.lazy)).startsWith("work-");
            CompletableFuture<String> thread = new CompletableFuture<>();
            Future<?> task = fields.timers.schedule(() -> thread.complete(thread()), Instant.now());
            assertThat(resultOf(thread)).startsWith("timers-");
            patiently().until(task::isDone);
        }
    }

    @ParameterizedTest
    @EnumSource
    void collectionsOfSpringsTypesHoldEveryExecutor(Setup setup) {
        try (ConfigurableApplicationContext context = setup.start(Overview.class, SpareExecutor.class)) {
            Overview overview = context.getBean(Overview.class);
            ThreadPoolTaskExecutor work = context.getBean("work", ThreadPoolTaskExecutor.class);
            SpareExecutor spare = context.getBean(SpareExecutor.class);

            assertThat(overview.executors()).containsExactlyInAnyOrder(work, spare);
            assertThat(overview.array()).containsExactlyInAnyOrder(work, spare);
            assertThat(overview.byName()).hasSize(2).containsEntry("work", work).containsValue(spare);
            // Beside a pool, Boot keeps its own scheduler for the methods that name none.
            assertThat(overview.schedulers()).contains(context.getBean("timers", ThreadPoolTaskScheduler.class));
            assertThat(spare.others).containsExactly(work);
        }
    }

    @ParameterizedTest
    @EnumSource
    void anExecutorIsReadAndResized(Setup setup) {
        try (ConfigurableApplicationContext context = setup.start()) {
            ThreadPoolTaskExecutor work = context.getBean("work", ThreadPoolTaskExecutor.class);
            work.setMaxPoolSize(4);
            work.setCorePoolSize(3);
            work.setKeepAliveSeconds(7);
            CompletableFuture<Void> release = new CompletableFuture<>();
            for (int task = 0; task < 5; task++) {
                work.execute(release::join);
            }

            patiently().until(() -> work.getActiveCount() == 3);
            assertThat(work)
                    .extracting("corePoolSize", "maxPoolSize", "keepAliveSeconds", "poolSize", "queueSize")
                    .containsExactly(3, 4, 7, 3, 2);
            assertThat(work.getQueueCapacity()).isEqualTo(1000);
            assertThat(work.getThreadNamePrefix()).isEqualTo("work-");
            assertThatThrownBy(() -> {
                        for (int task = 0; task < 1000; task++) {
                            work.execute(release::join);
                        }
                    })
                    .isInstanceOf(TaskRejectedException.class);
            release.complete(null);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aDecoratorThatIsSetOnTheExecutorSeesEveryTask(Setup setup) throws Exception {
        try (ConfigurableApplicationContext context = setup.start()) {
            ThreadPoolTaskExecutor work = context.getBean("work", ThreadPoolTaskExecutor.class);
            AtomicInteger decorated = new AtomicInteger();
            work.setTaskDecorator(task -> {
                decorated.incrementAndGet();
                return new DelegatingErrorHandlingRunnable(task, TaskUtils.LOG_AND_PROPAGATE_ERROR_HANDLER);
            });

            work.execute(() -> {});
            work.submit(() -> {}).get();
            assertThat(work.submit(() -> "ran").get()).isEqualTo("ran");
            assertThat(work.submitCompletable(() -> "ran").get()).isEqualTo("ran");

            assertThat(decorated).hasValue(4);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aScheduleGoesOnAfterAnErrorWhichItsHandlerSees(Setup setup) {
        try (ConfigurableApplicationContext context = setup.start()) {
            ThreadPoolTaskScheduler timers = context.getBean("timers", ThreadPoolTaskScheduler.class);
            List<Throwable> errors = new CopyOnWriteArrayList<>();
            timers.setErrorHandler(errors::add);

            Future<?> schedule = timers.schedule(new Failing(), new PeriodicTrigger(Duration.ofMillis(5)));

            patiently().until(() -> errors.size() > 2);
            schedule.cancel(false);
            if (setup == Setup.POOLS) {
                TaskGroupStats task = tasksOf(context, "timers").get(0);
                assertThat(task.name()).isEqualTo("Failing");
                assertThat(task.count(Outcome.FAILED)).isGreaterThanOrEqualTo(2);
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void annotatedMethodsRunThroughAnAsyncConfigurerAndKeepTheirNames(Setup setup) {
        try (ConfigurableApplicationContext context = setup.start(Configurer.class, ReportService.class)) {
            ReportService reports = context.getBean(ReportService.class);

            assertThat(resultOf(reports.render())).startsWith("work-");
            assertThat(resultOf(reports.renderOnTimers())).startsWith("timers-");
            patiently().until(() -> reports.threads().size() >= 2);
            assertThat(reports.threads()).allMatch(thread -> thread.startsWith("timers-"));
            if (setup == Setup.POOLS) {
                assertThat(tasksOf(context, "work"))
                        .extracting(TaskGroupStats::name)
                        .containsExactly("ReportService.render");
                assertThat(tasksOf(context, "timers"))
                        .extracting(TaskGroupStats::name)
                        .containsOnly("ReportService.renderOnTimers", "ReportService.poll", "ReportService.sweep");
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void anAspectOnEveryServiceLetsTheApplicationStart(Setup setup) {
        try (ConfigurableApplicationContext context =
                setup.start(Audit.class, Fields.class, Configurer.class, ReportService.class)) {
            assertThat(resultOf(context.getBean(ReportService.class).render())).startsWith("work-");

            assertThat(context.getBean(Audit.class).calls).hasPositiveValue();
            assertThat(context.getBean(Fields.class)
                            .work
                            .getThreadPoolExecutor()
                            .getCorePoolSize())
                    .isEqualTo(2);
        }
    }

    @ParameterizedTest
    @EnumSource
    void aBeanMethodMayHandAnExecutorOn(Setup setup) {
        ConfigurableApplicationContext context = setup.start(Aliases.class);
        ThreadPoolExecutor work =
                context.getBean("other", ThreadPoolTaskExecutor.class).getThreadPoolExecutor();
        assertThat(threadOf(context.getBean("otherTimers", Executor.class))).startsWith("timers-");
        if (setup == Setup.POOLS) {
            assertThat(context.getBean(PoolRegistry.class).names()).doesNotContain("other", "otherTimers");
        }

        context.close();

        assertThat(work.isShutdown()).isTrue();
    }

    @ParameterizedTest
    @EnumSource
    void threeJmsContainersShareTwoThreads(Setup setup) throws Exception {
        try (ConfigurableApplicationContext context = setup.start()) {
            List<DefaultMessageListenerContainer> containers = new ArrayList<>();
            List<CompletableFuture<Void>> polled = new ArrayList<>();
            try {
                for (int container = 0; container < 3; container++) {
                    polled.add(new CompletableFuture<>());
                    containers.add(listening(context.getBean("work", Executor.class), polled.get(container)));
                }

                polled.forEach(Running::resultOf);
            } finally {
                containers.forEach(DefaultMessageListenerContainer::destroy);
            }
        }
    }

    @Test
    void poolsStandInForBootsDefaults() {
        try (ConfigurableApplicationContext context = Setup.POOLS
                .application(Unqualified.class)
                .run("--management.pools.default-executor=work", "--management.pools.default-scheduler=timers")) {
            Unqualified bean = context.getBean(Unqualified.class);

            assertThat(resultOf(bean.scheduledOn)).startsWith("timers-");
            assertThat(bean.executor).isSameAs(context.getBean("work", ThreadPoolTaskExecutor.class));
            assertThat(bean.taskExecutor).isSameAs(bean.executor);
            assertThat(bean.taskScheduler).isSameAs(context.getBean("timers", ThreadPoolTaskScheduler.class));
            CompletableFuture<Throwable> handled = new CompletableFuture<>();
            bean.taskScheduler.setErrorHandler(handled::complete);
            Future<?> failing = bean.scheduler.schedule(new Failing(), Instant.now());
            assertThat(resultOf(handled)).hasMessage("Fails on purpose");
            patiently().until(failing::isDone);
            assertThat(context.getBean(PoolRegistry.class).names()).containsExactly("timers", "work");
        }
    }

    /** Starts a container whose queue is always empty. */
    private static DefaultMessageListenerContainer listening(Executor executor, CompletableFuture<Void> polled)
            throws JMSException {
        ConnectionFactory broker = mock(ConnectionFactory.class, RETURNS_DEEP_STUBS);
        when(broker.createConnection()
                        .createSession(false, 1)
                        .createConsumer(any(), any())
                        .receive(anyLong()))
                .then(_ -> {
                    polled.complete(null);
                    assertThat(new CountDownLatch(1).await(5, MILLISECONDS)).isFalse();
                    return null;
                });
        DefaultMessageListenerContainer container = new DefaultMessageListenerContainer();
        container.setConnectionFactory(broker);
        container.setDestination(mock(Queue.class));
        container.setMessageListener((MessageListener) _ -> {});
        container.setTaskExecutor(executor);
        container.afterPropertiesSet();
        container.start();
        return container;
    }

    private static List<TaskGroupStats> tasksOf(ConfigurableApplicationContext context, String pool) {
        return context.getBean(PoolRegistry.class).pool(pool).stats().tasks().byName();
    }

    private static String threadOf(Executor executor) {
        return resultOf(CompletableFuture.supplyAsync(NoWebTypesParityTest::thread, executor));
    }

    private static String thread() {
        return Thread.currentThread().getName();
    }

    static class Fields {
        @Autowired
        ThreadPoolTaskExecutor work;

        @Resource(name = "work")
        ThreadPoolTaskExecutor byResource;

        @Autowired
        @Qualifier("work")
        Optional<ThreadPoolTaskExecutor> optional;

        @Autowired
        @Lazy
        @Qualifier("work")
        ThreadPoolTaskExecutor lazy;

        @Autowired
        TaskScheduler timers;

        @Resource(name = "timers")
        ThreadPoolTaskScheduler schedulerByResource;
    }

    record Parameters(
            @Qualifier("work") ThreadPoolTaskExecutor first,
            ObjectProvider<ThreadPoolTaskExecutor> work,
            ThreadPoolTaskScheduler timers) {}

    @SuppressWarnings("ArrayRecordComponent")
    record Overview(
            List<ThreadPoolTaskExecutor> executors,
            ThreadPoolTaskExecutor[] array,
            Map<String, ThreadPoolTaskExecutor> byName,
            Set<ThreadPoolTaskScheduler> schedulers) {}

    @SuppressWarnings("serial")
    static class SpareExecutor extends ThreadPoolTaskExecutor {

        final List<ThreadPoolTaskExecutor> others;

        SpareExecutor(List<ThreadPoolTaskExecutor> others) {
            this.others = others;
        }
    }

    static class Unqualified {

        final CompletableFuture<String> scheduledOn = new CompletableFuture<>();

        @Autowired
        ThreadPoolTaskExecutor executor;

        @Autowired
        ThreadPoolTaskExecutor taskExecutor;

        @Autowired
        TaskScheduler scheduler;

        @Autowired
        ThreadPoolTaskScheduler taskScheduler;

        @Scheduled(fixedDelay = 60_000)
        void poll() {
            scheduledOn.complete(thread());
        }
    }

    static class Aliases {

        @Bean
        ThreadPoolTaskExecutor other(@Qualifier("work") ThreadPoolTaskExecutor work) {
            return work;
        }

        @Bean
        ThreadPoolTaskScheduler otherTimers(@Qualifier("timers") ThreadPoolTaskScheduler timers) {
            return timers;
        }
    }

    static class Failing implements Runnable {
        @Override
        public void run() {
            throw new IllegalStateException("Fails on purpose");
        }
    }

    static class Configurer implements AsyncConfigurer {

        private final ThreadPoolTaskExecutor work;

        Configurer(ThreadPoolTaskExecutor work) {
            this.work = work;
        }

        @Override
        public Executor getAsyncExecutor() {
            return work;
        }
    }

    static class ReportService {

        private final List<String> threads = new CopyOnWriteArrayList<>();

        List<String> threads() {
            return threads;
        }

        @Async
        CompletableFuture<String> render() {
            return CompletableFuture.completedFuture(thread());
        }

        @Async("timers")
        CompletableFuture<String> renderOnTimers() {
            return CompletableFuture.completedFuture(thread());
        }

        @Scheduled(fixedDelay = 60_000, scheduler = "timers")
        void poll() {
            threads.add(thread());
        }

        @Scheduled(cron = "* * * * * *", scheduler = "timers")
        void sweep() {
            threads.add(thread());
        }
    }

    @Aspect
    static class Audit {

        final AtomicInteger calls = new AtomicInteger();

        @Before("execution(* *..*Service.*(..))")
        void count() {
            calls.incrementAndGet();
        }
    }
}
