package dev.pools.sizing;

import static org.assertj.core.api.Assertions.assertThat;
import static org.junit.jupiter.api.DynamicTest.dynamicTest;

import java.util.ArrayList;
import java.util.List;
import java.util.function.Consumer;
import java.util.function.LongFunction;
import java.util.stream.Stream;
import org.junit.jupiter.api.DynamicTest;
import org.junit.jupiter.api.TestFactory;

/**
 * Runs the controller through each scenario on many seeds, and prints how many met the target. Set {@code sizing.seeds}
 * and {@code sizing.first-seed} for a larger or a fresh draw.
 */
class SimulatedScenariosTest {

    private static final int SEEDS = Integer.getInteger("sizing.seeds", 5);
    private static final long FIRST_SEED = Long.getLong("sizing.first-seed", 0);

    // The controller decides on noisy evidence, so the slowest and most erratic draws sometimes miss a target.
    private static final double NEARLY_ALWAYS = 0.95;
    private static final double MOSTLY = 0.8;

    @TestFactory
    Stream<DynamicTest> onePoolMeetsItsTarget() {
        return Stream.of(
                pool("load rises tenfold", PoolScenario::loadRisesTenfold, NEARLY_ALWAYS),
                pool("latency doubles", PoolScenario::latencyDoubles, NEARLY_ALWAYS),
                pool("latency rises fivefold", PoolScenario::latencyRisesFivefold, NEARLY_ALWAYS),
                pool("latency rises twentyfold", PoolScenario::latencyRisesTwentyfold, NEARLY_ALWAYS),
                pool("CPU-bound overload", PoolScenario::cpuBoundOverload, NEARLY_ALWAYS),
                pool("CPU-bound in native code", PoolScenario::cpuBoundUnseen, NEARLY_ALWAYS),
                pool("computing turns into waiting", PoolScenario::computingTurnsIntoWaiting, MOSTLY),
                pool("a downstream with K slots", PoolScenario::downstreamWithSlots, NEARLY_ALWAYS),
                pool("a downstream that thrashes", PoolScenario::downstreamThrashes, NEARLY_ALWAYS),
                pool("a downstream that slows gradually", PoolScenario::downstreamSlowsGradually, NEARLY_ALWAYS),
                pool("starting far too large", PoolScenario::startsFarTooLarge, NEARLY_ALWAYS),
                pool("capacity collapses", PoolScenario::capacityCollapses, MOSTLY),
                pool("the load shifts", PoolScenario::loadShifts, NEARLY_ALWAYS),
                pool("the downstream recovers", PoolScenario::downstreamRecovers, NEARLY_ALWAYS),
                pool("every task fails fast", PoolScenario::everyTaskFailsFast, NEARLY_ALWAYS),
                pool("calls past K fail fast", PoolScenario::excessCallsFailFast, MOSTLY),
                pool("every task times out", PoolScenario::everyTaskTimesOut, NEARLY_ALWAYS),
                pool("the downstream hangs", PoolScenario::downstreamHangs, NEARLY_ALWAYS),
                pool("some tasks never end", PoolScenario::someTasksNeverEnd, MOSTLY),
                pool("nested waits", PoolScenario::nestedWaits, MOSTLY),
                pool("bursts", PoolScenario::bursts, NEARLY_ALWAYS),
                pool("heavy tails", PoolScenario::heavyTails, MOSTLY),
                pool("30 s tasks", PoolScenario::thirtySecondTasks, MOSTLY),
                pool("tasks end in waves", PoolScenario::tasksEndInWaves, MOSTLY),
                pool("GC pauses", PoolScenario::collectorPauses, MOSTLY),
                pool("two pools on one downstream", PoolScenario::twoPoolsShareADownstream, MOSTLY),
                pool("hardly any queue", PoolScenario::hardlyAnyQueue, MOSTLY),
                pool("a share of the threads", PoolScenario::onlyAShareOfTheThreadsIsUsable, MOSTLY),
                pool("idle", PoolScenario::idle, NEARLY_ALWAYS));
    }

    @TestFactory
    Stream<DynamicTest> aFleetMeetsItsTarget() {
        return Stream.of(
                fleet("an hour of overload", FleetScenario::holdsForAnHour, NEARLY_ALWAYS),
                fleet("one pool joins late", FleetScenario::onePoolJoinsLate, NEARLY_ALWAYS),
                fleet("a rolling restart", FleetScenario::rollingRestart, NEARLY_ALWAYS),
                fleet("the fleet doubles", FleetScenario::fleetDoubles, NEARLY_ALWAYS),
                fleet("the capacity halves", FleetScenario::capacityHalves, NEARLY_ALWAYS),
                fleet("the same after keeping up", FleetScenario::capacityHalvesUnderAFleetThatKeptUp, MOSTLY),
                fleet("the capacity doubles", FleetScenario::capacityDoubles, NEARLY_ALWAYS),
                fleet("the fleet's latency rises fivefold", FleetScenario::latencyRisesFivefold, NEARLY_ALWAYS),
                fleet("more pools than capacity", FleetScenario::morePoolsThanCapacity, NEARLY_ALWAYS),
                fleet("the capacity returns", FleetScenario::capacityReturns, MOSTLY),
                fleet("few calls for each pool", FleetScenario::fewCallsForEachPool, MOSTLY),
                fleet("one clock is wrong", FleetScenario::oneClockIsWrong, NEARLY_ALWAYS));
    }

    /** On these seeds, chance gives a lone pool signs of a fleet. Taking them at face value costs most of its load. */
    @TestFactory
    Stream<DynamicTest> aLonePoolIsNotMisled() {
        return Stream.of(
                seed("by tasks that are quick during the dips", PoolScenario::latencyRisesFivefold, 1155),
                seed("by bursts that keep step with them", PoolScenario::bursts, 1018),
                seed("by a probe from before a jump", PoolScenario::latencyRisesFivefold, 1057),
                seed("by the tasks that outlast a cut", PoolScenario::latencyRisesTwentyfold, 1054),
                seed("by a cost that will not come back", PoolScenario::latencyRisesTwentyfold, 1185),
                seed("by a downstream that took one call", PoolScenario::downstreamRecovers, 1117),
                seed("into keeping its threads when idle", PoolScenario::idle, 730095),
                seed("into growing slowly when its load rises", PoolScenario::loadRisesTenfold, 730038),
                seed("into growing slowly where there is room", PoolScenario::downstreamRecovers, 1326),
                seed("by its own probe", PoolScenario::downstreamRecovers, 3079),
                seed("by the tasks of a probe that was undone", PoolScenario::tasksEndInWaves, 3164),
                seed("by threads that are stuck for good", PoolScenario::someTasksNeverEnd, 6021),
                seed("by what it learned while computing", PoolScenario::loadShifts, 6227),
                seed("into resting long after a recovery", PoolScenario::downstreamRecovers, 962288),
                seed("by a jump just after it stopped sharing", PoolScenario::latencyRisesTwentyfold, 2103555),
                seed("into repeating a step that makes calls fail", PoolScenario::excessCallsFailFast, 2000021),
                seed("by the short tasks that end first after a jump", PoolScenario::latencyRisesTwentyfold, 5000352),
                seed("by a level that it learned from those", PoolScenario::latencyRisesTwentyfold, 5003637),
                seed("by a limit that is only chance", PoolScenario::latencyRisesTwentyfold, 5001340),
                seed("into backing off twice", PoolScenario::latencyRisesTwentyfold, 5000473),
                seed("by what its tasks cost while they computed", PoolScenario::computingTurnsIntoWaiting, 6000845),
                seed("by old evidence when its load rises", PoolScenario::loadRisesTenfold, 6000180));
    }

    /** Each of these seeds shows a way in which a fleet can crush its downstream, or starve some of its pools. */
    @TestFactory
    Stream<DynamicTest> aFleetIsNotMisled() {
        return Stream.of(
                fleetSeed("by a cost that rises in steps", FleetScenario::capacityHalvesUnderAFleetThatKeptUp, 2133),
                fleetSeed("by a cut that others use up", FleetScenario::capacityHalvesUnderAFleetThatKeptUp, 3090),
                fleetSeed("by a pool that dips at another time", FleetScenario::oneClockIsWrong, 2166),
                fleetSeed("by pools that rest and do not dip", FleetScenario::morePoolsThanCapacity, 2108),
                fleetSeed("into resting while its tasks wait for each other", FleetScenario::aRestingPoolStalls, 2102),
                fleetSeed("by a dip into adding too few threads for a stall", FleetScenario::aRestingPoolStalls, 26),
                fleetSeed("by swings that look like heavy tails", FleetScenario::rollingRestart, 980088),
                fleetSeed(
                        "by a collapse that looks like new work",
                        FleetScenario::capacityHalvesUnderAFleetThatKeptUp,
                        2501920));
    }

    private static DynamicTest seed(String name, Consumer<PoolScenario> script, long seed) {
        return meetsTarget(name, new PoolScenario(seed), script);
    }

    private static DynamicTest fleetSeed(String name, Consumer<FleetScenario> script, long seed) {
        return meetsTarget(name, new FleetScenario(seed), script);
    }

    private static <S extends Scenario> DynamicTest meetsTarget(String name, S scenario, Consumer<S> script) {
        return dynamicTest(name, () -> {
            script.accept(scenario);
            assertThat(scenario.misses).isEmpty();
        });
    }

    private static DynamicTest pool(String name, Consumer<PoolScenario> script, double leastShareMet) {
        return scenario(name, PoolScenario::new, script, leastShareMet);
    }

    private static DynamicTest fleet(String name, Consumer<FleetScenario> script, double leastShareMet) {
        return scenario(name, FleetScenario::new, script, leastShareMet);
    }

    private static <S extends Scenario> DynamicTest scenario(
            String name, LongFunction<S> drawn, Consumer<S> script, double leastShareMet) {
        return dynamicTest(name, () -> {
            List<String> missed = new ArrayList<>();
            for (long seed = FIRST_SEED; seed < FIRST_SEED + SEEDS; seed++) {
                S scenario = drawn.apply(seed);
                script.accept(scenario);
                if (!scenario.misses.isEmpty()) {
                    missed.add("seed " + seed + ", " + scenario);
                }
            }
            System.out.printf("%s: %d of %d%n", name, SEEDS - missed.size(), SEEDS);
            missed.forEach(miss -> System.out.println("    " + miss));
            assertThat(missed).as(name).hasSizeLessThanOrEqualTo(SEEDS - (int) Math.ceil(SEEDS * leastShareMet));
        });
    }
}
