package dev.pools.control;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.control.TestRegistry.settings;
import static dev.pools.spring.Applications.threadOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.pools.Outcome;
import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.Pools;
import io.micrometer.core.instrument.MeterRegistry;
import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.slf4j.MDC;
import org.springframework.context.ConfigurableApplicationContext;

/** Pools that are made from code, with a context and without. */
@Timeout(120)
class CreateTest {

    @RegisterExtension
    final TestRegistry test = new TestRegistry();

    private final DefaultPoolRegistry registry = test.registry;

    @Test
    void aCreatedPoolFollowsTheDefaultsThroughReloads() {
        test.configure("defaults.queue-capacity=7", "defaults.core-size=4");
        Pool pool = registry.create("imports", settings("core-size=2"));
        assertThat(pool.settings().get(QUEUE_CAPACITY)).isEqualTo(7);

        test.configure("defaults.queue-capacity=9", "defaults.core-size=4");

        assertThat(registry.pool("imports")).isSameAs(pool);
        assertThat(pool.settings().get(QUEUE_CAPACITY)).isEqualTo(9);
        assertThat(pool.settings().get(CORE_SIZE)).isEqualTo(2);
        assertThat(registry.snapshot("imports").origin()).isEqualTo(PoolSnapshot.Origin.CREATED);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            orders    | core-size=1             | already a pool 'orders'
            two words | core-size=1             | cannot name a pool
            imports   | core-size=4 max-size=2  | max-size
            imports   | type=single core-size=2 | core-size
            """)
    void aRefusalNamesTheCauseAndLeavesNothing(String name, String keys, String cause) {
        test.configure("orders.core-size=1");

        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.create(name, settings(keys.split(" "))))
                .withMessageContaining(cause);

        assertThat(registry.names()).containsExactly("orders");
    }

    @Test
    void aReloadCannotTakeTheNameOfACreatedPool() {
        registry.create("imports", settings("core-size=2"));

        assertThatIllegalArgumentException()
                .isThrownBy(() -> test.configure("imports.core-size=3"))
                .withMessageContaining("already a pool 'imports'");
    }

    @Test
    void workersDoNotGetTheClassLoaderOfThePoolsCreator() throws Exception {
        FutureTask<Pool> creation = new FutureTask<>(() -> registry.create("imports", settings("core-size=1")));
        Thread creator = new Thread(creation);
        creator.setContextClassLoader(new URLClassLoader(new URL[0]));
        creator.start();

        assertThat(creation.get()
                        .submit(() -> Thread.currentThread().getContextClassLoader())
                        .get())
                .isSameAs(Thread.currentThread().getContextClassLoader());
    }

    @Test
    void aCreatedPoolHasMetersAndPausesAndDrainsWithTheContext() {
        TestApplications.forOverloading()
                .withPropertyValues("spring.lifecycle.timeout-per-shutdown-phase=1m")
                .run(started -> {
                    ConfigurableApplicationContext context = started.getSourceApplicationContext();
                    PoolRegistry pools = context.getBean(PoolRegistry.class);
                    MeterRegistry meters = context.getBean(MeterRegistry.class);
                    context.stop();

                    Pool pool = pools.create("imports", settings("core-size=1"));
                    Future<String> task = pool.submit(() -> "ran");

                    await().atMost(Duration.ofSeconds(60))
                            .until(() -> meters.find("pools.tasks")
                                            .tag("name", "imports")
                                            .meter()
                                    != null);
                    assertThat(task).isNotDone();
                    context.close();
                    assertThat(task.get()).isEqualTo("ran");
                    assertThat(pool.isShutdown()).isTrue();
                    assertThatIllegalStateException().isThrownBy(() -> pools.create("late", settings()));
                });
    }

    @Test
    void aPoolNeedsNoContext() throws Exception {
        Pool pool = Pools.create("alone", settings("core-size=1", "propagate-context=true"));
        try (MDC.MDCCloseable _ = MDC.putCloseable("user", "ada")) {
            assertThat(threadOf(pool)).isEqualTo("alone-1");
            assertThat(pool.submit(() -> MDC.get("user")).get()).isEqualTo("ada");
            ((ThreadPoolExecutor) pool).setMaximumPoolSize(3);
            assertThat(pool.stats().maximumPoolSize()).isEqualTo(3);
        } finally {
            pool.shutdown();
        }
        assertThat(pool.awaitTermination(60, TimeUnit.SECONDS)).isTrue();
        assertThat(pool.stats().tasks().count(Outcome.SUCCEEDED)).isEqualTo(2);
    }

    @Test
    void aPoolWithNoContextCannotNameABean() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> Pools.create("alone", settings("thread-factory=mine")))
                .withMessageContaining("no Spring context");
    }
}
