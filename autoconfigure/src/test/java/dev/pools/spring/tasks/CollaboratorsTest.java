package dev.pools.spring.tasks;

import static dev.pools.spring.Applications.resultOf;
import static dev.pools.spring.Applications.threadOf;
import static java.util.concurrent.Executors.callable;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.spring.Applications;
import dev.pools.spring.Occupied;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.Ordered;
import org.springframework.core.task.TaskDecorator;

/** The application's factories, handlers and decorators. */
class CollaboratorsTest {

    private final ApplicationContextRunner application = Applications.with("pools.orders.core-size=1");
    private final List<String> calls = new CopyOnWriteArrayList<>();

    record Marking(int order, List<String> calls) implements TaskDecorator, Ordered {
        @Override
        public Runnable decorate(Runnable task) {
            return () -> {
                calls.add("decorator " + order);
                task.run();
            };
        }

        @Override
        public int getOrder() {
            return order;
        }
    }

    /** Plays all three parts, and needs the pool that needs it. */
    record Circular(Executor orders, PoolRegistry registry)
            implements TaskDecorator, ThreadFactory, RejectedExecutionHandler {
        @Override
        public Runnable decorate(Runnable task) {
            return task;
        }

        @Override
        public Thread newThread(Runnable worker) {
            return new Thread(worker, "circular");
        }

        @Override
        public void rejectedExecution(Runnable task, ThreadPoolExecutor pool) {
            task.run();
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"standard", "scheduled"})
    void decoratorsApplyOnceAndInOrderOnEverySubmitPath(String type) {
        application
                .withPropertyValues("pools.orders.type=" + type)
                .withBean("second", TaskDecorator.class, () -> new Marking(2, calls))
                .withBean("first", TaskDecorator.class, () -> new Marking(1, calls))
                .run(context -> {
                    Pool pool = context.getBean(Pool.class);

                    assertDecorated(pool::execute);
                    assertDecorated(pool::submit);
                    assertDecorated(task -> pool.submit(callable(task)));
                    assertDecorated(pool::submitCompletable);
                    assertDecorated(task -> pool.submitCompletable(callable(task)));
                    assertDecorated(task -> CompletableFuture.runAsync(task, pool));
                    assertDecorated(pool.ordered("key")::execute);
                    assertDecorated(task -> invoke(() -> pool.invokeAll(List.of(callable(task)))));
                    assertDecorated(task -> invoke(() -> pool.invokeAny(List.of(callable(task)))));
                    if (pool instanceof ScheduledExecutorService scheduler) {
                        assertDecorated(task -> scheduler.schedule(task, 0, SECONDS));
                    }
                });
    }

    @Test
    void aPoolWithNothingToDecorateItGetsNoDecorator() {
        application.run(context -> assertThat(
                        context.getBean(ApplicationCollaborators.class).decorator())
                .isNull());
    }

    @Test
    void aFactoryHandlerOrDecoratorMayInjectThePoolThatUsesIt() {
        application
                .withBean("circular", Circular.class)
                .withPropertyValues(
                        "pools.orders.thread-factory=circular",
                        "pools.orders.rejection-handler=circular",
                        "pools.orders.queue-capacity=1")
                .run(context -> {
                    Pool pool = context.getBean(Pool.class);

                    assertThat(threadOf(pool)).isEqualTo("circular");

                    try (Occupied worker = new Occupied(pool)) {
                        pool.execute(() -> {});
                        assertThat(threadOf(pool)).isEqualTo(Applications.threadName());
                    }
                });
    }

    @Test
    void prestartedThreadsComeFromTheFactory() {
        application
                .withBean("mine", ThreadFactory.class, () -> worker -> new Thread(worker, "mine"))
                .withPropertyValues("pools.orders.thread-factory=mine", "pools.orders.prestart-core-threads=true")
                .run(context -> {
                    Pool pool = context.getBean(Pool.class);

                    assertThat(pool.stats().poolSize()).isEqualTo(1);
                    assertThat(threadOf(pool)).isEqualTo("mine");
                });
    }

    @Test
    void aMissingOrMistypedBeanStopsTheStartAndNamesThoseThatWouldDo() {
        application
                .withBean("mine", ThreadFactory.class, () -> Thread::new)
                .withPropertyValues("pools.orders.thread-factory=mien", "pools.defaults.rejection-handler=mine")
                .run(context -> assertThat(context)
                        .getFailure()
                        .hasMessageContainingAll(
                                "pools.orders.thread-factory=mien",
                                "No ThreadFactory bean is named 'mien': define one, or use one of mine",
                                "pools.defaults.rejection-handler=mine",
                                "No RejectedExecutionHandler bean is named 'mine'"));
    }

    private void assertDecorated(Consumer<Runnable> submit) {
        calls.clear();
        CompletableFuture<List<String>> before = new CompletableFuture<>();

        submit.accept(() -> before.complete(List.copyOf(calls)));

        assertThat(resultOf(before)).containsExactly("decorator 2", "decorator 1");
    }

    private static void invoke(Callable<?> call) {
        try {
            call.call();
        } catch (Exception e) {
            throw new AssertionError(e);
        }
    }
}
