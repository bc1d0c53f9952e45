package dev.pools.history;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.WorkerSnapshot;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Proxy;
import java.net.InetAddress;
import java.net.ServerSocket;
import java.net.Socket;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.FutureTask;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;

class WorkerCensusTest {

    /** Like the bean of a GraalVM native image. */
    private final ThreadMXBean describesNoThread = (ThreadMXBean)
            Proxy.newProxyInstance(getClass().getClassLoader(), new Class<?>[] {ThreadMXBean.class}, (_, _, _) -> null);

    @Test
    void aSocketReadIsNotComputingEvenIfTheJvmCannotDescribeTheThread() throws Exception {
        try (ServerSocket server = new ServerSocket(0, 1, InetAddress.getLoopbackAddress());
                Socket socket = new Socket(server.getInetAddress(), server.getLocalPort())) {
            List<WorkerSnapshot> reader = started(
                    Thread::new, new FutureTask<>(() -> socket.getInputStream().read()));

            await().untilAsserted(() -> assertThat(WorkerCensus.of(reader)).isEqualTo(new WorkerCensus(0, 0, 1)));
            assertThat(WorkerCensus.of(reader, describesNoThread)).isEqualTo(new WorkerCensus(0, 0, 1));
        }
    }

    @Test
    void aThreadInJavaCodeIsComputing() {
        isComputing(Thread::new);
    }

    @Test
    void soIsAVirtualOne() {
        isComputing(Thread.ofVirtual().factory());
    }

    private static void isComputing(ThreadFactory threads) {
        AtomicBoolean done = new AtomicBoolean();
        List<WorkerSnapshot> worker = started(threads, () -> {
            while (!done.get()) {
                Thread.onSpinWait();
            }
        });
        try {
            await().untilAsserted(() -> assertThat(WorkerCensus.of(worker)).isEqualTo(new WorkerCensus(1, 0, 0)));
        } finally {
            done.set(true);
        }
    }

    private static List<WorkerSnapshot> started(ThreadFactory threads, Runnable task) {
        Thread thread = threads.newThread(task);
        thread.start();
        return List.of(new WorkerSnapshot(thread, Duration.ZERO, null, null));
    }
}
