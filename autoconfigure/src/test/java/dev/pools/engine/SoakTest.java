package dev.pools.engine;

import static dev.pools.Setting.QUEUE_TYPE;
import static java.util.concurrent.TimeUnit.MICROSECONDS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Growth;
import dev.pools.Outcome;
import dev.pools.Pool;
import dev.pools.QueueType;
import dev.pools.RejectionPolicy;
import dev.pools.TaskStats;
import java.time.Duration;
import java.util.List;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.Future;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.atomic.AtomicIntegerArray;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.springframework.core.task.TaskRejectedException;

/**
 * Races submitting, cancelling, resizing, changes of policy, deadline and shares, and shutdown. {@code -Dsoak.tasks=100000000} is the long form.
 */
class SoakTest {

    private static final long TASKS = Long.getLong("soak.tasks", 1_000_000);
    private static final int SUBMITTERS = 4;
    private static final int TASKS_PER_ROUND = 25_000;
    private static final List<String> KINDS = List.of(
            "queue-type=resizable",
            "fair=true",
            "queue-type=resizable",
            "queue-type=priority",
            "queue-type=resizable",
            "type=scheduled");

    @Test
    void noTaskIsLostOrRunTwiceAndTheHeapStaysFlat() throws Exception {
        long rounds = TASKS / TASKS_PER_ROUND;
        long heapBefore = 0;
        ExecutorService drivers = Executors.newFixedThreadPool(SUBMITTERS);
        try {
            for (long seed = 0; seed < rounds; seed++) {
                new Round(seed).run(drivers);
                heapBefore = seed == KINDS.size() ? usedHeap() : heapBefore;
            }
        } finally {
            drivers.shutdownNow();
        }
        long growth = usedHeap() - heapBefore;
        System.out.println(TASKS + " tasks; the heap grew by " + growth / 1024 + " KB");
        assertThat(growth).isLessThan(16 << 20);
    }

    private static long usedHeap() {
        System.gc();
        return Runtime.getRuntime().totalMemory() - Runtime.getRuntime().freeMemory();
    }

    /** One pool's life. */
    private static final class Round {

        private final Rig rig = new Rig();
        private final long seed;
        private final boolean scheduled;
        private final Pool pool;
        private final AtomicIntegerArray runs = new AtomicIntegerArray(TASKS_PER_ROUND);
        private final AtomicInteger submitted = new AtomicInteger();
        private final AtomicInteger thrown = new AtomicInteger();
        private final AtomicIntegerArray inLane = new AtomicIntegerArray(8);
        private final AtomicInteger overlaps = new AtomicInteger();
        private final Future<?>[] futures = new Future<?>[TASKS_PER_ROUND];

        Round(long seed) {
            String kind = KINDS.get((int) (seed % KINDS.size()));
            this.seed = seed;
            this.scheduled = kind.contains("scheduled");
            this.pool = rig.any(kind + " core-size=2 queue-capacity=64 block-timeout=2ms");
        }

        void run(ExecutorService drivers) throws Exception {
            SplittableRandom random = new SplittableRandom(seed);
            int stopAt = TASKS_PER_ROUND - random.nextInt(500) - 1;
            List<Callable<Object>> submitters = Stream.generate(random::split)
                    .limit(SUBMITTERS)
                    .map(own -> Executors.callable(() -> submit(own, stopAt)))
                    .toList();
            for (Future<Object> submitter : drivers.invokeAll(submitters, 2, MINUTES)) {
                submitter.get();
            }
            assertThat(pool.awaitTermination(1, MINUTES))
                    .as("seed %d: %s", seed, pool)
                    .isTrue();
            check();
        }

        private void submit(SplittableRandom random, int stopAt) {
            for (int number; (number = submitted.getAndIncrement()) < TASKS_PER_ROUND; ) {
                try {
                    futures[number] = submitOne(random, number);
                } catch (TaskRejectedException _) {
                    thrown.incrementAndGet();
                }
                Future<?> earlier = futures[Math.max(0, number - random.nextInt(40))];
                if (earlier != null && random.nextInt(4) == 0) {
                    earlier.cancel(random.nextBoolean());
                }
                if (random.nextInt(400) == 0) {
                    retune(random);
                }
                if (number == stopAt && random.nextBoolean()) {
                    pool.shutdown();
                } else if (number == stopAt) {
                    pool.shutdownNow();
                }
            }
        }

        private @Nullable Future<?> submitOne(SplittableRandom random, int number) {
            Runnable task = () -> runs.incrementAndGet(number);
            int key = random.nextInt(inLane.length());
            return switch (random.nextInt(11)) {
                case 5 -> CompletableFuture.runAsync(task, pool);
                case 6 ->
                    pool.named("task " + key).forTenant(random.nextInt(200)).submit(task);
                case 7 -> (seed % 3 == 0 ? pool.withPriority(key).within(Duration.ofMillis(key)) : pool).submit(task);
                case 0, 1 -> pool.submit(task);
                case 2 -> pool.submitCompletable(task);
                case 3 ->
                    pool.ordered(key).submit(() -> {
                        overlaps.addAndGet(inLane.getAndIncrement(key));
                        task.run();
                        inLane.decrementAndGet(key);
                    });
                case 4 ->
                    pool instanceof ScheduledPool timer
                            ? timer.schedule(task, key * 50L, MICROSECONDS)
                            : pool.submit(task, key);
                default -> {
                    pool.execute(task);
                    yield null;
                }
            };
        }

        private void retune(SplittableRandom random) {
            int core = random.nextInt(5);
            RejectionPolicy policy =
                    List.of(RejectionPolicy.values()).get(random.nextInt(RejectionPolicy.values().length));
            int leastCapacity = pool.settings().get(QUEUE_TYPE) == QueueType.RESIZABLE ? 0 : 1;
            int capacity = random.nextInt(6) == 0 ? leastCapacity : 1 + random.nextInt(400);
            rig.change(
                    pool,
                    "core-size=" + core + " max-size=" + (Math.max(1, core) + random.nextInt(4))
                            + " queue-capacity=" + capacity
                            + " keep-alive=" + random.nextInt(3) + "ms queue-timeout=" + random.nextInt(3) + "ms"
                            + " rejection-policy="
                            + (scheduled && policy == RejectionPolicy.CALLER_RUNS ? RejectionPolicy.BLOCK : policy)
                            + (scheduled ? "" : shares(random, capacity))
                            + " growth="
                            + (scheduled || random.nextBoolean() ? Growth.QUEUE_FIRST : Growth.THREADS_FIRST));
        }

        /** Every other round switches deadlines and shares on and off. */
        private String shares(SplittableRandom random, int capacity) {
            boolean on = seed % 2 == 1 && random.nextBoolean();
            return " fair=" + (on && capacity > 0 && random.nextBoolean()) + " max-share="
                    + (on && random.nextBoolean() ? 0.5 : 1) + " deadline=" + (on ? random.nextInt(4) : 0) + "ms";
        }

        private void check() {
            String round = "seed " + seed;
            // The alarm for queue-timeout may still be finishing what it took out.
            Rig.eventually().untilAsserted(() -> {
                assertThat(pool.stats().tasks().ended()).as(round).isEqualTo(TASKS_PER_ROUND);
                assertThat(Stream.of(futures)
                                .filter(future -> future != null && !future.isDone())
                                .count())
                        .as(round)
                        .isZero();
            });
            TaskStats stats = pool.stats().tasks();
            long ran = 0;
            long cancelledWhileRunning = 0;
            for (int number = 0; number < TASKS_PER_ROUND; number++) {
                Future<?> future = futures[number];
                int times = runs.get(number);
                boolean cancelled = future != null && future.isCancelled();
                if (times > 1 || (times == 0 && future != null && !cancelled && Rig.succeeded(future))) {
                    throw new AssertionError(round + ": task " + number + " ran " + times + " times");
                }
                ran += times;
                cancelledWhileRunning += cancelled ? times : 0;
            }
            long countedAsRun = stats.count(Outcome.SUCCEEDED) + stats.count(Outcome.CALLER_RAN);
            assertThat(countedAsRun).as(round).isBetween(ran - cancelledWhileRunning, ran);
            assertThat(stats.count(Outcome.REJECTED)).as(round).isEqualTo(thrown.get());
            assertThat(stats.count(Outcome.FAILED)).as(round).isZero();
            assertThat(overlaps).as(round).hasValue(0);
            assertThat(pool.stats().queueSize()).as(round).isZero();
        }
    }
}
