package dev.pools.engine;

import static dev.pools.engine.Rig.eventually;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.RejectionPolicy;
import java.util.ArrayList;
import java.util.Comparator;
import java.util.List;
import java.util.NavigableSet;
import java.util.Optional;
import java.util.Set;
import java.util.SplittableRandom;
import java.util.TreeSet;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.ConcurrentSkipListSet;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.FutureTask;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.locks.LockSupport;
import java.util.concurrent.locks.ReentrantLock;
import java.util.stream.LongStream;
import org.junit.jupiter.api.Timeout;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/** The same operations on our pool and on the JDK's give the same results, exceptions and sizes. */
@Timeout(120)
class JdkEquivalenceTest {

    @RegisterExtension
    final Rig rig = new Rig();

    static LongStream seeds() {
        return LongStream.range(0, 30);
    }

    @ParameterizedTest
    @MethodSource("seeds")
    void behavesAsTheJdksPool(long seed) {
        SplittableRandom random = new SplittableRandom(seed);
        int core = random.nextInt(1, 4);
        int max = core + random.nextInt(3);
        int capacity = random.nextInt(1, 6);
        Subject ours = new Subject(
                rig.pool("keep-alive=1h core-size=" + core + " max-size=" + max + " queue-capacity=" + capacity));
        Subject jdks = new Subject(new ThreadPoolExecutor(core, max, 1, HOURS, new LinkedBlockingQueue<>(capacity)));
        try {
            for (int step = 0; step < 60; step++) {
                int operation = random.nextInt(step < 50 ? 19 : 21);
                int argument = random.nextInt(-1, 7);
                String what = "step " + step + ": operation " + operation + " with " + argument;
                assertThat(ours.perform(operation, argument, step))
                        .as(what)
                        .isEqualTo(jdks.perform(operation, argument, step));
                eventually().untilAsserted(() -> {
                    assertThat(jdks.isSettled() && ours.isSettled())
                            .as("settled after " + what)
                            .isTrue();
                    assertThat(ours.state()).as(what).isEqualTo(jdks.state());
                });
            }
        } finally {
            jdks.pool.shutdownNow();
        }
    }

    private static final class Subject {

        private final ThreadPoolExecutor pool;
        private final Thread driver = Thread.currentThread();
        private final NavigableSet<Task> running =
                new ConcurrentSkipListSet<>(Comparator.comparingInt(task -> task.number));
        private final Set<Integer> started = ConcurrentHashMap.newKeySet();
        private final Set<Thread> threads = ConcurrentHashMap.newKeySet();

        Subject(ThreadPoolExecutor pool) {
            this.pool = pool;
            pool.setThreadFactory(runnable -> {
                Thread thread = new Thread(runnable);
                threads.add(thread);
                return thread;
            });
        }

        Object perform(int operation, int argument, int step) {
            BlockingQueue<Runnable> queue = pool.getQueue();
            try {
                switch (operation) {
                    case 0, 1, 2, 3, 4, 5 -> pool.execute(new Task(step));
                    case 6, 7 -> Optional.ofNullable(running.pollFirst()).ifPresent(task -> task.finish.countDown());
                    case 8 -> {
                        // With no core and no thread, which task starts a thread first is a race in either pool.
                        pool.setCorePoolSize(argument == 0 ? 1 : argument);
                    }
                    case 9 -> pool.setMaximumPoolSize(argument);
                    case 10 -> pool.setKeepAliveTime(argument == 0 ? 1 : argument, HOURS);
                    case 11 -> pool.allowCoreThreadTimeOut(argument > 2);
                    case 12 ->
                        pool.setRejectedExecutionHandler(JdkPolicies.handlerFor(
                                List.of(RejectionPolicy.values()).get(pool.isShutdown() ? 0 : (argument + 1) % 4)));
                    case 13 -> {
                        return queue.stream().skip(argument + 1).findFirst().map(pool::remove);
                    }
                    case 14 -> {
                        return String.valueOf(queue.peek()) + queue.poll();
                    }
                    case 15 -> {
                        List<Runnable> drained = new ArrayList<>();
                        return queue.drainTo(drained, argument) + drained.toString();
                    }
                    case 16 -> {
                        return queue.removeIf(task -> ((Task) task).number % 7 == argument);
                    }
                    case 17 -> {
                        return pool.prestartCoreThread();
                    }
                    case 18 -> {
                        return pool.isShutdown() || queue.isEmpty() ? "skipped" : purgeOne(queue);
                    }
                    case 19 -> {
                        // A stopped pool of ours always throws, which the JDK's does only under its default policy.
                        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.AbortPolicy());
                        pool.shutdown();
                    }
                    default -> {
                        pool.setRejectedExecutionHandler(new ThreadPoolExecutor.AbortPolicy());
                        return pool.shutdownNow().toString();
                    }
                }
                return "done";
            } catch (RejectedExecutionException _) {
                return RejectedExecutionException.class;
            } catch (RuntimeException e) {
                return e.getClass();
            }
        }

        private List<Object> purgeOne(BlockingQueue<Runnable> queue) {
            FutureTask<Void> cancelled = new FutureTask<>(() -> null);
            boolean offered = queue.offer(cancelled);
            cancelled.cancel(false);
            int before = queue.size();
            pool.purge();
            return List.of(offered, before, queue.size());
        }

        /** Every thread is inside a task or, with nothing queued, waiting for one. */
        boolean isSettled() {
            threads.removeIf(thread -> thread.getState() == Thread.State.TERMINATED);
            return (pool.getQueue().isEmpty() || running.size() == pool.getPoolSize())
                    && threads.stream().allMatch(Subject::isWaiting)
                    && threads.size() == pool.getPoolSize()
                    && pool.getActiveCount() == running.size();
        }

        /** Waiting for a lock is only a pause on the way to something else. */
        private static boolean isWaiting(Thread thread) {
            Object blocker = LockSupport.getBlocker(thread);
            return !thread.isInterrupted()
                    && blocker != null
                    && blocker.getClass().getNestHost() != ReentrantLock.class
                    && thread.getState() != Thread.State.RUNNABLE;
        }

        List<Object> state() {
            return List.of(
                    pool.getCorePoolSize(),
                    pool.getMaximumPoolSize(),
                    pool.getKeepAliveTime(SECONDS),
                    pool.allowsCoreThreadTimeOut(),
                    pool.getRejectedExecutionHandler().getClass(),
                    pool.getPoolSize(),
                    pool.getLargestPoolSize(),
                    pool.getActiveCount(),
                    pool.getTaskCount(),
                    pool.getCompletedTaskCount(),
                    pool.getQueue().toString(),
                    pool.getQueue().remainingCapacity(),
                    pool.isShutdown(),
                    pool.isTerminating(),
                    pool.isTerminated(),
                    new TreeSet<>(started));
        }

        /** Runs until the test finishes it, or is done at once if the caller runs it. */
        private final class Task implements Runnable {

            final int number;
            final CountDownLatch finish = new CountDownLatch(1);

            Task(int number) {

                this.number = number;
            }

            @Override
            public void run() {
                started.add(number);
                if (Thread.currentThread() != driver) {
                    running.add(this);
                    Rig.waitFor(finish);
                    running.remove(this);
                }
            }

            @Override
            public String toString() {
                return "task " + number;
            }
        }
    }
}
