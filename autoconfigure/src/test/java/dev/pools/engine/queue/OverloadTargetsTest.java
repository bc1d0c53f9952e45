package dev.pools.engine.queue;

import static org.assertj.core.api.Assertions.assertThat;

import java.lang.annotation.Retention;
import java.lang.annotation.RetentionPolicy;
import java.util.ArrayList;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.MethodSource;

/**
 * The targets of docs/overload.md, in virtual time, on drawn loads. {@code -Doverload.seed} and {@code -Doverload.loads}
 * draw other and more loads.
 */
class OverloadTargetsTest {

    @Retention(RetentionPolicy.RUNTIME)
    @ParameterizedTest
    @MethodSource("loads")
    @interface OnDrawnLoads {}

    /** Times are in milliseconds. */
    record Load(long seed, int threads, double run, double spread, double deadline, double overload) {

        static Load draw(long seed) {
            SplittableRandom random = new SplittableRandom(seed);
            double run = 5 * Math.pow(20, random.nextDouble());
            return new Load(
                    seed,
                    (int) (8 * Math.pow(8, random.nextDouble())),
                    run,
                    random.nextDouble(0.5),
                    run * random.nextDouble(5, 20),
                    2 * Math.pow(5, random.nextDouble()));
        }

        SimulatedPool pool() {
            return new SimulatedPool(threads, seed);
        }

        Traffic traffic(String name, double shareOfCapacity, double timesAsLong) {
            Traffic traffic = new Traffic(name, shareOfCapacity * threads, timesAsLong * run);
            traffic.spread = spread;
            return traffic;
        }

        /** The time in which the threads can do this many tasks. */
        double timeFor(int tasks) {
            return tasks * run / threads;
        }

        /** Leaves the pool a few deadlines to notice the load. */
        void measure(SimulatedPool pool, Traffic... all) {
            pool.run(5 * deadline, 5 * deadline + Math.max(20 * deadline, timeFor(5_000)), all);
        }
    }

    static Stream<Load> loads() {
        long first = Long.getLong("overload.seed", 1);
        return LongStream.range(first, first + Long.getLong("overload.loads", 5))
                .mapToObj(Load::draw);
    }

    @OnDrawnLoads
    void anOverloadedPoolWorksAtItsCapacityWithAShortQueue(Load load) {
        SimulatedPool pool = load.pool().deadline(load.deadline());
        Traffic all = load.traffic("all", load.overload(), 1);

        load.measure(pool, all);

        assertThat(pool.goodput(all)).as("goodput").isGreaterThan(0.95);
        assertThat(all.slowdown()).as("slowdown").isLessThan(1.5);
    }

    @OnDrawnLoads
    void soItDoesWhenEachTaskHasATenantOfItsOwn(Load load) {
        SimulatedPool pool = load.pool().deadline(load.deadline()).shares(true, 1);
        Traffic all = load.traffic("tenant", load.overload(), 1);
        all.strangers = true;

        load.measure(pool, all);

        assertThat(pool.goodput(all)).as("goodput").isGreaterThan(0.95);
        assertThat(all.slowdown()).as("slowdown").isLessThan(1.5);
    }

    @OnDrawnLoads
    void anOverloadThatIsSlightOrComesInBatchesStillKeepsTheThreadsBusy(Load load) {
        Traffic slight = load.traffic("slight", 1.15, 1);
        Traffic batched = load.traffic("batched", 2, 1);
        batched.batch = 4 * load.threads();

        for (Traffic traffic : List.of(slight, batched)) {
            SimulatedPool pool = load.pool().deadline(load.deadline());
            load.measure(pool, traffic);
            assertThat(pool.goodput(traffic)).as(traffic.name).isGreaterThan(0.9);
        }
    }

    @OnDrawnLoads
    void aPoolWithRoomToSpareServesAll(Load load) {
        Traffic all = load.traffic("all", 0.7, 1);

        load.measure(load.pool().deadline(load.deadline()), all);

        assertThat(all.servedShare()).isGreaterThan(0.99);
    }

    @OnDrawnLoads
    void burstsThatFitTheDeadlineAreServed(Load load) {
        Traffic bursts = load.traffic("bursts", 0.4, 1);
        bursts.batch = Math.min(1_000, (int) (0.8 * load.threads() * (load.deadline() / load.run() - 1)));

        load.measure(load.pool().deadline(load.deadline()), bursts);

        assertThat(bursts.servedShare()).isGreaterThan(0.99);
    }

    @OnDrawnLoads
    void aBurstSoonAfterAnOverloadIsServed(Load load) {
        Traffic flood = load.traffic("flood", load.overload(), 1);
        flood.untilMillis = 10 * load.deadline();
        Traffic bursts = load.traffic("bursts", 0.4, 1);
        bursts.batch = 3 * load.threads();
        bursts.fromMillis = 13 * load.deadline();

        load.measure(load.pool().deadline(load.deadline()), flood, bursts);

        assertThat(bursts.servedShare()).isGreaterThan(0.99);
    }

    @OnDrawnLoads
    void highPriorityIsInTimeFromTheFirstMoment(Load load) {
        SimulatedPool pool = load.pool().deadline(load.deadline());
        pool.capacity = 8 * load.threads();
        Traffic high = load.traffic("high", 0.6, 1);
        high.rank = 1;

        pool.run(0, load.timeFor(5_000), high, load.traffic("low", 2.4, 1));

        assertThat(high.inTimeShare()).isGreaterThan(0.99);
    }

    @OnDrawnLoads
    void quietTenantsGoOnBesideAFloodOfTasks(Load load) {
        assertQuietTenantsGoOn(load, 1);
    }

    @OnDrawnLoads
    void quietTenantsGoOnBesideTasksThirtyTimesAsLong(Load load) {
        assertQuietTenantsGoOn(load, 30);
    }

    private static void assertQuietTenantsGoOn(Load load, int timesAsLong) {
        List<Traffic> fifo = floodAndQuiet(load, timesAsLong);
        List<Traffic> fair = floodAndQuiet(load, timesAsLong);
        SimulatedPool pool = load.pool().shares(true, 1);
        double from = 3 * timesAsLong * load.run();
        double until = from + load.timeFor(10_000);

        load.pool().run(from, until, fifo.toArray(Traffic[]::new));
        pool.run(from, until, fair.toArray(Traffic[]::new));

        for (int tenant = 1; tenant < fair.size(); tenant++) {
            assertThat(fair.get(tenant).servedShare()).as("served").isGreaterThan(0.999);
            assertThat(fair.get(tenant).p99WaitMillis())
                    .as("p99 wait")
                    .isLessThan(fifo.get(tenant).p99WaitMillis() / 10);
        }
        assertThat(fair.stream().mapToDouble(pool::busyShare).sum()).as("busy").isGreaterThan(0.85);
    }

    /** The flood comes first. */
    private static List<Traffic> floodAndQuiet(Load load, int timesAsLong) {
        List<Traffic> all = new ArrayList<>(List.of(load.traffic("flood", load.overload(), timesAsLong)));
        int tenants = 1 + (int) (load.seed() % 6);
        for (int tenant = 0; tenant < tenants; tenant++) {
            all.add(load.traffic("quiet" + tenant, 0.2 / tenants, 1));
        }
        return all;
    }

    @OnDrawnLoads
    void aTenantThatIsTooSlowForTheDeadlineDoesNotGetTheOthersOfItsNameRefused(Load load) {
        Traffic quiet = load.traffic("quiet", 0.02, 1);

        load.pool()
                .deadline(load.deadline())
                .shares(true, 1)
                .run(100 * load.run(), load.timeFor(50_000), quiet, load.traffic("slow", load.overload(), 30));

        assertThat(quiet.inTimeShare()).isGreaterThan(0.99);
    }

    @OnDrawnLoads
    void underADeadlineTheFloodIsTheOneRefused(Load load) {
        SimulatedPool pool = load.pool().deadline(load.deadline()).shares(true, 1);
        Traffic quiet = load.traffic("quiet", 0.2, 1);
        Traffic flood = load.traffic("flood", load.overload(), 1);

        load.measure(pool, quiet, flood);

        assertThat(quiet.inTimeShare()).as("quiet").isGreaterThan(0.99);
        assertThat(pool.goodput(flood) + pool.goodput(quiet)).as("goodput").isGreaterThan(0.85);
    }

    @OnDrawnLoads
    void floodsShareTheThreadsByTimeAndNotByCount(Load load) {
        SimulatedPool pool = load.pool().shares(true, 1);
        Traffic quick = load.traffic("quick", 2, 1);
        Traffic slow = load.traffic("slow", 2, 10);

        load.measure(pool, quick, slow);

        assertThat(pool.busyShare(quick)).isBetween(0.45, 0.55);
        assertThat(pool.busyShare(slow)).isBetween(0.45, 0.55);
    }

    @OnDrawnLoads
    void aFloodHasEveryThreadOnceTheOthersHaveGone(Load load) {
        SimulatedPool pool = load.pool().shares(true, 1);
        Traffic quiet = load.traffic("quiet", 0.2, 1);
        quiet.untilMillis = 500;
        Traffic flood = load.traffic("flood", 1.5, 1);

        pool.run(3_000, 4_000, quiet, flood);

        assertThat(pool.busyShare(flood)).isGreaterThan(0.999);
    }

    @OnDrawnLoads
    void aTenantIsStillServedWhenAFloodThatHigherRanksHeldBackComesThrough(Load load) {
        SimulatedPool pool = load.pool().shares(true, 1);
        Traffic urgent = load.traffic("urgent", 1.1, 1);
        urgent.rank = 1;
        urgent.untilMillis = load.timeFor(3_000);
        Traffic late = load.traffic("late", 2, 1);
        late.fromMillis = load.timeFor(4_000);

        pool.run(load.timeFor(4_500), load.timeFor(5_500), urgent, load.traffic("flood", 2, 1), late);

        assertThat(pool.busyShare(late)).isBetween(0.4, 0.6);
    }

    @OnDrawnLoads
    void otherNamesGoOnWhileOneHangs(Load load) {
        for (boolean withDeadline : new boolean[] {false, true}) {
            SimulatedPool pool = load.pool().shares(false, 0.75);
            Traffic hanging = load.traffic("hanging", 1, 1);
            hanging.taskName = "hanging";
            Traffic other = load.traffic("other", 0.08, 1);
            pool.at(load.deadline(), () -> hanging.runMillis = 1e9);

            load.measure(withDeadline ? pool.deadline(load.deadline()) : pool, hanging, other);

            assertThat(other.servedShare()).as("deadline: %s", withDeadline).isGreaterThan(0.99);
        }
    }

    @OnDrawnLoads
    void threadsThatHangAreLeftOutOfTheForecast(Load load) {
        SimulatedPool pool = load.pool().deadline(load.deadline());
        Traffic hanging = new Traffic("hanging", 1, 1e9);
        hanging.taskName = "hanging";
        hanging.batch = load.threads() * 3 / 4;
        Traffic other = load.traffic("other", 0.6, 1);
        other.fromMillis = 1;

        load.measure(pool, hanging, other);

        assertThat((double) other.expired / other.offered).as("expired").isLessThan(0.02);
        assertThat(pool.goodput(other)).as("goodput").isGreaterThan(0.9 * 0.25);
    }

    @OnDrawnLoads
    void aNameThatWasTooSlowIsServedAgainAsSoonAsItIsQuick(Load load) {
        SimulatedPool pool = load.pool().deadline(load.deadline());
        Traffic all = load.traffic("all", 0.5, 1);
        all.runMillis = 3 * load.deadline();
        pool.at(30 * load.deadline(), () -> all.runMillis = load.run());

        // The slow probes that are under way have to end first.
        pool.run(36 * load.deadline(), 46 * load.deadline(), all);

        assertThat(all.inTimeShare()).isGreaterThan(0.99);
    }
}
