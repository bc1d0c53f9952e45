package dev.pools.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.WorkerSnapshot;
import java.lang.management.ThreadMXBean;
import java.lang.reflect.Proxy;
import java.time.Duration;
import java.util.List;
import org.junit.jupiter.api.Test;

class WorkerTimeTest {

    @Test
    void aRunnableThreadThatTheBeanDoesNotDescribeIsNotTakenToCompute() {
        // As in a native image: no thread info, and no CPU clocks.
        ThreadMXBean silent = (ThreadMXBean) Proxy.newProxyInstance(
                getClass().getClassLoader(),
                new Class<?>[] {ThreadMXBean.class},
                (_, method, _) -> method.getReturnType() == boolean.class ? false : null);
        WorkerTime time = new WorkerTime(silent);

        for (int second = 1; second <= 20; second++) {
            time.advance(second);
            time.visit(List.of(new WorkerSnapshot(Thread.currentThread(), Duration.ZERO, "Client.read", null)));
        }

        assertThat(time.split(false).blockingCoefficient()).isEqualTo(1);
        assertThat(time.split(true)).isNull();
    }
}
