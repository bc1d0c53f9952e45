package dev.pools.engine.queue;

import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import org.junit.jupiter.api.Test;

/** Whose tasks get the last places of a queue with shares. */
class SortedQueueTest {

    private static final int CAPACITY = 1_000;

    private static final class Task extends Node {
        final String group;

        Task(String group) {
            this.group = group;
        }
    }

    private final SortedQueue<Task> queue = new SortedQueue<>(new FifoQueue<>(), new SortedQueue.Traits<>() {
        @Override
        public Object groupOf(Task task) {
            return task.group;
        }

        @Override
        public int rankOf(Task task) {
            return 0;
        }

        @Override
        public long expectedNanos(Task task) {
            return 0;
        }

        @Override
        public int threads() {
            return 8;
        }
    });

    SortedQueueTest() {
        queue.configure(true, 1, 0);
    }

    /** Returns how many were taken. */
    private int offer(String group, int count) {
        int taken = 0;
        while (taken < count && queue.offer(new Task(group), CAPACITY)) {
            taken++;
        }
        return taken;
    }

    private void endOne(String group, long millis) {
        Task task = new Task(group);
        queue.tryStart(task, SortedQueue.Start.ALWAYS);
        queue.ended(task, MILLISECONDS.toNanos(millis), 0);
    }

    @Test
    void theGroupWithTheMostWorkIsRefusedAndNotTheOneThatPiledUpBehindIt() {
        offer("quick", 580);
        offer("slow", 170);
        endOne("quick", 30);
        endOne("slow", 3_000);

        assertThat(offer("slow", CAPACITY)).isLessThan(50);
        assertThat(offer("quick", 100)).isEqualTo(100);
    }

    @Test
    void aFloodOfShortTasksStillLeavesRoomForAFewLongOnes() {
        offer("long", 10);
        endOne("long", 10_000);

        assertThat(offer("flood", CAPACITY)).isLessThan(900);
        assertThat(offer("long", 20)).isEqualTo(20);
        assertThat(offer("newcomer", 20)).isEqualTo(20);
    }

    @Test
    void aFloodWhoseTasksHangGetsThreeQuarters() {
        offer("quiet", 2);
        endOne("quiet", 40);
        queue.tryStart(new Task("hanging"), SortedQueue.Start.ALWAYS);

        assertThat(2 + offer("hanging", CAPACITY)).isEqualTo(750);
    }

    @Test
    void aGroupWhoseTaskHungIsSoonServedAgain() {
        offer("other", 500);
        endOne("other", 10);
        offer("recovered", 1);
        endOne("recovered", 60_000);

        int before = 0;
        for (Task task = queue.poll(); task.group.equals("other"); task = queue.poll()) {
            before++;
            queue.ended(task, MILLISECONDS.toNanos(10), 0);
        }

        assertThat(before).as("tasks of 10 ms that went first").isLessThan(250);
    }

    @Test
    void amongEqualTasksAFloodGetsThreeQuarters() {
        offer("quiet", 2);
        endOne("quiet", 40);
        offer("flood", 10);
        endOne("flood", 40);

        assertThat(2 + 10 + offer("flood", CAPACITY)).isEqualTo(750);
    }
}
