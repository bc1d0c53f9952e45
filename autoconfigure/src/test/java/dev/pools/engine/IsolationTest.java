package dev.pools.engine;

import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.net.URL;
import java.net.URLClassLoader;
import java.time.Duration;
import java.util.Arrays;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CyclicBarrier;
import java.util.concurrent.Future;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** Nothing of one task or submitter sticks to a thread that the pool owns. */
@Timeout(60)
@SuppressWarnings({"ThreadLocalUsage", "ThreadPriorityCheck"})
class IsolationTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private final InheritableThreadLocal<String> user = new InheritableThreadLocal<>();

    private List<Object> attributes() {
        Thread thread = Thread.currentThread();
        return Arrays.asList(thread.getContextClassLoader(), thread.getPriority(), thread.isInterrupted(), user.get());
    }

    private static void changeThread() {
        Thread thread = Thread.currentThread();
        thread.setContextClassLoader(new URLClassLoader(new URL[0]));
        thread.setPriority(Thread.MIN_PRIORITY);
        thread.setName("changed");
        thread.setUncaughtExceptionHandler((_, _) -> {});
        thread.interrupt();
    }

    @Test
    void whatATaskChangesAboutItsThreadIsUndone() throws Exception {
        StandardPool pool = rig.pool("core-size=1");
        Callable<List<Object>> look = () -> List.of(
                attributes(),
                Thread.currentThread().getName(),
                Thread.currentThread().getUncaughtExceptionHandler());
        List<Object> before = pool.submit(look).get();
        rig.occupy(pool, 1);

        pool.execute(IsolationTest::changeThread);
        Future<List<Object>> after = pool.submit(look);
        rig.release();

        assertThat(after.get()).isEqualTo(before);
    }

    @Test
    void workersAndCallbacksHaveNothingOfTheThreadThatNeededThem() throws Exception {
        List<Object> clean = attributes();
        StandardPool pool = rig.pool("core-size=1");
        List<CompletableFuture<List<Object>>> seen = new CopyOnWriteArrayList<>();
        Thread submitter = new Thread(() -> {
            user.set("first submitter");
            changeThread();
            seen.add(CompletableFuture.supplyAsync(this::attributes, pool));
            pool.execute(rig::hold);
            for (int i = 0; i < 3; i++) {
                seen.add(pool.submitCompletable(() -> 1).handle((_, _) -> {
                    List<Object> found = attributes();
                    changeThread();
                    return found;
                }));
            }
        });
        submitter.start();
        submitter.join();
        eventually().until(() -> pool.getQueue().size() == 3);

        rig.change(pool, "queue-timeout=1ms");

        eventually().until(() -> seen.stream().allMatch(Future::isDone));
        assertThat(seen).allSatisfy(found -> assertThat(found.get()).isEqualTo(clean));
    }

    @Test
    void aThreadThatTheTimerAsksForIsNoDaemon() throws Exception {
        rig.factory = Thread::new;
        ScheduledPool pool =
                (ScheduledPool) rig.any("type=scheduled core-size=2 allow-core-thread-timeout=true keep-alive=1ms");
        CyclicBarrier both = new CyclicBarrier(2);
        Callable<Boolean> isDaemon =
                () -> both.await() >= 0 && Thread.currentThread().isDaemon();

        List<Future<Boolean>> tasks =
                List.of(pool.schedule(isDaemon, 100, MILLISECONDS), pool.schedule(isDaemon, 100, MILLISECONDS));

        assertThat(tasks).allSatisfy(task -> assertThat(task.get()).isFalse());
    }

    @ParameterizedTest
    @ValueSource(strings = {"fails", "expires", "runs too long", "is evicted", "is abandoned", "meets shutdownNow"})
    void callbacksHaveTheirOwnSubmittersContextHoweverTheTaskEnds(String ending) {
        rig.context = () -> {
            String submitters = user.get();
            return task -> {
                String saved = user.get();
                user.set(submitters);
                try {
                    task.run();
                } finally {
                    user.set(saved);
                }
            };
        };
        StandardPool pool = rig.pool("core-size=1 queue-capacity=1 rejection-policy=discard-oldest log-failures=none");
        rig.occupy(pool, ending.startsWith("runs") ? 0 : 1);
        user.set("owner");
        CompletableFuture<String> seen = CompletableFuture.runAsync(
                        () -> {
                            rig.hold();
                            throw new IllegalStateException("expected");
                        },
                        pool)
                .handle((_, _) -> user.get());
        user.set("somebody else");

        switch (ending) {
            case "fails" -> rig.release();
            case "expires" -> rig.change(pool, "queue-timeout=1ms");
            case "runs too long" -> rig.change(pool, "run-timeout=1ms");
            case "is evicted" -> pool.execute(() -> {});
            case "is abandoned" -> rig.engines.drain(Duration.ofMillis(1));
            default -> pool.shutdownNow();
        }

        eventually().until(seen::isDone);
        assertThat(seen).isCompletedWithValue("owner");
        assertThat(user.get()).isEqualTo("somebody else");
    }
}
