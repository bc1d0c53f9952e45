package dev.pools.engine.queue;

/** Chooses what a scan takes out of a queue. It is called under a lock, so it runs none of the application's code. */
@FunctionalInterface
public interface Picker<N> {

    boolean takes(N node);

    /** Returns whether to pass over this node and all that came after it in the same line. */
    default boolean stopsAt(N node) {
        return false;
    }
}
