package dev.pools.engine;

import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.CompletableFuture.supplyAsync;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.PoolView;
import dev.pools.TaskGroupStats;
import java.lang.ref.WeakReference;
import java.util.ArrayList;
import java.util.List;
import java.util.Objects;
import java.util.Queue;
import java.util.concurrent.ConcurrentLinkedQueue;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Future;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;

/** {@code fair} and {@code max-share} on real threads. */
@Timeout(60)
class SharesTest {

    @RegisterExtension
    final Rig rig = new Rig();

    private final AtomicInteger holding = new AtomicInteger();
    private final Queue<String> started = new ConcurrentLinkedQueue<>();

    private void hold() {
        holding.incrementAndGet();
        rig.hold();
    }

    /** Submits until the view is refused, and returns how many tasks it took. */
    private int flood(PoolView view) {
        for (int accepted = 0; ; accepted++) {
            try {
                view.execute(this::hold);
            } catch (RejectedExecutionException _) {
                return accepted;
            }
        }
    }

    private void submit(PoolView view, String label, int count) {
        IntStream.range(0, count).forEach(i -> view.execute(() -> started.add(label + i)));
    }

    private List<String> releaseAndAwait(int count) {
        rig.release();
        eventually().until(() -> started.size() == count);
        return List.copyOf(started);
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void aQuietTenantOvertakesAFloodWhichKeepsItsOrder(boolean switchedOnLate) {
        StandardPool pool = rig.pool("core-size=1 fair=" + !switchedOnLate);
        rig.occupy(pool.forTenant("hog"), 1);
        submit(pool.forTenant("hog"), "hog", 500);
        submit(pool.forTenant("quiet"), "quiet", 1);

        rig.change(pool, "fair=true");

        List<String> order = releaseAndAwait(501);
        assertThat(order.indexOf("quiet0")).isLessThan(2);
        assertThat(order.stream().filter(label -> label.startsWith("hog")))
                .containsExactlyElementsOf(
                        IntStream.range(0, 500).mapToObj(i -> "hog" + i).toList());
    }

    @Test
    void tasksThatAShareHoldsBackCountAsWaiting() {
        StandardPool pool = rig.pool("core-size=4 max-share=0.5");
        rig.occupy(pool.forTenant("hog"), 2);
        submit(pool.forTenant("hog"), "hog", 7);
        eventually().until(() -> rig.idleWorkers(pool) == pool.getPoolSize() - 2);

        assertThat(pool.stats().tasks().readyCount()).isEqualTo(7);
    }

    @Test
    void aShareGrowsWithThePool() {
        StandardPool pool = rig.pool("core-size=2 max-size=4 queue-capacity=100 max-share=0.5");

        flood(pool.forTenant("hog"));

        eventually().until(() -> holding.get() == 2);
    }

    @Test
    void aThreadThatIsKeptFreeWhenALightTaskEndsGoesBackToTheFlood() {
        StandardPool pool = rig.pool("core-size=6 fair=true");
        CountDownLatch answered = new CountDownLatch(1);
        pool.forTenant("light").execute(() -> Rig.waitFor(answered));
        IntStream.range(0, 20).forEach(_ -> pool.forTenant("flood").execute(this::hold));
        eventually().until(() -> pool.stats().tasks().oldestRunning().toMillis() > 1_000);

        answered.countDown();

        eventually().until(() -> holding.get() == 6);
    }

    @Test
    void switchedOffItGoesByArrivalAgain() {
        StandardPool pool = rig.pool("core-size=1 fair=true");
        rig.occupy(pool, 1);
        submit(pool.forTenant("a"), "a", 3);
        submit(pool.forTenant("b"), "b", 1);

        rig.change(pool, "fair=false");
        submit(pool.forTenant("c"), "c", 1);

        assertThat(releaseAndAwait(5)).containsExactly("a0", "a1", "a2", "b0", "c0");
    }

    @Test
    void priorityGoesBeforeFairness() {
        StandardPool pool = rig.pool("core-size=1 fair=true");
        rig.occupy(pool, 1);
        submit(pool.forTenant("quiet"), "quiet", 1);
        submit(pool.forTenant("hog").withPriority(1), "urgent", 3);

        assertThat(releaseAndAwait(4)).containsExactly("urgent0", "urgent1", "urgent2", "quiet0");
    }

    @Test
    void aKeyKeepsItsOrderAcrossTenants() {
        StandardPool pool = rig.pool("core-size=4 fair=true max-share=0.5");

        IntStream.range(0, 200)
                .forEach(i -> pool.ordered("key").forTenant(i % 3).execute(() -> started.add("" + i)));

        assertThat(releaseAndAwait(200)).map(Integer::valueOf).isSorted();
    }

    @Test
    void aFloodIsTheOneRefusedAndIsToldWhy() {
        StandardPool pool = rig.pool("core-size=8 queue-capacity=20 fair=true");
        rig.occupy(pool.forTenant("hog"), 8);

        assertThat(flood(pool.forTenant("hog"))).isEqualTo(15);

        assertThatThrownBy(() -> pool.named("order").forTenant("hog").execute(this::hold))
                .hasMessageContaining("has no room for order, because its tenant has its share under pools.p0.fair");
        assertThat(pool.forTenant("quiet").submit(this::hold)).isNotDone();
    }

    @Test
    void underDiscardOldestAFloodDropsOnlyItsOwnTasks() {
        StandardPool pool = rig.pool("core-size=1 queue-capacity=20 fair=true rejection-policy=discard-oldest");
        rig.occupy(pool, 1);
        Future<?> quiet = pool.forTenant("quiet").submit(this::hold);

        List<Future<?>> hog = IntStream.range(0, 100)
                .<Future<?>>mapToObj(_ -> pool.forTenant("hog").submit(this::hold))
                .toList();

        assertThat(quiet).isNotDone();
        assertThat(hog.get(0)).isDone();
        assertThat(hog.get(99)).isNotDone();
    }

    @Test
    void underBlockAFloodWaitsAndOthersPassIt() throws Exception {
        StandardPool pool = rig.pool("core-size=4 queue-capacity=8 max-share=0.5 block-timeout=1m");
        flood(pool.named("hog"));
        rig.change(pool, "rejection-policy=block");

        Future<?> hog = Rig.blocked(() -> pool.named("hog").submit(this::hold));

        assertThat(pool.named("quiet").submit(() -> 1).get()).isEqualTo(1);
        assertThat(hog).isNotDone();
        rig.release();
        hog.get();
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "core-size=8",
                "core-size=2 max-size=8",
                "core-size=2 max-size=8 growth=threads-first",
                "core-size=8 max-size=64 adaptive=true"
            })
    void aLoneGroupUsesTheWholePool(String sizes) {
        flood(rig.pool(sizes + " queue-capacity=20 fair=true").forTenant("hog"));

        eventually().until(() -> holding.get() == 8);
    }

    @Test
    void aFloodLeavesAThreadFreeOnlyWhileOthersAreActive() throws Exception {
        StandardPool pool = rig.pool("core-size=8 fair=true");
        PoolView hog = pool.forTenant("hog");
        rig.occupy(hog, 5);
        pool.forTenant("quiet").submit(() -> 1).get();

        IntStream.range(0, 20).forEach(_ -> hog.execute(this::hold));

        assertThat(pool.forTenant("quiet").submit(holding::get).get()).isLessThan(3);
        eventually().until(() -> holding.get() == 3);
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "core-size=8 queue-capacity=20",
                "core-size=8 queue-capacity=20 fair=true deadline=1h",
                "core-size=2 max-size=8 queue-capacity=20",
                "core-size=2 max-size=8 queue-capacity=20 growth=threads-first",
                "core-size=8 max-size=64 adaptive=true queue-capacity=20",
                "type=cached max-size=8"
            })
    void otherNamesGoOnWhileOneHangs(String settings) throws Exception {
        assertOthersGoOn(rig.pool(settings + " max-share=0.75"));
    }

    @ParameterizedTest
    @ValueSource(ints = {0, 20})
    void soTheyDoOnVirtualThreads(int capacity) throws Exception {
        assertOthersGoOn(rig.pool("type=virtual max-size=8 max-share=0.75 queue-capacity=" + capacity));
    }

    private void assertOthersGoOn(StandardPool pool) throws Exception {
        flood(pool.named("hangs"));
        eventually().until(() -> holding.get() == 6);

        for (int i = 0; i < 50; i++) {
            assertThat(supplyAsync(holding::get, pool.named("other")).get()).isEqualTo(6);
        }
        assertThatThrownBy(() -> pool.named("hangs").execute(this::hold))
                .hasMessageContaining("because that name has its share under pools.p0.max-share");
    }

    @Test
    void aCapThatIsSetDuringAnIncidentCountsTheTasksThatRunAlready() throws Exception {
        StandardPool pool = rig.pool("core-size=4");
        Semaphore answers = new Semaphore(0);
        IntStream.range(0, 2).forEach(_ -> pool.named("hangs").execute(answers::acquireUninterruptibly));
        IntStream.range(0, 20).forEach(_ -> pool.named("hangs").execute(this::hold));
        Future<Integer> other = pool.named("other").submit(holding::get);
        eventually().until(() -> holding.get() == 2 && answers.getQueueLength() == 2);

        rig.change(pool, "max-share=0.5");
        answers.release(2);

        assertThat(other.get()).isEqualTo(2);
        eventually().until(() -> rig.idleWorkers(pool) == 2);
        assertThat(holding).hasValue(2);
    }

    @ParameterizedTest
    @CsvSource({"core-size=8 max-size=8, 4", "max-share=0.75, 3", "max-share=1, 4"})
    void aCapFollowsAChangeAtOnce(String change, int expected) {
        StandardPool pool = rig.pool("core-size=4 queue-capacity=20 max-share=0.5");
        flood(pool.named("hangs"));
        eventually().until(() -> holding.get() == 2);

        rig.change(pool, change);

        eventually().until(() -> holding.get() == expected && rig.idleWorkers(pool) == pool.getPoolSize() - expected);
    }

    @Test
    void aMillionTenantsLeaveNothingBehind() {
        StandardPool pool = rig.pool("core-size=2 fair=true rejection-policy=block block-timeout=1m");
        List<WeakReference<String>> sampled = new ArrayList<>();

        for (int i = 0; i <= 1_000_000; i++) {
            String tenant = "tenant" + i;
            if (i % 500 == 0) {
                sampled.add(new WeakReference<>(tenant));
            }
            pool.forTenant(tenant).execute(i == 500_000 ? this::hold : () -> {});
        }

        eventually().until(() -> pool.getCompletedTaskCount() == 1_000_000);
        assertThat(pool.stats().tasks().byTenant()).hasSizeLessThanOrEqualTo(TaskGroupStats.LIMIT + 1);
        System.gc();
        // The one that still runs shows that these are the very strings that the pool holds.
        assertThat(sampled.stream().map(WeakReference::get).filter(Objects::nonNull))
                .contains("tenant500000")
                .hasSizeLessThan(20);
    }

    @ParameterizedTest
    @CsvSource({
        "type=single, fair=true, strict order",
        "type=single, max-share=0.5, strict order",
        "type=cached, fair=true, has no queue",
        "queue-capacity=0, fair=true, or use max-share",
        "type=scheduled, fair=true, scheduled pool",
        "type=scheduled, max-share=0.5, scheduled pool",
        "core-size=4, max-share=0, above 0 and up to 1"
    })
    void whatCannotWorkIsRefusedWithTheReason(String settings, String change, String reason) {
        assertThatThrownBy(() -> rig.change(rig.any(settings), change)).hasMessageContaining(reason);
    }
}
