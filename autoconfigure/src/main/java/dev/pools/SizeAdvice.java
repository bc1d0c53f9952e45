package dev.pools;

import org.jspecify.annotations.Nullable;

/**
 * How many threads a pool's recent load calls for.
 *
 * @param arrivalsPerSecond tasks offered, whether or not the pool took them
 * @param meanRunSeconds the mean time on a worker; zero if no task ended
 * @param blockingCoefficient the share of a task's time spent blocked, leaving out waits for a processor; null if it
 *     cannot be told
 * @param recommendedSize null with too little data
 * @param reasoning how the size follows from the figures, or what is missing
 */
public record SizeAdvice(
        double arrivalsPerSecond,
        double meanRunSeconds,
        @Nullable Double blockingCoefficient,
        @Nullable Integer recommendedSize,
        String reasoning) {}
