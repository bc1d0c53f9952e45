package dev.pools.benchmarks.overload;

import java.util.concurrent.RejectedExecutionException;
import java.util.function.Consumer;

/** A running executor under test. Its intake never blocks, and drops a call or throws if it refuses it. */
record Contender(String name, Consumer<Call> intake, AutoCloseable owner) {

    /** The default of Pools, which the peers with a queue and no advice on its size get too. */
    static final int QUEUE_CAPACITY = 1_000;

    void submit(Call call) {
        try {
            intake.accept(call);
        } catch (RejectedExecutionException refused) {
            // The call shows as never started.
        }
    }
}
