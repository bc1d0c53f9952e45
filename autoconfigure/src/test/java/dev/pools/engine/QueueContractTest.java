package dev.pools.engine;

import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.NANOSECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import com.google.common.collect.testing.QueueTestSuiteBuilder;
import com.google.common.collect.testing.SampleElements;
import com.google.common.collect.testing.TestQueueGenerator;
import com.google.common.collect.testing.features.CollectionFeature;
import com.google.common.collect.testing.features.CollectionSize;
import java.util.ArrayList;
import java.util.Collections;
import java.util.List;
import java.util.Queue;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicReference;
import java.util.stream.Stream;
import junit.framework.TestCase;
import junit.framework.TestSuite;
import org.junit.jupiter.api.DynamicContainer;
import org.junit.jupiter.api.DynamicNode;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.TestFactory;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

/** {@code getQueue()} keeps the contracts of {@link Queue} and {@link BlockingQueue}. */
@Timeout(120)
class QueueContractTest {

    private record Task(int number) implements Runnable {
        @Override
        public void run() {}
    }

    @RegisterExtension
    final Rig rig = new Rig();

    private BlockingQueue<Runnable> unserved(String properties) {
        StandardPool pool = rig.pool("core-size=1 " + properties);
        rig.occupy(pool, 1);
        return pool.getQueue();
    }

    @TestFactory
    Stream<DynamicNode> guavasQueueSuite() {
        return Stream.of("resizable", "linked")
                .map(type -> node(QueueTestSuiteBuilder.using(generator(unserved("queue-type=" + type)))
                        .named(type)
                        .withFeatures(
                                CollectionFeature.GENERAL_PURPOSE,
                                CollectionFeature.KNOWN_ORDER,
                                CollectionFeature.ALLOWS_NULL_QUERIES,
                                CollectionSize.ANY)
                        .createTestSuite()));
    }

    @SuppressWarnings("JdkObsolete") // Guava builds its suites on JUnit 3.
    private static DynamicNode node(junit.framework.Test test) {
        return test instanceof TestSuite suite
                ? DynamicContainer.dynamicContainer(
                        suite.getName(),
                        Collections.list(suite.tests()).stream().map(QueueContractTest::node))
                : DynamicTest.dynamicTest(test.toString(), ((TestCase) test)::runBare);
    }

    private static TestQueueGenerator<Runnable> generator(Queue<Runnable> queue) {
        return new TestQueueGenerator<>() {
            @Override
            public Queue<Runnable> create(Object... elements) {
                queue.clear();
                Stream.of(elements).forEach(element -> queue.add((Runnable) element));
                return queue;
            }

            @Override
            public SampleElements<Runnable> samples() {
                return new SampleElements<>(new Task(0), new Task(1), new Task(2), new Task(3), new Task(4));
            }

            @Override
            public Runnable[] createArray(int length) {
                return new Runnable[length];
            }

            @Override
            public Iterable<Runnable> order(List<Runnable> insertionOrder) {
                return insertionOrder;
            }
        };
    }

    @Test
    void waitsEndOnTimeOrWhenTheOtherSideActs() throws Exception {
        BlockingQueue<Runnable> queue = unserved("queue-capacity=1");
        assertThat(queue.poll(5, MILLISECONDS)).isNull();
        assertThat(queue.poll(Long.MIN_VALUE, NANOSECONDS)).isNull();

        Future<Runnable> taker = Rig.blocked(queue::take);
        queue.put(new Task(1));
        assertThat(taker.get()).isEqualTo(new Task(1));

        queue.put(new Task(2));
        assertThat(queue.offer(new Task(3), 5, MILLISECONDS)).isFalse();
        Future<Boolean> putter = Rig.blocked(() -> queue.offer(new Task(4), 1, HOURS));
        assertThat(queue.poll()).isEqualTo(new Task(2));
        assertThat(putter.get()).isTrue();
        assertThat(queue).containsExactly(new Task(4));
    }

    @Test
    void waitsEndOnAnInterrupt() {
        BlockingQueue<Runnable> queue = unserved("queue-capacity=0");
        List<Callable<?>> waits =
                List.of(queue::take, () -> queue.poll(1, HOURS), () -> queue.offer(new Task(1), 1, HOURS));

        for (Callable<?> wait : waits) {
            AtomicReference<Thread> waiter = new AtomicReference<>();
            Future<?> result = Rig.blocked(() -> {
                waiter.set(Thread.currentThread());
                return wait.call();
            });
            eventually().until(() -> waiter.get() != null);
            waiter.get().interrupt();
            assertThat(Rig.failureOf(result)).isInstanceOf(InterruptedException.class);
        }
    }

    @Test
    void drainedFuturesCanBeRunElsewhere() throws Exception {
        StandardPool pool = rig.pool("core-size=1 block-timeout=10m");
        rig.occupy(pool, 1);
        Future<String> future = pool.submit(() -> "ran");
        List<Runnable> drained = new ArrayList<>();

        assertThatThrownBy(() -> pool.getQueue().drainTo(pool.getQueue())).isInstanceOf(IllegalArgumentException.class);
        assertThat(pool.getQueue().drainTo(drained)).isEqualTo(1);
        drained.get(0).run();

        assertThat(future.get()).isEqualTo("ran");
    }
}
