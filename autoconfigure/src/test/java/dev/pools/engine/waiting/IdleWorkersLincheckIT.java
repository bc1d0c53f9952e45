package dev.pools.engine.waiting;

import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.engine.queue.FifoQueue;
import dev.pools.engine.queue.Node;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.BooleanSupplier;
import org.jetbrains.lincheck.Lincheck;
import org.jetbrains.lincheck.LincheckAssertionError;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/**
 * Model-checks the wake-up protocol on the real queue. Each worker takes one task and then blocks for good, so a task that
 * is left beside an idle worker shows as a run that never ends.
 */
class IdleWorkersLincheckIT {

    /** {@code -Dlincheck.interleavings=100000} is a thorough search. */
    private static final int INTERLEAVINGS = Integer.getInteger("lincheck.interleavings", 600);

    @ParameterizedTest
    @CsvSource({"NEVER, false", "IN_STACK, false", "ON_QUEUE, false", "ON_QUEUE, true"})
    void noTaskIsLeftBesideAnIdleWorker(Spin.Mode mode, boolean polling) {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Model model = new Model(polling);
            Thread first = model.startWorker(mode, null);
            Thread second = model.startWorker(mode, null);
            model.offer();
            model.offer();
            model.finish(2, first, second);
        });
    }

    @Test
    void norIsOneThatWasHandedOverOrMovedUp() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Model model = new Model(true);
            Thread first = model.startWorker(Spin.Mode.ON_QUEUE, null);
            Thread second = model.startWorker(Spin.Mode.IN_STACK, null);
            model.offer();
            model.idle.handOffNext();
            if (!model.idle.handOff(new Node())) {
                model.offer();
            }
            model.finish(2, first, second);
        });
    }

    @Test
    void aWorkerWhoseTimeIsUpPassesItsWakeUpOn() {
        Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
            Model model = new Model(true);
            AtomicBoolean timeIsUp = new AtomicBoolean();
            Thread staying = model.startWorker(Spin.Mode.NEVER, null);
            Thread leaving = model.startWorker(Spin.Mode.ON_QUEUE, timeIsUp);
            model.offer();
            timeIsUp.set(true);
            LockSupport.unpark(leaving);
            Model.join(leaving);
            if (model.leaverTookOne) {
                model.offer();
            }
            model.finish(model.leaverTookOne ? 2 : 1, staying);
        });
    }

    @Test
    void theCheckFindsAnOfferThatSignalsTooEarly() {
        assertThatThrownBy(() -> Lincheck.runConcurrentTest(INTERLEAVINGS, () -> {
                    Model model = new Model(false);
                    Thread worker = model.startWorker(Spin.Mode.NEVER, null);
                    model.idle.signal();
                    model.queue.offer(new Node(), 1);
                    model.finish(1, worker);
                }))
                .isInstanceOf(LincheckAssertionError.class);
    }

    /** The clock is taken out: a spin is one look, and the poller's watch is two naps. */
    private static final class Model implements TaskSource<Node> {
        final FifoQueue<Node> queue = new FifoQueue<>();
        final AtomicInteger taken = new AtomicInteger();
        final IdleWorkers<Node> idle;
        volatile boolean leaverTookOne;

        Model(boolean polling) {
            Spin spin = new Spin() {
                @Override
                public boolean isPaying() {
                    return polling;
                }

                @Override
                public boolean until(BooleanSupplier condition) {
                    return condition.getAsBoolean();
                }
            };
            BacklogPoller poller = new BacklogPoller(this) {
                private int naps;

                @Override
                protected void nap() {}

                @Override
                protected int afterNap(int activeWorkers) {
                    return ++naps % 2 == 0 ? STOP : Math.min(1, readyCount());
                }
            };
            idle = new IdleWorkers<>(this, () -> {}, spin, poller);
        }

        Thread startWorker(Spin.Mode mode, @Nullable AtomicBoolean timeIsUp) {
            Waiter<Node> waiter = new Waiter<>() {
                @Override
                protected long nanosLeft() {
                    return timeIsUp != null && timeIsUp.get() ? 0 : FOREVER;
                }
            };
            Thread thread = new Thread(() -> {
                if (idle.take(waiter, mode) != null) {
                    idle.becameActive();
                    taken.incrementAndGet();
                    if (timeIsUp != null) {
                        leaverTookOne = true;
                    }
                }
            });
            waiter.setThread(thread);
            thread.start();
            return thread;
        }

        void offer() {
            queue.offer(new Node(), 2);
            idle.signal();
        }

        void finish(int tasks, Thread... workers) {
            for (Thread worker : workers) {
                join(worker);
            }
            if (taken.get() != tasks || queue.hasNodes()) {
                throw new AssertionError("Tasks taken: " + taken);
            }
        }

        static void join(Thread thread) {
            try {
                thread.join();
            } catch (InterruptedException e) {
                throw new AssertionError(e);
            }
        }

        @Override
        public @Nullable Node poll() {
            return queue.poll();
        }

        @Override
        public boolean hasReady() {
            return queue.hasNodes();
        }

        @Override
        public int readyCount() {
            return queue.nodeCount();
        }

        @Override
        public @Nullable Node oldestReady() {
            return queue.peek();
        }

        @Override
        public long departures() {
            return queue.removedCount();
        }
    }
}
