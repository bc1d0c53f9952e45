package dev.pools.engine;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pools.Outcome;
import dev.pools.Pool;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.TaskGroupStats;
import dev.pools.engine.task.Framework;
import dev.pools.settings.SettingValues;
import dev.pools.settings.SettingsRules;
import dev.pools.spring.binding.PoolsBinder;
import java.time.Duration;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.Executor;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.atomic.AtomicReference;
import java.util.function.Supplier;
import java.util.stream.Collectors;
import java.util.stream.Stream;
import org.awaitility.Awaitility;
import org.awaitility.core.ConditionFactory;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.core.task.TaskDecorator;
import org.springframework.mock.env.MockEnvironment;

/** Makes pools from properties with no Spring context, and stops them after each test. */
final class Rig implements AfterEachCallback {

    final Engines engines = new Engines(Framework.NONE);
    private final Map<Executor, PoolEngine> made = new ConcurrentHashMap<>();
    private final CountDownLatch gate = new CountDownLatch(1);

    @Nullable
    ThreadFactory factory;

    @Nullable
    RejectedExecutionHandler handler;

    @Nullable
    TaskDecorator decorator;

    @Nullable
    Supplier<Executor> context;

    static ConditionFactory eventually() {
        return Awaitility.await()
                .pollInSameThread()
                .pollDelay(Duration.ZERO)
                .pollInterval(1, MILLISECONDS)
                .atMost(30, SECONDS);
    }

    /** Takes properties such as {@code "core-size=2 max-size=4"}. */
    StandardPool pool(String properties) {
        return (StandardPool) any(properties);
    }

    /** Returns a pool whose one core thread is occupied. */
    StandardPool busyPool(String properties) {
        StandardPool pool = pool("core-size=1 " + properties);
        occupy(pool, 1);
        return pool;
    }

    Pool any(String properties) {
        String name = "p" + made.size();
        MockEnvironment environment = new MockEnvironment();
        pairs(properties).forEach((key, value) -> environment.setProperty("pools." + name + "." + key, value));
        AtomicReference<PoolEngine> engine = new AtomicReference<>();
        engine.set(engines.create(
                name,
                new PoolsBinder(environment).byName().get(name).settings(),
                new Collaborators(factory, handler, decorator, context, change -> apply(engine.get(), change))));
        made.put(engine.get().pool(), engine.get());
        if (engine.get().settings().get(Setting.PRESTART_CORE_THREADS)) {
            ((ThreadPoolExecutor) engine.get().pool()).prestartAllCoreThreads();
        }
        return engine.get().pool();
    }

    PoolEngine engineOf(Executor pool) {
        return made.get(pool);
    }

    void change(Executor pool, String properties) {
        PoolSettings change = PoolSettings.none();
        for (Map.Entry<String, String> pair : pairs(properties).entrySet()) {
            change = change.with(
                    SettingValues.parse(SettingValues.find(pair.getKey()).orElseThrow(), pair.getValue()));
        }
        apply(engineOf(pool), change);
    }

    private synchronized void apply(PoolEngine engine, PoolSettings change) {
        PoolSettings target = engine.settings().with(change);
        SettingsRules.check(target).forEach(problem -> {
            throw new IllegalArgumentException(problem.message());
        });
        engine.apply(target);
    }

    private static Map<String, String> pairs(String properties) {
        return Stream.of(properties.split(" "))
                .map(pair -> pair.split("=", 2))
                .collect(Collectors.toMap(pair -> pair[0], pair -> pair[1], (_, last) -> last));
    }

    /** Occupies this many workers until {@link #release()}. */
    void occupy(Executor pool, int workers) {
        for (int i = 0; i < workers; i++) {
            CountDownLatch started = new CountDownLatch(1);
            pool.execute(() -> {
                started.countDown();
                hold();
            });
            eventually().until(() -> started.getCount() == 0);
        }
    }

    /** Waits for {@link #release()} or an interrupt. */
    void hold() {
        waitFor(gate);
    }

    static void waitFor(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    void release() {
        gate.countDown();
    }

    /** Runs something on a new thread, and returns once that thread waits. */
    static <T> Future<T> blocked(Callable<T> call) {
        FutureTask<T> result = new FutureTask<>(call);
        Thread thread = new Thread(result);
        thread.start();
        eventually()
                .until(() -> result.isDone()
                        || thread.getState() == Thread.State.TIMED_WAITING
                        || thread.getState() == Thread.State.WAITING);
        return result;
    }

    /** Waits until exactly these outcomes, and no others, have been counted. */
    static void assertOutcomes(Pool pool, Map<Outcome, Integer> expected) {
        eventually().untilAsserted(() -> assertThat(outcomes(pool)).isEqualTo(expected));
    }

    static Map<Outcome, Integer> outcomes(Pool pool) {
        return pool.stats().tasks().outcomes().entrySet().stream()
                .filter(count -> count.getValue() > 0)
                .collect(Collectors.toMap(
                        Map.Entry::getKey, count -> count.getValue().intValue()));
    }

    /** Returns how many workers are parked with nothing to do. */
    long idleWorkers(Executor pool) {
        return engineOf(pool).parts.set.list().stream().filter(Worker::isIdle).count();
    }

    static Map<String, TaskGroupStats> byName(Pool pool) {
        return pool.stats().tasks().byName().stream().collect(Collectors.toMap(TaskGroupStats::name, group -> group));
    }

    /** Waits for a future, and returns whether it has a result. */
    static boolean succeeded(Future<?> future) {
        return catchThrowable(future::get) == null;
    }

    static Throwable failureOf(Future<?> future) {
        Throwable thrown = catchThrowable(() -> future.get(30, SECONDS));
        assertThat(thrown).isInstanceOf(ExecutionException.class);
        return thrown.getCause();
    }

    @Override
    public void afterEach(ExtensionContext context) throws InterruptedException {
        close();
    }

    void close() throws InterruptedException {
        release();
        made.values().forEach(engine -> engine.pool().shutdownNow());
        for (PoolEngine engine : made.values()) {
            assertThat(engine.pool().awaitTermination(30, SECONDS))
                    .as("%s terminates", engine.pool())
                    .isTrue();
        }
    }
}
