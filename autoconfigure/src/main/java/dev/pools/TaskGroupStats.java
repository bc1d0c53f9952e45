package dev.pools;

import java.time.Duration;
import java.util.Map;

/**
 * The tasks of one name, or of one tenant, in one pool. A pool tells {@value #LIMIT} names apart, and as many tenants;
 * the rest count as {@value #OTHERS}. A quiet tenant gives up its entry to a new one, and then its counts move there.
 *
 * @param name the name, or the tenant
 * @param running how many are on a worker now
 * @param runningTime how long those have run so far, in sum; it joins {@code runTime} when they end
 * @param outcomes a count for every outcome
 */
public record TaskGroupStats(
        String name, int running, Duration runningTime, Map<Outcome, Long> outcomes, Timing waitTime, Timing runTime) {

    public static final int LIMIT = 100;
    public static final String OTHERS = "(others)";

    /** Returns how many submissions ended this way. */
    public long count(Outcome outcome) {
        return outcomes.getOrDefault(outcome, 0L);
    }
}
