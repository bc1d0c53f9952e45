package dev.pools.control;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.control.TestRegistry.settings;
import static dev.pools.spring.Applications.threadOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.Outcome;
import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.TaskGroupStats;
import dev.pools.spring.reload.Reloader;
import java.time.Duration;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ExecutorService;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.MapPropertySource;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

class ChildContextTest {

    private final Map<String, Object> keys =
            new HashMap<>(Map.of("pools.orders.core-size", 1, "pools.mail.core-size", 1));
    private final ConfigurableApplicationContext parent = TestApplications.of()
            .initializers(context ->
                    context.getEnvironment().getPropertySources().addLast(new MapPropertySource("shared", keys)))
            .run();
    private final ConfigurableApplicationContext child = TestApplications.of(Client.class, Mailer.class)
            .parent(parent)
            .run("--pools.mail.core-size=2", "--pools.own.core-size=1");
    private final PoolRegistry parents = parent.getBean(PoolRegistry.class);
    private final PoolRegistry childs = child.getBean(PoolRegistry.class);

    record Client(ExecutorService orders) {}

    @EnableAsync
    static class Mailer {
        @Async("orders")
        void send() {
            throw new IllegalStateException("Fails on purpose");
        }
    }

    @AfterEach
    void close() {
        child.close();
        parent.close();
    }

    @Test
    void aChildUsesItsParentsPoolUnlessItConfiguresThatDifferently() {
        assertThat(child.getBean(Client.class).orders()).isSameAs(parents.pool("orders"));
        assertThat(childs.pool("mail")).isNotSameAs(parents.pool("mail"));
        assertThat(childs.names()).containsExactly("mail", "orders", "own");
        assertThat(parents.names()).containsExactly("mail", "orders");

        childs.change("orders", settings("core-size=3"));
        assertThat(parents.snapshot("orders").overrides()).isNotEmpty();
    }

    @Test
    void aChildsAsyncMethodIsNamedAndItsFailureCounted() {
        child.getBean(Mailer.class).send();

        Pool orders = parents.pool("orders");
        await().atMost(Duration.ofSeconds(60))
                .until(() -> orders.stats().tasks().count(Outcome.FAILED) == 1);
        assertThat(orders.stats().tasks().byName())
                .extracting(TaskGroupStats::name)
                .containsExactly("Mailer.send");
    }

    @Test
    void aChildPausesAndClosesOnlyItsOwnPools() {
        child.stop();
        assertThat(threadOf(parents.pool("orders"))).startsWith("orders-");

        child.close();
        assertThat(threadOf(parents.pool("orders"))).startsWith("orders-");
        assertThat(childs.pool("own").isShutdown()).isTrue();
    }

    @Test
    void aPoolThatAReloadAddsIsTheParentsWhoeverSeesItFirst() {
        keys.put("pools.late.core-size", 1);
        keys.put("pools.orders.core-size", 5);

        child.getBean(Reloader.class).reload();

        assertThat(childs.pool("late")).isSameAs(parents.pool("late"));
        assertThat(childs.pool("orders").settings().get(CORE_SIZE)).isEqualTo(5);
        assertThat(parents.snapshot("orders").origin()).isEqualTo(PoolSnapshot.Origin.CONFIGURED);
    }
}
