package dev.pools.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Finding;
import dev.pools.Finding.Cause;
import dev.pools.diagnosis.SimulatedPool.Source;
import java.util.List;
import java.util.Map;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

/** A pool takes seconds to fall behind, and what it does in those is not usual. */
class BaselineTest {

    private static final int SEEDS = Integer.getInteger("baseline.seeds", 12);
    private static final String PLACE = "Orders.place";

    /** Four threads do 100 orders a second. */
    @ParameterizedTest
    @CsvSource({"4s, 160", "4s, 120", "10s, 120"})
    void anInstanceThatStartsInAFloodNamesTheTenant(String window, int perSecond) {
        for (int seed = 0; seed < SEEDS; seed++) {
            SimulatedPool pool = new SimulatedPool(seed, 4, 4, 2000, Map.of("window", window)).run(seed % 6);
            List.of("books", "plants", "shoes", "toys").forEach(shop -> pool.add(PLACE, shop, 8, 0.04));
            pool.add(PLACE, "bikes", perSecond - 32, 0.04);

            assertThat(pool.run(30).announced())
                    .as("seed %d", seed)
                    .extracting(Finding::tenant)
                    .contains("bikes");
        }
    }

    @Test
    void anInstanceThatStartsJustShortOfThreadsKnowsNoUsualRunTime() {
        for (int seed = 0; seed < SEEDS; seed++) {
            SimulatedPool pool = new SimulatedPool(seed, 8, 8, 2000).run(seed % 6);
            pool.add(PLACE, null, 230, 0.04);

            assertThat(pool.run(30).announced())
                    .as("seed %d", seed)
                    .extracting(Finding::cause)
                    .contains(Cause.TOO_SMALL_OR_SLOW)
                    .doesNotContain(Cause.TOO_SMALL);
        }
    }

    @Test
    void theSecondsInWhichAFloodBuildsUpDoNotCountTowardsTheUsualShare() {
        SimulatedPool pool = new SimulatedPool(1, 8, 8, 5000);
        pool.add(PLACE, null, 40, 0.04);
        pool.run(20);
        Source exports = pool.add("Exports.write", null, 180, 0.04);
        exports.spread = 0;

        assertThat(pool.run(40).announced().get(0).advice())
                .startsWith("'Exports.write' crowds out")
                .contains("(usually 0%)");
    }

    @Test
    void theIdleTimeBeforeTheFirstCallsDoesNotMakeASlowDownstreamLookFull() {
        SimulatedPool pool = new SimulatedPool(2, 8, 8, 5000).run(60);
        Source orders = pool.add(PLACE, null, 120, 0.04);
        pool.run(20);

        orders.meanSeconds = 0.12;

        assertThat(pool.run(15).finding().cause()).isEqualTo(Cause.SLOW_DOWNSTREAM);
    }

    @Test
    void aQueueThatHasGrownAndStaysShortIsCalm() {
        ScriptedPool pool = new ScriptedPool(Map.of());
        pool.ticks(2).waiting(30, 300).ticks(60).waiting(90, 2500).ticks(11);

        assertThat(pool.finding(Finding.Kind.SATURATED).cause()).isEqualTo(Cause.TOO_SMALL);
    }
}
