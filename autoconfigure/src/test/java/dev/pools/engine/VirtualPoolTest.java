package dev.pools.engine;

import static dev.pools.Outcome.SUCCEEDED;
import static dev.pools.engine.Rig.assertOutcomes;
import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Semaphore;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;

@Timeout(60)
class VirtualPoolTest {

    @RegisterExtension
    final Rig rig = new Rig();

    @Test
    void theMaximumLimitsConcurrencyAndTheRestQueues() throws Exception {
        StandardPool pool = rig.pool("type=virtual max-size=20000 queue-capacity=100");

        IntStream.range(0, 20_100).forEach(_ -> pool.execute(rig::hold));

        assertThat(pool.getPoolSize()).isEqualTo(20_000);
        assertThat(pool.getQueue()).hasSize(100);
        rig.release();
        eventually().until(() -> pool.getCompletedTaskCount() == 20_100);
        assertThat(pool.submit(() -> Thread.currentThread().toString()).get())
                .startsWith("VirtualThread")
                .contains("p0-");
    }

    @Test
    void aVirtualWorkerInheritsNothingFromItsSubmitter() throws Exception {
        @SuppressWarnings("ThreadLocalUsage")
        InheritableThreadLocal<String> user = new InheritableThreadLocal<>();
        user.set("first submitter");

        assertThat(rig.pool("type=virtual").submit(user::get).get()).isNull();
    }

    @Test
    void eachTaskHasAFreshThreadAndLeavesNothingBehind() {
        StandardPool pool = rig.pool("type=virtual max-size=2");
        @SuppressWarnings("ThreadLocalUsage")
        ThreadLocal<Object> local = new ThreadLocal<>();
        List<WeakReference<Object>> values = new CopyOnWriteArrayList<>();
        rig.occupy(pool, 2);

        for (int i = 0; i < 100; i++) {
            pool.submit(() -> {
                assertThat(local.get()).isNull();
                local.set(new Object());
                values.add(new WeakReference<>(local.get()));
            });
        }
        rig.release();

        assertOutcomes(pool, Map.of(SUCCEEDED, 102));
        eventually().pollInterval(50, MILLISECONDS).untilAsserted(() -> {
            System.gc();
            assertThat(values).allMatch(value -> value.get() == null);
        });
    }

    @Test
    void underALastingLoadThatComputesEveryTaskStartsInItsTurn() throws Exception {
        StandardPool pool = rig.pool("type=virtual max-size=100");
        Semaphore outstanding = new Semaphore(300);
        AtomicInteger started = new AtomicInteger();
        AtomicInteger mostOvertaken = new AtomicInteger();

        for (int i = 0; i < 3_000; i++) {
            int number = i;
            outstanding.acquire();
            pool.execute(() -> {
                mostOvertaken.accumulateAndGet(started.getAndIncrement() - number, Math::max);
                compute(200_000);
                outstanding.release();
            });
        }

        assertOutcomes(pool, Map.of(SUCCEEDED, 3_000));
        assertThat(mostOvertaken.get()).isLessThan(1_000);
    }

    @Test
    void aBacklogThatComputesLetsOtherVirtualThreadsRun() throws Exception {
        assertThat(tasksRunWhileAThreadNaps(rig, 100, 20_000, 200_000)).isLessThan(15_000);
    }

    @Test
    void thatHoldsForLongTasksOnOneCarrierToo() throws Exception {
        String output = ChildJvm.run(OneCarrier.class, "-Djdk.virtualThreadScheduler.parallelism=1");

        assertThat(Integer.parseInt(output.strip())).isLessThan(300);
    }

    static final class OneCarrier {

        static void main() throws Exception {
            System.out.println(tasksRunWhileAThreadNaps(new Rig(), 4, 400, 15_000_000));
        }
    }

    private static int tasksRunWhileAThreadNaps(Rig rig, int maxSize, int tasks, long nanosEach) throws Exception {
        StandardPool pool = rig.pool("type=virtual max-size=" + maxSize + " queue-capacity=" + tasks);
        CountDownLatch queued = new CountDownLatch(1);
        AtomicBoolean napsAreOver = new AtomicBoolean();
        AtomicInteger ranMeanwhile = new AtomicInteger();
        for (int i = 0; i < tasks; i++) {
            pool.submit(() -> {
                queued.await();
                if (!napsAreOver.get()) {
                    ranMeanwhile.incrementAndGet();
                    compute(nanosEach);
                }
                return null;
            });
        }
        queued.countDown();

        try (ExecutorService others = Executors.newVirtualThreadPerTaskExecutor()) {
            others.submit(() -> {
                        for (int i = 0; i < 10; i++) {
                            Thread.sleep(1);
                        }
                        return null;
                    })
                    .get();
        }
        napsAreOver.set(true);

        assertOutcomes(pool, Map.of(SUCCEEDED, tasks));
        return ranMeanwhile.get();
    }

    private static void compute(long nanos) {
        for (long end = System.nanoTime() + nanos; System.nanoTime() < end; ) {
            Thread.onSpinWait();
        }
    }
}
