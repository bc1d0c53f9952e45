package com.example.compat;

import static com.example.compat.Running.patiently;
import static com.example.compat.Running.resultOf;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.FunctionCounter;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import jakarta.annotation.PostConstruct;
import jakarta.annotation.PreDestroy;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.EnumSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.SmartLifecycle;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.context.event.EventListener;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.support.CronTrigger;
import org.springframework.util.ReflectionUtils;

/** From start to close, a pool does as well as Boot's executor. What it does better is tested on it alone. */
@Timeout(value = 100, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
@ExtendWith(OutputCaptureExtension.class)
class NoWebLifecycleParityTest {

    private static final Duration A_WHILE = Duration.ofMillis(200);

    private final Database database = new Database();

    private SpringApplicationBuilder withDatabase(Setup setup, Class<?>... beans) {
        return setup.application(beans)
                .initializers((GenericApplicationContext context) ->
                        context.registerBean("database", Database.class, () -> database));
    }

    @ParameterizedTest
    @EnumSource
    void aLastFlushFromADestroyMethodRuns(Setup setup) {
        withDatabase(setup, WaitingFlusher.class).run().close();

        assertThat(database.writes).containsExactly("open");
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aFlushThatNobodyWaitsForEndsBeforeTheBeansItUsesAreClosed(boolean lazily) {
        ConfigurableApplicationContext context = withDatabase(Setup.POOLS, SlowWriter.class, AsyncFlusher.class)
                .lazyInitialization(lazily)
                .run();
        context.getBean(AsyncFlusher.class);

        context.close();

        assertThat(database.writes).containsExactly("open");
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedOrPausedContextIsQuietUntilItStarts(Setup setup) {
        try (ConfigurableApplicationContext context = setup.start(Poller.class)) {
            AtomicInteger runs = context.getBean(Poller.class).runs;
            // Spring 7 has pause and restart, with which it sets cached test contexts aside.
            boolean canPause = ReflectionUtils.findMethod(context.getClass(), "pause") != null;
            for (String stop : List.of("stop", canPause ? "pause" : "stop")) {
                int earlier = runs.get();
                patiently().until(() -> runs.get() > earlier);

                call(context, stop);
                int whenStopped = runs.get();
                Future<?> held = work(context).submit(() -> {});
                patiently().during(A_WHILE).until(() -> runs.get() == whenStopped && !held.isDone());

                call(context, stop.equals("stop") ? "start" : "restart");
                patiently().until(() -> runs.get() > whenStopped && held.isDone());
            }
        }
    }

    @ParameterizedTest
    @EnumSource
    void stoppingWaitsForARunningTask(Setup setup) {
        try (ConfigurableApplicationContext context = setup.start()) {
            Future<?> running = runForAWhile(work(context));

            context.stop();

            assertThat(running).isDone();
        }
    }

    @ParameterizedTest
    @EnumSource
    void aRunningTaskEndsBeforeBeansAreDestroyed(Setup setup) {
        ConfigurableApplicationContext context = withDatabase(setup).run();
        CompletableFuture<Void> started = new CompletableFuture<>();
        work(context).execute(() -> {
            started.complete(null);
            database.writeSlowly();
        });
        resultOf(started);

        context.close();

        assertThat(database.writes).containsExactly("open");
    }

    @ParameterizedTest
    @EnumSource
    void aStoppedContextCloses(Setup setup) {
        ConfigurableApplicationContext context = setup.start(Poller.class);
        ThreadPoolTaskExecutor work = work(context);
        context.stop();
        Future<?> held = work.submit(() -> {});

        context.close();

        patiently().until(() -> held.isDone() && work.getThreadPoolExecutor().isTerminated());
    }

    @ParameterizedTest
    @EnumSource
    void aFailedStartDoesNotWaitForALongTask(Setup setup) {
        assertThatException()
                .isThrownBy(withDatabase(setup, Backlog.class, BrokenBean.class)::run)
                .withStackTraceContaining("Fails on purpose");
    }

    @ParameterizedTest
    @ValueSource(classes = {BrokenBean.class, BrokenLifecycle.class, BrokenListener.class})
    void howeverTheStartFailsNoTaskRunsAgainstClosedBeans(Class<?> broken, CapturedOutput output) {
        assertThatException()
                .isThrownBy(withDatabase(Setup.POOLS, Backlog.class, broken)::run)
                .withStackTraceContaining("Fails on purpose");

        assertThat(database.writes).containsExactly("open", "open");
        assertThat(output).contains("abandoned 102 tasks", "The application failed to start");
    }

    @ParameterizedTest
    @EnumSource
    void removingOneBeanLeavesTheExecutorRunning(Setup setup) {
        try (ConfigurableApplicationContext context = withDatabase(setup).run()) {
            ((DefaultListableBeanFactory) context.getBeanFactory()).destroySingleton("database");

            assertThat(resultOf(work(context).submitCompletable(() -> "ran"))).isEqualTo("ran");
        }
    }

    @ParameterizedTest
    @EnumSource
    void theDelayedTaskPolicyIsHonoured(Setup setup) {
        ConfigurableApplicationContext context = setup.start();
        timers(context).setExecuteExistingDelayedTasksAfterShutdownPolicy(false);
        Future<?> delayed = timers(context).getScheduledExecutor().schedule(() -> {}, 2, MINUTES);

        context.close();

        assertThat(delayed).isCancelled();
    }

    @ParameterizedTest
    @EnumSource
    void aTaskDueInAnHourIsCancelledQuietly(Setup setup, CapturedOutput output) {
        ConfigurableApplicationContext context = setup.start();
        Future<?> delayed = timers(context).getScheduledExecutor().schedule(() -> {}, 1, HOURS);

        context.close();

        assertThat(delayed).isCancelled();
        assertThat(output).doesNotContain("abandoned");
    }

    @ParameterizedTest
    @EnumSource
    void aTaskThatReschedulesItselfDoesNotHoldUpTheClose(Setup setup) {
        ConfigurableApplicationContext context = setup.start();
        Rescheduler task = new Rescheduler(timers(context).getScheduledExecutor());
        task.run();
        patiently().until(() -> task.runs.get() > 2);

        context.close();
    }

    @ParameterizedTest
    @EnumSource
    void aTriggersNextRunDoesNotHoldUpTheClose(Setup setup) {
        ConfigurableApplicationContext context = setup.start();
        TaskScheduler timers = context.getBean("timers", TaskScheduler.class);
        Future<?> later = timers.schedule(() -> {}, _ -> Instant.now().plusSeconds(120));
        Future<?> everySecond = timers.schedule(() -> {}, new CronTrigger("* * * * * *"));

        context.close();

        assertThat(later).isCancelled();
        assertThat(everySecond).isDone();
    }

    @Test
    void aConsumerLoopCanBeExemptFromTheDrain() {
        ConfigurableApplicationContext context = Setup.POOLS.application().run("--pools.work.await-termination=false");
        CompletableFuture<Void> loop = new CompletableFuture<>();
        CompletableFuture<Void> started = new CompletableFuture<>();
        work(context).execute(() -> {
            started.complete(null);
            awaitInterrupt();
            loop.complete(null);
        });
        resultOf(started);

        context.close();

        patiently().until(loop::isDone);
    }

    @Test
    void aSlowDrainSaysWhatItWaitsFor(CapturedOutput output) {
        ConfigurableApplicationContext context = Setup.POOLS.start();
        work(context).execute(() -> patiently().until(() -> output.getAll().contains("The shutdown waits")));

        context.close();

        assertThat(output).containsPattern("pool 'work' has 1 running \\(1 . NoWebLifecycleParityTest.aSlowDrain");
    }

    @Test
    void theLastExportCountsTheTasksOfTheDrain() {
        ConfigurableApplicationContext context = Setup.POOLS
                .application(Everything.class, Exporter.class)
                .run("--pools.loop.core-size=1", "--pools.loop.await-termination=false");
        Exporter exporter = context.getBean(Exporter.class);
        Executor loop = context.getBean("loop", Executor.class);
        loop.execute(NoWebLifecycleParityTest::awaitInterrupt);
        loop.execute(() -> {});
        runForAWhile(work(context));

        context.close();

        assertThat(exporter.lastExport).isEqualTo("1 succeeded, 2 abandoned");
    }

    private static ThreadPoolTaskExecutor work(ConfigurableApplicationContext context) {
        return context.getBean("work", ThreadPoolTaskExecutor.class);
    }

    private static ThreadPoolTaskScheduler timers(ConfigurableApplicationContext context) {
        return context.getBean("timers", ThreadPoolTaskScheduler.class);
    }

    private static void call(ConfigurableApplicationContext context, String method) {
        ReflectionUtils.invokeMethod(ReflectionUtils.findMethod(context.getClass(), method), context);
    }

    private static Future<?> runForAWhile(ThreadPoolTaskExecutor work) {
        CompletableFuture<Void> started = new CompletableFuture<>();
        Future<?> task = work.submit(() -> {
            started.complete(null);
            return new CountDownLatch(1).await(A_WHILE.toMillis(), MILLISECONDS);
        });
        resultOf(started);
        return task;
    }

    private static void awaitInterrupt() {
        try {
            new CountDownLatch(1).await();
        } catch (InterruptedException expected) {
            // That ends the task.
        }
    }

    static class Database implements AutoCloseable {

        final List<String> writes = new CopyOnWriteArrayList<>();
        final List<Thread> clients = new CopyOnWriteArrayList<>();
        private final CompletableFuture<String> state = new CompletableFuture<>();

        void write() {
            writes.add(state.getNow("open"));
        }

        void writeSlowly() {
            writes.add(state.copy()
                    .completeOnTimeout("open", A_WHILE.toMillis(), MILLISECONDS)
                    .join());
        }

        @Override
        public void close() {
            // A client that has been told to stop gets to its last write, however slow the machine.
            patiently().until(() -> clients.stream().noneMatch(Thread::isInterrupted));
            state.complete("closed");
        }
    }

    record WaitingFlusher(ThreadPoolTaskExecutor work, Database database) {
        @PreDestroy
        void flush() {
            resultOf(work.submitCompletable(database::write));
        }
    }

    static class SlowWriter {

        private final Database database;

        SlowWriter(Database database) {
            this.database = database;
        }

        @Async("work")
        void write() {
            database.writeSlowly();
        }
    }

    record AsyncFlusher(SlowWriter writer) {
        @PreDestroy
        void flush() {
            writer.write();
        }
    }

    static class Poller {

        final AtomicInteger runs = new AtomicInteger();

        @Scheduled(fixedDelay = 20, scheduler = "timers")
        void poll() {
            runs.incrementAndGet();
        }
    }

    /** Two long tasks, which write when they are interrupted, and a hundred that wait behind them. */
    record Backlog(Executor work, Database database) {
        @PostConstruct
        void fill() throws InterruptedException {
            CountDownLatch started = new CountDownLatch(2);
            for (int task = 0; task < 102; task++) {
                work.execute(() -> {
                    database.clients.add(Thread.currentThread());
                    started.countDown();
                    while (!Thread.currentThread().isInterrupted()) {
                        LockSupport.park();
                    }
                    database.write();
                    database.clients.remove(Thread.currentThread());
                });
            }
            started.await();
        }
    }

    @DependsOn("noWebLifecycleParityTest.Backlog")
    static class BrokenBean {
        BrokenBean() {
            throw new IllegalStateException("Fails on purpose");
        }
    }

    static class BrokenLifecycle implements SmartLifecycle {

        @Override
        public void start() {
            throw new IllegalStateException("Fails on purpose");
        }

        @Override
        public void stop() {}

        @Override
        public boolean isRunning() {
            return false;
        }
    }

    static class BrokenListener {
        @EventListener(ContextRefreshedEvent.class)
        void warmUp() {
            throw new IllegalStateException("Fails on purpose");
        }
    }

    static class Rescheduler implements Runnable {

        final AtomicInteger runs = new AtomicInteger();
        private final ScheduledExecutorService timers;

        Rescheduler(ScheduledExecutorService timers) {
            this.timers = timers;
        }

        @Override
        @SuppressWarnings("FutureReturnValueIgnored")
        public void run() {
            try {
                timers.schedule(this, runs.incrementAndGet() > 2 ? 120_000 : 10, MILLISECONDS);
            } catch (RejectedExecutionException closing) {
                // That ends the repetition.
            }
        }
    }

    @EnableAutoConfiguration
    static class Everything {}

    /** Reads its meters for the last time when it is closed, as a push registry does. */
    static class Exporter extends SimpleMeterRegistry {

        volatile String lastExport = "none";

        Exporter() {
            super(SimpleConfig.DEFAULT, Clock.SYSTEM);
        }

        @Override
        public void close() {
            if (!isClosed()) {
                lastExport = count("work", "succeeded") + " succeeded, " + count("loop", "abandoned") + " abandoned";
            }
            super.close();
        }

        private int count(String pool, String outcome) {
            FunctionCounter tasks =
                    get("pools.tasks").tags("name", pool, "outcome", outcome).functionCounter();
            return (int) tasks.count();
        }
    }
}
