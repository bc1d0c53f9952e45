package dev.pools.adopt;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.REJECTION_POLICY;
import static dev.pools.control.TestRegistry.settings;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.awaitility.Awaitility.await;

import dev.pools.ChangeRequest;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.PoolStats;
import dev.pools.control.TestRegistry;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.ArrayBlockingQueue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

class AdoptedPoolTest {

    @RegisterExtension
    final TestRegistry test = new TestRegistry();

    private final PoolRegistry registry = test.registry;
    private final List<ExecutorService> made = new ArrayList<>();

    @AfterEach
    void stop() {
        made.forEach(ExecutorService::shutdownNow);
    }

    @Test
    void itIsReadInPlace() {
        ThreadPoolExecutor executor = executor(2, 4, new ArrayBlockingQueue<>(10));
        executor.setRejectedExecutionHandler((_, _) -> {});
        test.occupy(executor, 5);
        await().atMost(60, SECONDS).until(() -> executor.getActiveCount() == 2);

        registry.adopt("x", executor);

        assertThat(pool().origin()).isEqualTo(PoolSnapshot.Origin.ADOPTED);
        assertThat(pool().stats()).isEqualTo(new PoolStats(2, 2, 3, 2, 4, 7, 2, 5L, 0L, null));
        assertThat(pool().settings().get(QUEUE_CAPACITY)).isEqualTo(10);
        assertThat(pool().settings().has(REJECTION_POLICY)).isFalse();
    }

    @Test
    void itResizesInBothDirectionsAndResets() {
        ThreadPoolExecutor executor = adopt(executor(2, 4, new ArrayBlockingQueue<>(10)));

        registry.change("x", settings("core-size=8", "max-size=16", "keep-alive=5s"));
        assertThat(List.of(executor.getCorePoolSize(), executor.getMaximumPoolSize()))
                .containsExactly(8, 16);
        assertThat(executor.getKeepAliveTime(SECONDS)).isEqualTo(5);

        registry.reset("x");
        assertThat(List.of(executor.getCorePoolSize(), executor.getMaximumPoolSize()))
                .containsExactly(2, 4);
    }

    @Test
    void anUnboundedQueueHasNoCapacityAndMaxSizeGetsANote() {
        test.occupy(adopt(executor(1, 1, new LinkedBlockingQueue<>())), 3);

        assertThat(pool().stats().queueRemaining()).isNull();
        assertThat(pool().settings().has(QUEUE_CAPACITY)).isFalse();
        assertThat(registry.change("x", settings("max-size=4")).notes()).anyMatch(note -> note.contains("unbounded"));
    }

    @Test
    void anUnboundedThreadCountMayStayButCannotBeAskedFor() {
        ThreadPoolExecutor executor = adopt(executor(0, Integer.MAX_VALUE, new SynchronousQueue<>()));

        registry.change("x", settings("core-size=2"));
        assertThat(pool().stats().maximumPoolSize()).isEqualTo(Integer.MAX_VALUE);
        assertThatIllegalArgumentException().isThrownBy(() -> registry.change("x", settings("max-size=20000")));

        registry.change("x", settings("max-size=8"));
        registry.reset("x");
        assertThat(executor.getMaximumPoolSize()).isEqualTo(Integer.MAX_VALUE);
    }

    @Test
    void aSchedulersCoreIsItsMaximum() {
        adopt(new ScheduledThreadPoolExecutor(1));

        registry.change("x", settings("core-size=3"));

        assertThat(pool().stats().maximumPoolSize()).isEqualTo(3);
        assertThat(pool().settings().has(MAX_SIZE)).isFalse();
        assertThatIllegalStateException()
                .isThrownBy(() -> registry.change("x", settings("max-size=8")))
                .withMessageContaining("only [core-size]");
    }

    @Test
    void whatItsOwnerChangesIsShownAndKept() {
        ThreadPoolExecutor executor = adopt(executor(2, 10, new ArrayBlockingQueue<>(10)));
        executor.setCorePoolSize(3);
        registry.change(
                "x", ChangeRequest.of(settings("core-size=8", "max-size=12")).lasting(Duration.ofMinutes(1)));
        executor.setMaximumPoolSize(20);

        assertThat(pool().overrides()).map(PoolSnapshot.Overridden::setting).containsExactly(CORE_SIZE);
        test.pass(Duration.ofMinutes(1));

        assertThat(executor.getCorePoolSize()).isEqualTo(3);
        assertThat(executor.getMaximumPoolSize()).isEqualTo(20);
    }

    @Test
    void aRefusalByTheExecutorUndoesTheRest() {
        ThreadPoolExecutor executor = adopt(new ThreadPoolExecutor(2, 4, 60, SECONDS, new SynchronousQueue<>()) {
            @Override
            public void setCorePoolSize(int size) {
                throw new IllegalStateException("not on my watch");
            }
        });

        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.change("x", settings("core-size=8", "max-size=16")))
                .withMessageContaining("not on my watch");

        assertThat(executor.getMaximumPoolSize()).isEqualTo(4);
        assertThat(registry.history("x")).isEmpty();
    }

    @Test
    void whatItHasNoSetterForIsRefusedAsIsAnyChangeOnceStopped() {
        ThreadPoolExecutor executor = adopt(executor(2, 4, new ArrayBlockingQueue<>(10)));

        assertThatIllegalStateException().isThrownBy(() -> registry.change("x", settings("queue-capacity=5")));
        assertThatIllegalStateException().isThrownBy(() -> registry.change("x", settings("run-timeout=5s")));
        executor.shutdown();
        assertThatIllegalStateException()
                .isThrownBy(() -> registry.change("x", settings("core-size=3")))
                .withMessageContaining("stopped");
    }

    @Test
    void springsExecutorAgreesWithTheOneInsideIt() {
        ThreadPoolTaskExecutor executor = new ThreadPoolTaskExecutor();
        executor.initialize();
        made.add(executor.getThreadPoolExecutor());
        registry.adopt("x", executor);

        registry.change("x", settings("core-size=3", "max-size=5", "keep-alive=1500ms"));

        assertThat(List.of(executor.getCorePoolSize(), executor.getMaxPoolSize(), executor.getKeepAliveSeconds()))
                .containsExactly(3, 5, 2);
        assertThat(executor.getThreadPoolExecutor().getKeepAliveTime(MILLISECONDS))
                .isEqualTo(1500);
    }

    @Test
    void aTakenNameABadNameAndAnOpaqueExecutorAreRefused() {
        test.configure("p.core-size=1");
        ThreadPoolExecutor executor = adopt(executor(1, 1, new SynchronousQueue<>()));

        assertThatIllegalArgumentException().isThrownBy(() -> registry.adopt("p", executor));
        assertThatIllegalArgumentException().isThrownBy(() -> registry.adopt("a b", executor));
        assertThatIllegalArgumentException().isThrownBy(() -> registry.adopt("y", Runnable::run));
        assertThatIllegalArgumentException().isThrownBy(() -> registry.adopt("y", registry.pool("p")));
        assertThatIllegalArgumentException().isThrownBy(() -> test.configure("x.core-size=1"));
        assertThat(registry.names()).containsExactly("p", "x");
    }

    private static ThreadPoolExecutor executor(int core, int max, BlockingQueue<Runnable> queue) {
        return new ThreadPoolExecutor(core, max, 60, SECONDS, queue);
    }

    private ThreadPoolExecutor adopt(ThreadPoolExecutor executor) {
        made.add(executor);
        registry.adopt("x", executor);
        return executor;
    }

    private PoolSnapshot pool() {
        return registry.snapshot("x");
    }
}
