package dev.pools.spring.beans;

import static dev.pools.spring.Applications.threadOf;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.spring.Applications;
import jakarta.annotation.Resource;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.annotation.Autowired;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.LazyInitializationBeanFactoryPostProcessor;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.annotation.Lazy;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

class InjectionTest {

    private final ApplicationContextRunner application = Applications.with(
            "pools.orders.core-size=2",
            "pools.mail.core-size=1",
            "pools.reports.core-size=1",
            "pools.images.core-size=1",
            "pools.audit.core-size=1",
            "pools.order-sync.core-size=1",
            "pools.timers.type=scheduled");

    static class Fields {
        @Autowired
        ExecutorService orders;

        @Autowired
        ThreadPoolExecutor mail;

        @Autowired
        Executor reports;

        @Autowired
        TaskExecutor images;

        @Autowired
        AsyncTaskExecutor audit;

        @Resource
        Pool orderSync;

        @Autowired
        ScheduledExecutorService timers;
    }

    record Parameters(
            ExecutorService orders,
            ThreadPoolExecutor mail,
            Executor reports,
            TaskExecutor images,
            AsyncTaskExecutor audit,
            Pool orderSync,
            ScheduledExecutorService timers) {}

    record Qualified(
            @Qualifier("order-sync") Executor orders,
            @Qualifier("orderSync") Pool other) {}

    record Indirect(
            ObjectProvider<Executor> orders,
            Optional<ExecutorService> mail,
            @Lazy ExecutorService reports,
            List<Executor> images,
            Map<String, Pool> all) {}

    @EnableScheduling
    static class Scheduling {}

    record Unrelated(Executor executor, String orders) {}

    record NotScheduled(ThreadPoolTaskScheduler orders) {}

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFieldOrParameterOfAnyExecutorTypeGetsThePoolOfItsName(boolean lazily) {
        application
                .withInitializer(context -> {
                    if (lazily) {
                        context.addBeanFactoryPostProcessor(new LazyInitializationBeanFactoryPostProcessor());
                    }
                })
                .withBean(Fields.class)
                .withBean(Parameters.class)
                .withBean("favourite", SyncTaskExecutor.class, SyncTaskExecutor::new, bean -> bean.setPrimary(true))
                .run(context -> {
                    Fields fields = context.getBean(Fields.class);
                    PoolRegistry pools = context.getBean(PoolRegistry.class);
                    Parameters expected = new Parameters(
                            pools.pool("orders"),
                            (ThreadPoolExecutor) pools.pool("mail"),
                            pools.pool("reports"),
                            pools.pool("images"),
                            pools.pool("audit"),
                            pools.pool("order-sync"),
                            (ScheduledExecutorService) pools.pool("timers"));

                    assertThat(context.getBean(Parameters.class)).isEqualTo(expected);
                    assertThat(new Parameters(
                                    fields.orders,
                                    fields.mail,
                                    fields.reports,
                                    fields.images,
                                    fields.audit,
                                    fields.orderSync,
                                    fields.timers))
                            .isEqualTo(expected);
                });
    }

    @Test
    void aQualifierBeatsTheParametersName() {
        application.withBean(Qualified.class).run(context -> {
            Pool pool = context.getBean("order-sync", Pool.class);

            assertThat(context.getBean(Qualified.class)).isEqualTo(new Qualified(pool, pool));
        });
    }

    @Test
    void providersFindAPoolByNameAndOnlyCollectionsOfPoolHoldThemAll() {
        application.withBean(Indirect.class).run(context -> {
            Indirect bean = context.getBean(Indirect.class);

            assertThat(threadOf(bean.orders().getObject())).startsWith("orders-");
            assertThat(threadOf(bean.mail().orElseThrow())).startsWith("mail-");
            assertThat(threadOf(bean.reports())).startsWith("reports-");
            assertThat(bean.images()).singleElement().isInstanceOf(ThreadPoolTaskExecutor.class);
            assertThat(bean.all()).hasSize(7).containsKey("order-sync");
        });
    }

    record Adapters(Map<String, ThreadPoolTaskExecutor> executors) {}

    @Test
    void aMapOfSpringsExecutorsHasThePoolsUnderTheNamesOfBeanMethods() {
        application
                .withBean(Adapters.class)
                .run(context -> assertThat(context.getBean(Adapters.class).executors())
                        .containsOnlyKeys(
                                "applicationTaskExecutor",
                                "orders",
                                "mail",
                                "reports",
                                "images",
                                "audit",
                                "orderSync"));
    }

    @Test
    void otherInjectionPointsGetWhatTheyGotBefore() {
        application
                .withBean(Unrelated.class)
                .withBean("text", String.class, () -> "text")
                .run(context -> assertThat(context.getBean(Unrelated.class))
                        .isEqualTo(new Unrelated(context.getBean("applicationTaskExecutor", Executor.class), "text")));
    }

    @Test
    void aParameterOfATypeThatThePoolIsNotDoesNotSilentlyGetBootsScheduler() {
        application
                .withUserConfiguration(Scheduling.class)
                .withBean(NotScheduled.class)
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("'orders'", "ThreadPoolTaskScheduler", "StandardPool"));
    }

    @ParameterizedTest
    @CsvSource({"orders, give it type: scheduled", "timer, No pool is named 'timer'"})
    void aDefaultSchedulerThatCannotBeOneStopsTheStart(String name, String cause) {
        application
                .withPropertyValues("management.pools.default-scheduler=" + name)
                .run(context -> assertThat(context).getFailure().hasMessageContaining(cause));
    }

    @Test
    void aPoolIsABeanUnderTheNameAsItWasWritten() {
        Applications.with("pools.order_sync.core-size=1")
                .run(context -> assertThat(context.getBean("order_sync"))
                        .isSameAs(context.getBean("orderSync"))
                        .isSameAs(context.getBean("order-sync")));
    }

    @ParameterizedTest
    @ValueSource(strings = {"order-sync", "orderSync"})
    void aPoolNeverReplacesABean(String name) {
        application
                .withAllowBeanDefinitionOverriding(true)
                .withBean(name, String.class, () -> "mine")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll("pools.order-sync.core-size=1", "a bean named '" + name + "'"));
    }

    @Test
    void springDoesNotShutPoolsDownItself() {
        application.run(context -> {
            ExecutorService orders = context.getBean("orders", ExecutorService.class);

            ((DefaultListableBeanFactory) context.getBeanFactory()).destroySingleton("orders");
            assertThat(orders.isShutdown()).isFalse();

            context.close();
            assertThat(orders.awaitTermination(30, TimeUnit.SECONDS)).isTrue();
        });
    }
}
