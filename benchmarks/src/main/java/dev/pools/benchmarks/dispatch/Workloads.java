package dev.pools.benchmarks.dispatch;

import static java.util.concurrent.TimeUnit.MILLISECONDS;

import com.google.common.util.concurrent.MoreExecutors;
import dev.pools.Pool;
import java.util.Arrays;
import java.util.Collections;
import java.util.List;
import java.util.concurrent.Callable;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Future;
import java.util.concurrent.FutureTask;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.atomic.LongAdder;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import java.util.stream.IntStream;
import java.util.stream.Stream;
import org.openjdk.jmh.annotations.AuxCounters;
import org.openjdk.jmh.annotations.Benchmark;
import org.openjdk.jmh.annotations.Level;
import org.openjdk.jmh.annotations.OperationsPerInvocation;
import org.openjdk.jmh.annotations.Param;
import org.openjdk.jmh.annotations.Scope;
import org.openjdk.jmh.annotations.Setup;
import org.openjdk.jmh.annotations.State;
import org.openjdk.jmh.annotations.TearDown;
import org.openjdk.jmh.infra.BenchmarkParams;
import org.openjdk.jmh.infra.Blackhole;

/** The JMH workloads. One operation is one task, except where a method says otherwise. */
@State(Scope.Benchmark)
@SuppressWarnings("NullAway.Init")
public class Workloads {

    private static final int BATCH = 1_000;
    private static final int FAN = 16;
    private static final int KEYS = 64;
    private static final List<String> TENANTS =
            IntStream.range(0, KEYS).mapToObj(i -> "tenant " + i).toList();
    private static final int STORM_CAPACITY = 16;

    @Param("pools")
    public String contender;

    @Param("2")
    public int workers;

    private final CountDownLatch end = new CountDownLatch(1);
    private Contender pool;
    private Executor executor;

    /** What stands in for ordered keys on the other pools: one of Guava's sequential executors for each. */
    private List<Executor> sequential;

    private long tokensPerMicrosecond;

    @Setup
    public void start(BenchmarkParams params) throws Exception {
        boolean storm = params.getBenchmark().endsWith("storm");
        pool = Contender.start(contender, workers, storm ? STORM_CAPACITY : Contender.CAPACITY);
        executor = pool.executor();
        sequential = Stream.generate(() -> MoreExecutors.newSequentialExecutor(executor))
                .limit(KEYS)
                .toList();
        tokensPerMicrosecond = Long.getLong(Compare.TOKENS_PROPERTY, 500);
        // Every worker is started, so that none is started during a measurement.
        CountDownLatch started = new CountDownLatch(contender.contains("single") ? 1 : workers);
        CountDownLatch release = storm ? end : started;
        for (long i = started.getCount(); i > 0; i--) {
            executor.execute(() -> {
                started.countDown();
                await(release);
            });
        }
        started.await();
        for (int i = 0; storm && i < STORM_CAPACITY; i++) {
            executor.execute(() -> {});
        }
    }

    @TearDown
    public void stop() throws Exception {
        end.countDown();
        pool.owner().close();
    }

    /** Tasks that do nothing but count themselves. */
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void batch() {
        runAll(BATCH, CountDownLatch::countDown);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void batchOf20Micros() {
        runAll(BATCH, done -> {
            Blackhole.consumeCPU(20 * tokensPerMicrosecond);
            done.countDown();
        });
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void batchBlocking5Millis() {
        runAll(BATCH, done -> {
            LockSupport.parkNanos(MILLISECONDS.toNanos(5));
            done.countDown();
        });
    }

    /** Tasks of two names take turns, so that none shares a reading of the clock with the one before it. */
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void mixedBatch() {
        CountDownLatch done = new CountDownLatch(BATCH);
        Runnable[] tasks = {done::countDown, new CountDown(done)};
        for (int i = 0; i < BATCH; i++) {
            executor.execute(tasks[i % 2]);
        }
        await(done);
    }

    private record CountDown(CountDownLatch latch) implements Runnable {
        @Override
        public void run() {
            latch.countDown();
        }
    }

    private void runAll(int count, Consumer<CountDownLatch> work) {
        CountDownLatch done = new CountDownLatch(count);
        Runnable task = () -> work.accept(done);
        for (int i = 0; i < count; i++) {
            executor.execute(task);
        }
        await(done);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void orderedBatch() {
        CountDownLatch done = new CountDownLatch(BATCH);
        Runnable task = done::countDown;
        for (int i = 0; i < BATCH; i++) {
            (executor instanceof Pool keyed ? keyed.ordered(i % KEYS) : sequential.get(i % KEYS)).execute(task);
        }
        await(done);
    }

    /** A view is made for each task. The others have none, and get the task alone. */
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void viewBatch() {
        CountDownLatch done = new CountDownLatch(BATCH);
        Runnable task = done::countDown;
        for (int i = 0; i < BATCH; i++) {
            (executor instanceof Pool named ? named.named("quote").forTenant(TENANTS.get(i % KEYS)) : executor)
                    .execute(task);
        }
        await(done);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void stageBatch() {
        CompletableFuture<?>[] chains = new CompletableFuture<?>[BATCH / 2];
        Arrays.setAll(
                chains, _ -> CompletableFuture.supplyAsync(() -> 1, executor).thenApplyAsync(one -> one + 1, executor));
        Stream.of(chains).forEach(CompletableFuture::join);
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void submitBatch() throws Exception {
        Future<?>[] futures = new Future<?>[BATCH];
        Arrays.setAll(futures, _ -> ((ExecutorService) executor).submit(() -> 1));
        for (Future<?> future : futures) {
            future.get();
        }
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public Object invokeAllBatch() throws Exception {
        return ((ExecutorService) executor).invokeAll(Collections.<Callable<Integer>>nCopies(BATCH, () -> 1));
    }

    /** The round trip at the end keeps the cancelled tasks from filling a queue that does not drop them. */
    @Benchmark
    @OperationsPerInvocation(BATCH)
    public int cancelBatch() throws Exception {
        for (int i = 1; i < BATCH; i++) {
            ((ExecutorService) executor).submit(() -> 1).cancel(false);
        }
        return roundTrip();
    }

    @Benchmark
    @OperationsPerInvocation(FAN)
    public void fanOut() {
        CompletableFuture<?>[] parts = new CompletableFuture<?>[FAN];
        for (int i = 0; i < FAN; i++) {
            parts[i] = CompletableFuture.runAsync(() -> Blackhole.consumeCPU(2 * tokensPerMicrosecond), executor);
        }
        CompletableFuture.allOf(parts).join();
    }

    @Benchmark
    public int roundTrip() throws Exception {
        if (executor instanceof ExecutorService service) {
            return service.submit(() -> 1).get();
        }
        FutureTask<Integer> task = new FutureTask<>(() -> 1);
        executor.execute(task);
        return task.get();
    }

    /** A spin that yields to a busy thread waits out that thread's whole time slice. */
    @Benchmark
    public int crowdedRoundTrip(Crowd crowd) throws Exception {
        return roundTrip();
    }

    @Benchmark
    @OperationsPerInvocation(BATCH)
    public void asyncBatch() {
        Contender.AsyncService service = pool.asyncService();
        CompletableFuture<?>[] calls = new CompletableFuture<?>[BATCH];
        Arrays.setAll(calls, service::echo);
        CompletableFuture.allOf(calls).join();
    }

    /** Schedules a time-out and cancels it, as a request that is answered in time does. */
    @Benchmark
    public boolean scheduleAndCancel() {
        return ((ScheduledExecutorService) executor)
                .schedule(() -> {}, 100, MILLISECONDS)
                .cancel(false);
    }

    /** Every worker is held and the queue is full. */
    @Benchmark
    public Object storm() {
        try {
            executor.execute(() -> {});
            throw new IllegalStateException(contender + " was not full");
        } catch (RejectedExecutionException expected) {
            return expected;
        }
    }

    /** One task a millisecond. */
    @Benchmark
    public void paced(Starts starts) {
        pace(starts, MILLISECONDS.toNanos(1));
    }

    /** As often as a thread can sleep and wake, some 15,000 times a second: where a careless spin would cost most. */
    @Benchmark
    public void brisk(Starts starts) {
        pace(starts, 1);
    }

    private void pace(Starts starts, long pauseNanos) {
        long submitted = System.nanoTime();
        executor.execute(() -> starts.delays.add(System.nanoTime() - submitted));
        starts.tasks++;
        LockSupport.parkNanos(pauseNanos);
    }

    private static void await(CountDownLatch latch) {
        try {
            latch.await();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    /** Other threads that keep every processor busy. */
    @State(Scope.Benchmark)
    public static class Crowd {

        private final List<Thread> threads = Stream.generate(() -> new Thread(Crowd::compute))
                .limit(Runtime.getRuntime().availableProcessors())
                .toList();

        private static void compute() {
            while (!Thread.interrupted()) {
                Blackhole.consumeCPU(1_000);
            }
        }

        @Setup
        public void start() {
            threads.forEach(Thread::start);
        }

        @TearDown
        public void stop() {
            threads.forEach(Thread::interrupt);
        }
    }

    /** How long paced tasks took to start. */
    @State(Scope.Thread)
    @AuxCounters(AuxCounters.Type.EVENTS)
    public static class Starts {

        private final LongAdder delays = new LongAdder();
        private long tasks;

        @Setup(Level.Iteration)
        public void reset() {
            delays.reset();
            tasks = 0;
        }

        public double startMicros() {
            return delays.sum() / 1e3 / tasks;
        }
    }
}
