package dev.pools.page;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;

/** Tasks that hold their threads until this is closed. */
final class HeldTasks implements AutoCloseable {

    private final CountDownLatch released = new CountDownLatch(1);

    void hold(Executor executor, int tasks) {
        for (int task = 0; task < tasks; task++) {
            executor.execute(this::awaitRelease);
        }
    }

    private void awaitRelease() {
        try {
            released.await();
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    @Override
    public void close() {
        released.countDown();
    }
}
