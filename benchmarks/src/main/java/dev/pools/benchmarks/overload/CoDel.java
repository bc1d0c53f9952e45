package dev.pools.benchmarks.overload;

import java.util.concurrent.BlockingDeque;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingDeque;

/**
 * A baseline: CoDel as request queues use it, with adaptive LIFO. The queue is overloaded while the shortest wait of the
 * last interval was above a target; then a call that has waited for twice the target is dropped. While it is nearly
 * full, the newest call goes first.
 */
final class CoDel {

    private static final double INTERVAL_MILLIS = 100;
    private static final double LIFO_FROM = 0.8;

    private final BlockingDeque<Call> queue = new LinkedBlockingDeque<>(Contender.QUEUE_CAPACITY);
    private final double targetMillis;

    private double intervalEnd;
    private double shortestWait;
    private boolean overloaded;

    private CoDel(double targetMillis) {
        this.targetMillis = targetMillis;
    }

    static Contender start(Load load, int targetMillis) {
        CoDel codel = new CoDel(targetMillis);
        ExecutorService workers = Executors.newFixedThreadPool(load.threads());
        for (int i = 0; i < load.threads(); i++) {
            workers.execute(codel::work);
        }
        return new Contender("CoDel, target " + targetMillis + " ms", codel.queue::offer, workers::shutdownNow);
    }

    private void work() {
        try {
            while (!Thread.currentThread().isInterrupted()) {
                Call call = queue.size() > LIFO_FROM * Contender.QUEUE_CAPACITY ? queue.takeLast() : queue.takeFirst();
                if (!drops(call)) {
                    call.run();
                }
            }
        } catch (InterruptedException _) {
            Thread.currentThread().interrupt();
        }
    }

    private synchronized boolean drops(Call call) {
        double now = call.now();
        double waited = now - call.arrival.at();
        if (now >= intervalEnd) {
            overloaded = shortestWait > targetMillis;
            shortestWait = waited;
            intervalEnd = now + INTERVAL_MILLIS;
        }
        shortestWait = Math.min(shortestWait, waited);
        return overloaded && waited > 2 * targetMillis;
    }
}
