package dev.pools.diagnosis;

import java.util.List;
import java.util.Optional;
import java.util.function.Function;

/** Says why a pool is overloaded. The first rule that has a verdict decides. */
final class Causes {

    private static final List<Function<Evidence, Optional<Verdict>>> RULES = List.of(
            DeadlockRule::deadlock,
            BurstRules::caughtUp,
            BurstRules::catchingUp,
            HogRules::contained,
            HogRules::tenant,
            HogRules::name,
            CpuBoundRule::cpuBound,
            FullDownstreamRules::resizeBoughtNothing,
            FullDownstreamRules::workersQueueAtALimit,
            FullDownstreamRules::adaptivePoolHasSettled,
            FullDownstreamRules::runTimeRoseWithTheLoad,
            FullDownstreamRules::resizeIsPending,
            SlowDownstreamRules::runTimeRose,
            SlowDownstreamRules::slowerThanTheDeadline,
            HogRules::heldAtMaxShare,
            BurstRules::justBegan);

    private Causes() {}

    static Verdict of(Evidence evidence) {
        if (evidence.isAdopted()) {
            return TooSmallRule.adopted(evidence);
        }
        return RULES.stream()
                .flatMap(rule -> rule.apply(evidence).stream())
                .findFirst()
                .orElseGet(() -> TooSmallRule.bySize(evidence));
    }
}
