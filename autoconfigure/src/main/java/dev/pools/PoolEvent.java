package dev.pools;

/** Published in the application context, on a thread of its own, when something happens to a pool. */
public sealed interface PoolEvent {

    /** Returns the pool's name. */
    String pool();

    /** A pool joined the registry. */
    record Added(String pool) implements PoolEvent {}

    /** A pool's settings changed. */
    record Changed(PoolChange change) implements PoolEvent {
        @Override
        public String pool() {
            return change.pool();
        }
    }

    /** A finding was raised, or an open one has a new cause. */
    record FindingOpened(String pool, Finding finding) implements PoolEvent {}

    /** A finding cleared. It comes with the diagnosis that was last announced. */
    record FindingClosed(String pool, Finding finding) implements PoolEvent {}
}
