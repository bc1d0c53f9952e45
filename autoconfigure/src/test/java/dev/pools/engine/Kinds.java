package dev.pools.engine;

import java.util.stream.Stream;

/** Every type and queue, as properties for a pool of one thread and, if it has a queue, four places. */
final class Kinds {

    private Kinds() {}

    static Stream<String> queueing() {
        Stream<String> queues = Stream.of("resizable", "array", "linked", "deque", "transfer", "priority")
                .map(queue -> "core-size=1 queue-type=" + queue);
        Stream<String> types = Stream.of(
                "type=fixed core-size=1",
                "type=single",
                "type=virtual max-size=1",
                "type=scheduled core-size=1",
                "growth=threads-first core-size=0 max-size=1");
        return Stream.concat(queues, types).map(kind -> kind + " queue-capacity=4");
    }

    static Stream<String> all() {
        return Stream.concat(
                queueing(),
                Stream.of(
                        "type=cached max-size=1",
                        "core-size=1 queue-type=synchronous",
                        "core-size=1 queue-capacity=0"));
    }
}
