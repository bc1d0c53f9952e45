package dev.pools.engine.waiting;

import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

@Timeout(60)
class BlockedSubmittersTest {

    private final BlockedSubmitters blocked = new BlockedSubmitters();

    @Test
    void anInterruptedSubmitterGetsNoRoom() {
        Thread.currentThread().interrupt();

        assertThatThrownBy(() -> blocked.await(() -> true, false, MINUTES.toNanos(1)))
                .isInstanceOf(InterruptedException.class);
    }

    @Test
    void aNewcomerDoesNotSpinPastOneWhoHasWaited() throws Exception {
        AtomicBoolean room = new AtomicBoolean();
        CountDownLatch waiting = new CountDownLatch(1);
        FutureTask<Boolean> first = new FutureTask<>(() -> blocked.await(
                () -> {
                    waiting.countDown();
                    return room.get();
                },
                true,
                MINUTES.toNanos(1)));
        new Thread(first).start();
        waiting.await();
        Thread.sleep(5);

        AtomicInteger attempts = new AtomicInteger();
        boolean admitted = blocked.await(() -> attempts.incrementAndGet() > 10, false, 1_000_000);
        room.set(true);
        blocked.signal();

        assertThat(admitted).isFalse();
        assertThat(first.get()).isTrue();
    }
}
