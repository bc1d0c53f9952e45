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
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledForJreRange;
import org.junit.jupiter.api.condition.JRE;

class WorkerCensusTest {

    /** Like the bean of a GraalVM native image. */
    private final ThreadMXBean describesNoThread = (ThreadMXBean) Proxy.newProxyInstance(
            getClass().getClassLoader(), new Class<?>[] {ThreadMXBean.class}, (bean, method, arguments) -> null);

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
    @Tag("java21")
    @EnabledForJreRange(min = JRE.JAVA_21)
    void soIsAVirtualOne() throws Exception {
        Object builder = Thread.class.getMethod("ofVirtual").invoke(null);
        isComputing((ThreadFactory)
                Class.forName("java.lang.Thread$Builder").getMethod("factory").invoke(builder));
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
