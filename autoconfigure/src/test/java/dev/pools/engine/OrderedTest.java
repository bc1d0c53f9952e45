package dev.pools.engine;

import static dev.pools.Outcome.CANCELLED;
import static dev.pools.Outcome.DISCARDED;
import static dev.pools.Outcome.FAILED;
import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.Assertions.catchThrowable;

import dev.pools.PoolView;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.core.task.AsyncTaskExecutor;
import org.springframework.core.task.TaskRejectedException;

@Timeout(60)
class OrderedTest {

    @RegisterExtension
    final Rig rig = new Rig();

    @ParameterizedTest
    @ValueSource(
            strings = {
                "rejection-policy=block",
                "rejection-policy=caller-runs",
                "rejection-policy=block queue-capacity=0"
            })
    void eachKeyRunsInOrderThroughResizes(String properties) {
        StandardPool pool = rig.pool("core-size=2 max-size=4 queue-capacity=16 block-timeout=1m " + properties);
        int keys = 7;
        int tasks = 5_000;
        List<List<Integer>> ran =
                Stream.<List<Integer>>generate(ArrayList::new).limit(keys).toList();
        SplittableRandom random = new SplittableRandom(1);

        for (int i = 0; i < tasks; i++) {
            int number = i;
            int key = random.nextInt(keys);
            pool.ordered(key).execute(() -> ran.get(key).add(number));
            if (i % 100 == 0) {
                int size = random.nextInt(1, 6);
                rig.change(pool, "core-size=" + size + " max-size=" + size);
            }
        }

        eventually().until(() -> pool.stats().tasks().ended() == tasks);
        assertThat(ran).allSatisfy(numbers -> assertThat(numbers).isSorted());
        assertThat(ran.stream().mapToInt(List::size).sum()).isEqualTo(tasks);
    }

    @Test
    void aSlowKeyHoldsUpNoOther() throws Exception {
        StandardPool pool = rig.pool("core-size=2");
        IntStream.range(0, 50).forEach(_ -> pool.ordered("slow").execute(rig::hold));

        for (int key = 0; key < 50; key++) {
            assertThat(pool.ordered(key).submit(() -> "ran").get()).isEqualTo("ran");
        }
    }

    @Test
    void theTurnPassesOnHoweverATaskEnds() throws Exception {
        StandardPool pool = rig.pool("core-size=1 queue-capacity=5 rejection-policy=discard-oldest");
        rig.occupy(pool, 1);
        AsyncTaskExecutor lane = pool.ordered("key");
        Future<?> cancelledLeader = lane.submit(() -> {});
        lane.execute(() -> {});
        Future<?> cancelledFollower = lane.submit(() -> {});
        lane.execute(() -> {
            throw new IllegalStateException("expected");
        });
        Future<String> last = lane.submit(() -> "ran");

        cancelledLeader.cancel(false);
        cancelledFollower.cancel(false);
        IntStream.range(0, 3).forEach(_ -> pool.execute(() -> {}));
        pool.shutdown();
        rig.release();

        assertThat(last.get()).isEqualTo("ran");
        assertOutcomes(pool, Map.of(CANCELLED, 2, DISCARDED, 1, FAILED, 1, SUCCEEDED, 5));
    }

    @Test
    void aFinishedKeyLeavesNothingBehindEvenIfItWasChanged() {
        StandardPool pool = rig.pool("core-size=1");
        rig.occupy(pool, 1);
        List<String> key = new ArrayList<>();
        WeakReference<Object> reference = new WeakReference<>(key);
        pool.ordered(key).execute(() -> {});
        pool.ordered(key).execute(() -> {});
        key.add("changed");
        key = null;

        rig.release();

        eventually().pollInterval(50, MILLISECONDS).untilAsserted(() -> {
            System.gc();
            assertThat(reference.get()).isNull();
        });
    }

    @Test
    void aKeyThatWaitsForRoomLeavesTheIdleWorkersToOthers() throws Exception {
        StandardPool pool = rig.pool(
                "core-size=2 prestart-core-threads=true queue-capacity=3 rejection-policy=block block-timeout=10m");
        rig.occupy(pool.ordered("slow"), 1);
        IntStream.range(0, 2).forEach(_ -> pool.ordered("slow").execute(() -> {}));
        Future<?> follower = Rig.blocked(() -> pool.ordered("slow").submit(() -> {}));

        for (int key = 0; key < 200; key++) {
            assertThat(pool.ordered(key).submit(() -> "ran").get()).isEqualTo("ran");
            pool.execute(() -> {});
        }

        assertThat(follower).isNotDone();
    }

    @Test
    void blockedKeysLeaveRoomForTheOthers() {
        StandardPool pool = rig.pool("core-size=8");
        for (int key = 0; key < 7; key++) {
            PoolView blocked = pool.ordered("blocked " + key);
            rig.occupy(blocked, 1);
            assertThatThrownBy(() -> IntStream.range(0, 1_000).forEach(_ -> blocked.execute(() -> {})))
                    .isInstanceOf(TaskRejectedException.class);
        }

        for (int key = 0; key < 100; key++) {
            CountDownLatch both = new CountDownLatch(1);
            List<Future<?>> tasks = List.of(
                    pool.ordered(key).submit(() -> Rig.waitFor(both)),
                    pool.ordered(key).submit(() -> {}));
            both.countDown();
            assertThat(tasks).allMatch(Rig::succeeded);
        }
    }

    @Test
    void aKeyThatHasItsShareIsToldSoAndLosesOnlyItsOwnTasks() {
        StandardPool pool = rig.pool("core-size=2 queue-capacity=100");
        rig.occupy(pool.ordered("slow"), 1);
        rig.occupy(pool, 1);
        Future<?> other = pool.submit(() -> {});
        List<Future<?>> own = IntStream.range(0, 74)
                .<Future<?>>mapToObj(_ -> pool.ordered("slow").submit(() -> {}))
                .toList();

        assertThatThrownBy(() -> pool.ordered("slow").execute(() -> {}))
                .hasMessageContaining("earlier tasks of its key");
        rig.change(pool, "rejection-policy=discard-oldest");
        pool.ordered("slow").execute(() -> {});

        assertThat(own.get(0)).isDone();
        assertThat(other).isNotDone();
    }

    @Test
    void aCachedPoolKeepsTheLaterTasksOfARunningKey() {
        StandardPool pool = rig.pool("type=cached");
        List<Integer> ran = new CopyOnWriteArrayList<>();
        rig.occupy(pool.ordered("key"), 1);

        IntStream.range(0, 50).forEach(i -> pool.ordered("key").execute(() -> ran.add(i)));
        rig.release();

        assertOutcomes(pool, Map.of(SUCCEEDED, 51));
        assertThat(ran).isSorted();
        assertThat(pool.getLargestPoolSize()).isEqualTo(1);
    }

    @Test
    void aSinglePoolKeepsTheOrderAcrossKeys() {
        StandardPool pool = rig.pool("type=single");
        List<Integer> ran = new CopyOnWriteArrayList<>();
        rig.occupy(pool, 1);

        pool.ordered("a").execute(() -> ran.add(1));
        pool.ordered("a").execute(() -> ran.add(2));
        pool.ordered("b").execute(() -> ran.add(3));
        rig.release();

        assertOutcomes(pool, Map.of(SUCCEEDED, 4));
        assertThat(ran).containsExactly(1, 2, 3);
    }

    @Test
    void aKeyThatNeverRunsOutOfTasksLetsOthersHaveItsWorker() throws Exception {
        StandardPool pool = rig.pool("core-size=1");
        class Endless implements Runnable {
            @Override
            public void run() {
                var _ = catchThrowable(() -> pool.ordered("busy").execute(this));
            }
        }
        pool.execute(new Endless());

        for (int i = 0; i < 20; i++) {
            assertThat(pool.submit(() -> "ran").get()).isEqualTo("ran");
        }
    }

    @Test
    void aSubmitterThatWaitsForRoomForAFreeKeySleeps() {
        StandardPool pool = rig.pool("core-size=1 queue-capacity=1 rejection-policy=block block-timeout=1m");
        rig.occupy(pool, 1);
        pool.execute(() -> {});

        assertThat(Rig.blocked(() -> pool.ordered("free").submit(() -> {}))).isNotDone();
    }
}
