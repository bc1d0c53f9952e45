package dev.pools.spring.lifecycle;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.control.TestRegistry.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.ChangeRequest;
import dev.pools.Pool;
import dev.pools.PoolEvent;
import dev.pools.PoolRegistry;
import dev.pools.control.TestApplications;
import dev.pools.history.TickListener;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.TimeUnit;
import org.awaitility.core.ConditionFactory;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.event.EventListener;
import org.springframework.core.annotation.Order;
import org.springframework.core.task.TaskDecorator;

/** The tick, the events and the wiring, with and without lazy initialization. */
@ExtendWith(OutputCaptureExtension.class)
class BackgroundTest {

    private final ConditionFactory patiently = await().atMost(Duration.ofSeconds(60));

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aListenerThatThrowsOrHangsHarmsNobody(boolean lazy, CapturedOutput output) {
        try (ConfigurableApplicationContext context =
                TestApplications.of(Listeners.class).lazyInitialization(lazy).run("--pools.p.core-size=1")) {
            Listeners listeners = context.getBean(Listeners.class);
            PoolRegistry registry = context.getBean(PoolRegistry.class);

            registry.change("p", ChangeRequest.of(settings("core-size=2")).lasting(Duration.ofMillis(1)));

            patiently.until(() -> listeners.events.size() == 3 && listeners.ticks.size() >= 4);
            assertThat(listeners.events.get(0)).isEqualTo(new PoolEvent.Added("p"));
            assertThat(registry.snapshot("p").settings().get(CORE_SIZE)).isEqualTo(1);
            assertThat(listeners.ticks).startsWith("first", "second", "first", "second");
            assertThat(output.getAll()).containsOnlyOnce("It is tried again every second");

            EventDispatcher events = context.getBean(EventDispatcher.class);
            for (int batch = 1; batch <= 3; batch++) {
                for (int i = 0; i < EventDispatcher.BACKLOG / 2; i++) {
                    events.accept(new PoolEvent.Added("flood"));
                }
                int sent = 3 + batch * EventDispatcher.BACKLOG / 2;
                patiently.until(() -> listeners.events.size() == sent);
            }
            assertThat(output.getAll()).containsPattern("events wait for .*hang.*Further ones are dropped");
            listeners.release.countDown();
        }
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void whatAPoolCallsMayInjectThePoolAndTheRegistry(boolean lazy) throws Exception {
        try (ConfigurableApplicationContext context = TestApplications.of(Circular.class)
                .lazyInitialization(lazy)
                .run("--pools.p.core-size=2", "--pools.p.thread-factory=own", "--pools.p.prestart-core-threads=true")) {
            Pool pool = context.getBean("p", Pool.class);

            assertThat(pool.stats().poolSize()).isEqualTo(2);
            assertThat(pool.submit(() -> Thread.currentThread().getName()).get(30, TimeUnit.SECONDS))
                    .isEqualTo("p of [p]");
        }
    }

    static class Listeners {

        final List<PoolEvent> events = new CopyOnWriteArrayList<>();
        final List<String> ticks = new CopyOnWriteArrayList<>();
        final CountDownLatch release = new CountDownLatch(1);

        @EventListener
        @Order(1)
        void fail(PoolEvent.Changed event) {
            throw new AssertionError("broken listener");
        }

        @EventListener
        @Order(2)
        void hang(PoolEvent event) throws InterruptedException {
            release.await();
        }

        @EventListener
        @Order(3)
        void record(PoolEvent event) {
            events.add(event);
        }

        @Bean
        @Order(2)
        TickListener second() {
            return (_, _) -> ticks.add("second");
        }

        @Bean
        @Order(1)
        TickListener first() {
            return (_, _) -> {
                ticks.add("first");
                throw new AssertionError("broken tick listener");
            };
        }
    }

    static class Circular {

        @Bean
        ThreadFactory own(@Qualifier("p") Pool pool, PoolRegistry registry) {
            return task -> new Thread(task, pool.name() + " of " + registry.names());
        }

        @Bean
        TaskDecorator decorator(@Qualifier("p") Pool pool, PoolRegistry registry) {
            return task -> task;
        }
    }
}
