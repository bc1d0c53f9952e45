package dev.pools.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.within;
import static org.awaitility.Awaitility.await;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.PoolSnapshot;
import dev.pools.SizeAdvice;
import dev.pools.control.TestApplications;
import dev.pools.history.History;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.net.SocketTimeoutException;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.concurrent.Callable;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.TimeUnit;
import java.util.function.LongFunction;
import java.util.function.Predicate;
import java.util.zip.Deflater;
import org.junit.jupiter.api.Test;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.context.ApplicationContext;

/** Advice on real threads. The machine's load is given, because other programs have a say in it. */
class SizeAdviceTest {

    private static final int PROCESSORS = Runtime.getRuntime().availableProcessors();
    private static final int THREADS = 4 * PROCESSORS + 4;
    private static final double ROOM = 0.2;
    private static final double FULL = 1;

    private final ApplicationContextRunner application = TestApplications.forOverloading()
            .withPropertyValues(
                    "pools.work.core-size=" + THREADS,
                    "pools.work.queue-capacity=" + 10 * THREADS,
                    "pools.work.rejection-policy=discard");

    private volatile long sink;

    @Test
    void withTooLittleDataItSaysSoAndAnAdoptedPoolGetsNone() {
        ExecutorService foreign = Executors.newFixedThreadPool(1);
        application.run(context -> {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            registry.adopt("foreign", foreign);
            registry.pool("work").submit(() -> {}).get();

            SizeAdvice advice = registry.sizeAdvice("work").orElseThrow();
            assertThat(advice.recommendedSize()).isNull();
            assertThat(advice.reasoning()).startsWith("Too little data");
            assertThat(registry.sizeAdvice("foreign")).isEmpty();
        });
        foreign.shutdown();
    }

    @Test
    void theRateCountsTasksTurnedAwayButNotTheQuietSpellBeforeThem() {
        application.run(context -> {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            Pool pool = registry.pool("work");
            LongFunction<SizeAdvice> tick = ticker(registry, ROOM);
            assertThat(tick.apply(0)).isEqualTo(SizeAdvisor.BEFORE_ANY_TASK);
            assertThat(tick.apply(TimeUnit.SECONDS.toNanos(50))).isEqualTo(SizeAdvisor.BEFORE_ANY_TASK);

            for (int i = 0; i < 100 * THREADS; i++) {
                pool.submit(SizeAdviceTest::sleep);
            }
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> pool.stats().tasks().ended() == 100L * THREADS
                            && pool.stats().activeCount() == 0);
            SizeAdvice advice = tick.apply(TimeUnit.SECONDS.toNanos(60));

            assertThat(advice.arrivalsPerSecond()).isCloseTo(10.0 * THREADS, within(0.5));
            assertThat(advice.meanRunSeconds())
                    .isCloseTo(pool.stats().tasks().runTime().meanSeconds(), within(1e-9));

            assertThat(tick.apply(TimeUnit.SECONDS.toNanos(120)).recommendedSize())
                    .isNotNull();
            assertThat(tick.apply(TimeUnit.SECONDS.toNanos(180)).recommendedSize())
                    .isNull();
        });
    }

    @Test
    void sleepingTasksGetMoreThreadsEvenWhileOthersFillTheProcessors() {
        application.run(context -> assertNeedsMoreThreads(overload(context, FULL, SizeAdviceTest::sleep, true)));
    }

    @Test
    void virtualThreadsNeedNoCpuClock() {
        application
                .withPropertyValues("pools.work.type=virtual", "pools.work.max-size=" + THREADS)
                .run(context -> assertNeedsMoreThreads(overload(context, ROOM, SizeAdviceTest::sleep, true)));
    }

    @Test
    void aSocketReadIsBlockingThoughJavaCallsItRunnable() throws Exception {
        try (ServerSocket silent = new ServerSocket(0, 2 * THREADS, InetAddress.getLoopbackAddress())) {
            Map<Thread, Socket> connections = new ConcurrentHashMap<>();
            Callable<?> read = () -> {
                Socket socket = connections.computeIfAbsent(Thread.currentThread(), _ -> new Socket());
                if (!socket.isConnected()) {
                    socket.connect(silent.getLocalSocketAddress());
                    socket.setSoTimeout(40);
                }
                try {
                    return socket.getInputStream().read();
                } catch (SocketTimeoutException expected) {
                    return null;
                }
            };
            application.run(context -> assertNeedsMoreThreads(overload(context, ROOM, read, true)));
            for (Socket socket : connections.values()) {
                socket.close();
            }
        }
    }

    @Test
    void waitingForAProcessorIsNotBlocking() {
        Callable<?> compute = () -> {
            long value = sink;
            for (int i = 0; i < 5_000_000; i++) {
                value = value * 31 + (value >>> 7) + i;
            }
            sink = value;
            return null;
        };
        application.run(context -> {
            SizeAdvice advice = overload(context, ROOM, compute, true);

            assertThat(advice.blockingCoefficient()).isLessThan(0.5);
            assertThat(advice.recommendedSize()).isLessThanOrEqualTo(2 * PROCESSORS);
            assertThat(advice.reasoning()).contains("not counting waits for a processor");
        });
    }

    @Test
    void nativeCodeOnFullProcessorsGetsNoMoreThreads() {
        byte[] noise = new byte[1 << 19];
        new SplittableRandom(1).nextBytes(noise);
        Callable<?> compress = () -> {
            Deflater deflater = new Deflater();
            deflater.setInput(noise);
            deflater.finish();
            int length = deflater.deflate(new byte[noise.length]);
            deflater.end();
            return length;
        };
        application.run(
                context -> assertThat(overload(context, FULL, compress, false).recommendedSize())
                        .isLessThanOrEqualTo(THREADS));
    }

    private static void assertNeedsMoreThreads(SizeAdvice advice) {
        assertThat(advice.blockingCoefficient()).isGreaterThan(0.8);
        assertThat(advice.recommendedSize()).isGreaterThan(THREADS);
        assertThat(advice.reasoning()).contains("tasks a second");
    }

    /** Offers far more than the pool can take, and ticks until there is a size. */
    private static SizeAdvice overload(ApplicationContext context, double cpuLoad, Callable<?> task, boolean known) {
        PoolRegistry registry = context.getBean(PoolRegistry.class);
        LongFunction<SizeAdvice> tick = ticker(registry, cpuLoad);
        Predicate<SizeAdvice> complete =
                advice -> advice.recommendedSize() != null && (!known || advice.blockingCoefficient() != null);
        Callable<SizeAdvice> round = () -> {
            for (int i = 0; i < 30 * THREADS; i++) {
                registry.pool("work").submit(task);
            }
            return tick.apply(System.nanoTime());
        };
        return await().atMost(Duration.ofMinutes(1)).until(round, complete);
    }

    /** Returns a function that ticks an evaluator of its own at a given time, and returns the advice. */
    private static LongFunction<SizeAdvice> ticker(PoolRegistry registry, double cpuLoad) {
        WorkerSampler sampler = new WorkerSampler(registry, _ -> null, () -> cpuLoad);
        History history = new History(Clock.systemUTC(), Duration.ofSeconds(10));
        Findings findings = new Findings(ScriptedPool.thresholds(Map.of()), history, sampler, _ -> {});
        return nanos -> {
            List<PoolSnapshot> pools = List.of(registry.snapshot("work"));
            history.onTick(nanos, pools);
            sampler.onTick(nanos, pools);
            findings.onTick(nanos, pools);
            return findings.sizeAdvice(pools.get(0));
        };
    }

    private static Object sleep() throws InterruptedException {
        Thread.sleep(40);
        return null;
    }
}
