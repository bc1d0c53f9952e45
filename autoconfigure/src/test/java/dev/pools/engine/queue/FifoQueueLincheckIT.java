package dev.pools.engine.queue;

import java.util.ArrayList;
import java.util.List;
import org.jetbrains.lincheck.datastructures.IntGen;
import org.jetbrains.lincheck.datastructures.ModelCheckingOptions;
import org.jetbrains.lincheck.datastructures.Operation;
import org.jetbrains.lincheck.datastructures.Param;
import org.junit.jupiter.api.Test;

/**
 * Concurrent use of the queue looks like some sequential use of a plain list with a bound. It needs a JVM of its own:
 * Lincheck rewrites loaded classes, which lose the parameter names that Spring binds by.
 */
@Param(name = "task", gen = IntGen.class, conf = "1:3")
@Param(name = "limit", gen = IntGen.class, conf = "1:3")
public class FifoQueueLincheckIT {

    /** Scales the search: {@code -Dlincheck.scenarios=500} is a thorough one. */
    private static final int SCENARIOS = Integer.getInteger("lincheck.scenarios", 30);

    private static final int FIRST_OWN = 10;

    private final FifoQueue<Node> queue = new FifoQueue<>();

    // One thread, the owner, can offer a node, reserve a place for one and fill it, and cancel its last.
    private Node own = node(FIRST_OWN);
    private boolean holdsPlace;

    private static Node node(long number) {
        Node node = new Node();
        node.queuedAt = number;
        return node;
    }

    private Node nextOwn() {
        own = node(own.queuedAt + 1);
        return own;
    }

    @Operation(nonParallelGroup = "owner")
    public boolean offerOwn() {
        return queue.offer(nextOwn(), 3);
    }

    @Operation(nonParallelGroup = "owner")
    public boolean reserveOrFill() {
        if (holdsPlace) {
            queue.addReserved(nextOwn());
        }
        holdsPlace = !holdsPlace && queue.reserve(3);
        return holdsPlace;
    }

    @Operation(nonParallelGroup = "owner")
    public boolean cancel() {
        if (!holdsPlace) {
            return queue.remove(own);
        }
        holdsPlace = false;
        queue.release();
        return true;
    }

    @Operation
    public boolean offer(@Param(name = "task") int task, @Param(name = "limit") int limit) {
        return queue.offer(node(task), limit);
    }

    @Operation
    public long poll() {
        Node node = queue.poll();
        return node == null ? 0 : node.queuedAt;
    }

    @Operation
    public long peek() {
        Node node = queue.peek();
        return node == null ? 0 : node.queuedAt;
    }

    @Operation
    public int size() {
        return queue.size();
    }

    @Test
    void everyInterleavingTriedIsLinearizable() {
        new ModelCheckingOptions()
                .sequentialSpecification(Model.class)
                .threads(3)
                .actorsBefore(3)
                .actorsPerThread(2)
                .actorsAfter(3)
                .iterations(SCENARIOS)
                .invocationsPerIteration(200)
                .check(getClass());
    }

    public static final class Model {
        private final List<Integer> tasks = new ArrayList<>();
        private int own = FIRST_OWN;
        private boolean holdsPlace;

        public boolean offerOwn() {
            return offer(++own, 3);
        }

        public boolean reserveOrFill() {
            if (holdsPlace) {
                tasks.add(++own);
            }
            holdsPlace = !holdsPlace && size() < 3;
            return holdsPlace;
        }

        public boolean cancel() {
            boolean cancelled = holdsPlace || tasks.remove(Integer.valueOf(own));
            holdsPlace = false;
            return cancelled;
        }

        public boolean offer(int task, int limit) {
            return size() < limit && tasks.add(task);
        }

        public long poll() {
            return tasks.isEmpty() ? 0 : tasks.removeFirst();
        }

        public long peek() {
            return tasks.isEmpty() ? 0 : tasks.get(0);
        }

        public int size() {
            return tasks.size() + (holdsPlace ? 1 : 0);
        }
    }
}
