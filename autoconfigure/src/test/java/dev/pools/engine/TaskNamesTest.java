package dev.pools.engine;

import static dev.pools.Outcome.FAILED;
import static dev.pools.Outcome.REJECTED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Pool;
import dev.pools.Prioritized;
import dev.pools.QueuedTasks;
import dev.pools.TaskGroupStats;
import io.micrometer.context.ContextExecutorService;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorCompletionService;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.security.concurrent.DelegatingSecurityContextExecutor;

@Timeout(60)
@ExtendWith(OutputCaptureExtension.class)
class TaskNamesTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private static final class Render implements Runnable {
        @Override
        public void run() {}
    }

    @SuppressWarnings("UnnecessaryLambda")
    private static Runnable madeEarlier() {
        return () -> {};
    }

    private static void fail() {
        throw new IllegalStateException("secret");
    }

    private String nameOf(Consumer<Pool> submission) {
        Pool pool = rig.any("core-size=1 queue-type=priority");
        submission.accept(pool);
        eventually()
                .until(() -> pool.stats().tasks().ended() > 0 && pool.stats().activeCount() == 0);
        return String.join(" ", new TreeSet<>(Rig.byName(pool).keySet()));
    }

    @Test
    void aClassIsNamedByItselfThroughEveryWrapper() {
        rig.decorator = task -> () -> task.run();

        assertThat(Stream.<Consumer<Pool>>of(
                                pool -> pool.execute(new Render()),
                                pool -> pool.submit(new Render()),
                                pool -> pool.submit(new Render(), 1),
                                pool -> pool.submitCompletable(new Render()),
                                pool -> pool.ordered(1).execute(new Render()),
                                pool -> pool.execute(Prioritized.runnable(1, new Render())),
                                pool -> CompletableFuture.runAsync(new Render(), pool),
                                pool -> new DelegatingSecurityContextExecutor(pool).execute(new Render()),
                                pool -> CompletableFuture.runAsync(
                                        new Render(),
                                        ContextExecutorService.wrap(
                                                pool,
                                                ContextSnapshotFactory.builder().build())),
                                pool -> new ExecutorCompletionService<Integer>(pool).submit(new Render(), 1))
                        .map(this::nameOf))
                .containsOnly("Render");
    }

    @Test
    void aLambdaIsNamedByItsMethod() {
        assertThat(Stream.<Consumer<Pool>>of(
                                pool -> pool.execute(() -> {}),
                                pool -> pool.submit(System::nanoTime),
                                pool -> pool.execute(madeEarlier()),
                                pool -> CompletableFuture.supplyAsync(() -> 1, pool),
                                pool -> pool.execute(new Runnable() {
                                    @Override
                                    public void run() {}
                                }))
                        .map(this::nameOf))
                .containsOnly("TaskNamesTest.aLambdaIsNamedByItsMethod");
    }

    @Test
    void aLaterStageHasTheNameOfTheOneBefore() {
        StandardPool pool = rig.pool("core-size=1");
        CompletableFuture<Void> chain =
                CompletableFuture.runAsync(rig::hold, pool).thenRunAsync(() -> {}, pool);

        rig.release();

        assertOutcomes(pool, Map.of(SUCCEEDED, 2));
        assertThat(chain).isCompleted();
        assertThat(Rig.byName(pool)).containsOnlyKeys("TaskNamesTest.aLaterStageHasTheNameOfTheOneBefore");
    }

    @Test
    void aGivenNameIsOneShortLine() {
        assertThat(nameOf(pool -> pool.named("a\nb\u2028c").execute(new Render())))
                .isEqualTo("a?b?c");
        assertThat(nameOf(pool -> {
                    pool.named("x".repeat(500) + 1).execute(new Render());
                    pool.named("x".repeat(500) + 2).execute(new Render());
                }))
                .matches("x{91}~\\w+ x{91}~\\w+");
    }

    @Test
    void pastTheLimitNamesAndTenantsCountAsOne() {
        StandardPool pool = rig.pool("core-size=2 rejection-policy=block block-timeout=1m");

        IntStream.range(0, 50_000)
                .forEach(i -> pool.named("task " + i).forTenant(i).execute(() -> {}));

        assertOutcomes(pool, Map.of(SUCCEEDED, 50_000));
        eventually()
                .untilAsserted(() -> assertThat(List.of(
                                pool.stats().tasks().byName(),
                                pool.stats().tasks().byTenant()))
                        .allSatisfy(groups -> {
                            assertThat(groups).hasSize(TaskGroupStats.LIMIT + 1);
                            assertThat(groups.stream()
                                            .mapToLong(group -> group.count(SUCCEEDED))
                                            .sum())
                                    .isEqualTo(50_000);
                        }));
    }

    @Test
    void figuresByNameAreExactAndOutliveTheWorkers() {
        StandardPool pool = rig.pool("core-size=0 max-size=1 keep-alive=1ms queue-capacity=2 log-failures=none");
        rig.occupy(pool.named("slow").forTenant("a"), 1);
        pool.named("bad").forTenant("b").submit(TaskNamesTest::fail);
        pool.named("bad").submit(TaskNamesTest::fail);

        assertThatThrownBy(() -> pool.named("late").execute(() -> {}))
                .hasMessageContainingAll("no room for late", "slow holds 1 of 1 worker");
        assertThat(rig.engineOf(pool).queuedTasks()).isEqualTo(new QueuedTasks(Map.of("bad", 2), Map.of("b", 1)));
        assertThat(Rig.byName(pool).get("slow").running()).isEqualTo(1);
        rig.release();

        eventually().until(() -> pool.getPoolSize() == 0);
        Map<String, TaskGroupStats> byName = Rig.byName(pool);
        assertThat(List.of(
                        byName.get("slow").count(SUCCEEDED),
                        byName.get("bad").count(FAILED),
                        byName.get("late").count(REJECTED)))
                .containsExactly(1L, 2L, 1L);
        assertThat(pool.stats().tasks().recentFailures()).singleElement().satisfies(failure -> {
            assertThat(List.<Object>of(failure.taskName(), failure.count(), failure.message()))
                    .containsExactly("bad", 2L, "secret");
            assertThat(failure.stack().get(0).getMethodName()).isEqualTo("fail");
        });
    }

    @ParameterizedTest
    @CsvSource({"first, 2", "all, 20", "none, 0"})
    void failuresThatFuturesCarryAreLoggedAsTheKeySays(String setting, int lines, CapturedOutput output) {
        StandardPool pool = rig.pool("core-size=1 log-failures=" + setting);

        for (int i = 0; i < 10; i++) {
            pool.named("submitted").submit(TaskNamesTest::fail);
            CompletableFuture.runAsync(TaskNamesTest::fail, pool.named("async"));
        }

        assertOutcomes(pool, Map.of(FAILED, 20));
        assertThat(output.getAll().lines().filter(line -> line.contains("failed, and its future has")))
                .hasSize(lines);
    }
}
