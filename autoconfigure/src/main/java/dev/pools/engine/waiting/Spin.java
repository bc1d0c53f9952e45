package dev.pools.engine.waiting;

import java.util.function.BooleanSupplier;

/**
 * A short, yielding wait before a thread parks, kept up only while it costs less than being woken would. Once it stops
 * paying it is tried again ever more rarely, down to once in a thousand waits.
 *
 * <p>Threads share one without locking: a lost update only delays a change of mind.
 */
public class Spin {

    /** Where an idle worker may spin. */
    public enum Mode {
        NEVER,
        /** As a searcher, watching the queue. */
        ON_QUEUE,
        /** In the stack, where a hand-off can find it. */
        IN_STACK
    }

    /** Long enough for a parked thread on the other side to wake, so that two threads can fall into step. */
    public static final long LIMIT_NANOS = 40_000;

    /** About the processor time that parking and being woken take. */
    private static final long PAYS_NANOS = 10_000;

    /** A yield that takes this long means that the processors are busy, and then a parked thread starts sooner. */
    private static final long CROWDED_NANOS = 500_000;

    /** About as long as a yield takes. Two threads that keep step on two cores then need none. */
    private static final int PAUSES_BEFORE_YIELDING = 16;

    private static final int CROWDED_PAUSE_FACTOR = 16;
    private static final int TRIAL_CREDIT = 4;
    private static final int MAX_CREDIT = 32;
    private static final int MIN_PAUSE = 2;
    private static final int MAX_PAUSE = 1_024;

    private int credit = TRIAL_CREDIT;
    private int nextPause = MIN_PAUSE;
    private int waitsToSkip;

    public boolean isWorthTrying() {
        int left = waitsToSkip;
        if (left > 0) {
            waitsToSkip = left - 1;
        }
        return left <= 0;
    }

    /** Returns whether recent waits were short. */
    public boolean isPaying() {
        return credit > TRIAL_CREDIT;
    }

    /** Pauses, and then yields, until a condition holds, and returns false if that takes too long. */
    public boolean until(BooleanSupplier condition) {
        long start = System.nanoTime();
        for (int i = 0; i < PAUSES_BEFORE_YIELDING; i++) {
            if (condition.getAsBoolean()) {
                learnFromSuccess(System.nanoTime() - start);
                return true;
            }
            Thread.onSpinWait();
        }
        for (long spun = 0; spun < LIMIT_NANOS; ) {
            giveWay();
            boolean met = condition.getAsBoolean();
            long elapsed = System.nanoTime() - start;
            if (elapsed - spun > CROWDED_NANOS) {
                learn(-MAX_CREDIT / 2, CROWDED_PAUSE_FACTOR);
                return met;
            }
            if (met) {
                // Time that the last yield gave to other threads was not spent spinning.
                learnFromSuccess(spun);
                return true;
            }
            spun = elapsed;
        }
        learn(-TRIAL_CREDIT, 1);
        return false;
    }

    private void learnFromSuccess(long spunNanos) {
        learn(spunNanos <= PAYS_NANOS ? 1 : -2, 1);
    }

    private void learn(int gain, int pauseFactor) {
        int earned = credit + gain;
        if (earned <= 0) {
            nextPause = Math.min(MAX_PAUSE, 2 * nextPause);
            waitsToSkip = nextPause * pauseFactor;
            credit = TRIAL_CREDIT;
        } else if (earned <= MAX_CREDIT) {
            credit = earned;
            nextPause = earned == MAX_CREDIT ? MIN_PAUSE : nextPause;
        }
    }

    /** Lets a thread that can make progress have the processor. */
    @SuppressWarnings("ThreadPriorityCheck")
    public static void giveWay() {
        Thread.yield();
    }
}
