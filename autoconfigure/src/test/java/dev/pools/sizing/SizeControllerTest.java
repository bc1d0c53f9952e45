package dev.pools.sizing;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Timing;
import java.util.ArrayList;
import java.util.List;
import java.util.function.IntFunction;
import org.junit.jupiter.api.Test;

/** Single rules, on samples without noise. */
class SizeControllerTest {

    private Sample.Bounds bounds = new Sample.Bounds(2, 100, 10, 1);
    private SizeController controller = SizeController.initial();
    private int size = 4;
    private double now;
    private final List<String> reasons = new ArrayList<>();

    @Test
    void theSameSampleGivesTheSameDecision() {
        run(2, this::unlimited);
        Sample sample = unlimited(size);

        Decision first = controller.decide(sample);
        Decision second = controller.decide(sample);

        assertThat(first.size()).isEqualTo(second.size()).isEqualTo(2 * size);
        assertThat(first.reason()).isEqualTo(second.reason());
    }

    @Test
    void queueingForUnderASecondChangesNothing() {
        Sample.Occupancy waitedBriefly = new Sample.Occupancy(4, 1000, 0.8, 0, 4, 0);
        for (int i = 0; i < 10; i++) {
            run(
                    1,
                    threads -> new Sample(
                            now, 1, threads, bounds, unlimited(threads).flow(), waitedBriefly, 1, false));
            run(1, threads -> keepingUp(threads, 4));
        }
        assertThat(reasons).isEmpty();
    }

    @Test
    void growthStopsAtTheMaximum() {
        assertThat(run(8, this::unlimited)).containsExactly(4, 4, 8, 16, 32, 64, 100, 100);
    }

    @Test
    void aStepThatGainsNothingIsUndoneAndProbesBecomeRare() {
        run(4, threads -> limitedTo(4, threads));
        assertThat(reasons.get(1))
                .isEqualTo("the step did not pay: 8 threads gave 400.0 successful tasks a second,"
                        + " 4 threads gave 400.0 successful tasks a second");

        run(200, threads -> limitedTo(4, threads));
        List<Integer> later = run(200, threads -> limitedTo(4, threads));
        assertThat(later).containsOnly(3, 4, 5).filteredOn(n -> n == 4).hasSizeGreaterThan(160);
    }

    @Test
    void aBacklogThatIsMeltingAwayGetsNoMoreThreads() {
        Sample.Flow catchingUp = flow(100, 400, 0, 0, 4);

        assertThat(run(3, threads -> overloaded(threads, catchingUp))).allMatch(n -> n <= 4);
    }

    @Test
    void aCollapseCutsTheSizeToAnEighthAndTheWayBackIsAtMostFourfoldAStep() {
        size = 64;
        run(15, threads -> keepingUp(threads, 60));
        IntFunction<Sample> twoSecondTasks = threads -> overloaded(threads, flow(6000, threads / 2, 0, 5000, threads));

        assertThat(run(3, twoSecondTasks)).containsExactly(64, 64, 8);
        assertThat(run(15, twoSecondTasks)).containsSequence(8, 32, 64).endsWith(100);
        assertThat(reasons).filteredOn(reason -> reason.contains("far fewer")).hasSize(1);
    }

    @Test
    void onlyAPoolInFullUseAsksForShortSamples() {
        run(3, threads -> keepingUp(threads, 2));
        assertThat(controller.isBusy()).isFalse();
        run(1, this::unlimited);
        assertThat(controller.isBusy()).isTrue();
    }

    @Test
    void doesNotGrowAtTheCpuLimit() {
        List<Integer> sizes = run(60, threads -> {
            Sample busy = unlimited(threads);
            return new Sample(now, 1, threads, bounds, busy.flow(), busy.occupancy(), 1, threads >= 4);
        });
        assertThat(sizes).allMatch(n -> n <= 4);
    }

    @Test
    void doesNotGrowWhileFailuresRiseButDoesOnceTheyAreUsual() {
        run(9, threads -> keepingUp(threads, 4));
        IntFunction<Sample> aThirdFails =
                threads -> overloaded(threads, flow(50_000, 66L * threads, 34L * threads, 100, threads));

        assertThat(run(10, aThirdFails)).allMatch(n -> n <= 4);
        assertThat(run(90, aThirdFails)).contains(100);
    }

    @Test
    void aStallGetsFourThreadsAndNoMore() {
        assertThat(run(600, threads -> overloaded(threads, flow(100, 0, 0, 100, 0))))
                .isSorted()
                .endsWith(8);
        assertThat(reasons).hasSize(4).containsOnly("tasks wait, and none has ended for 3 s");
    }

    @Test
    void aLaterStallInTheSameOverloadGetsThreadsToo() {
        IntFunction<Sample> stalled = threads -> overloaded(threads, flow(100, 0, 0, 100, 0));
        run(30, stalled);
        assertThat(run(300, threads -> limitedTo(4, threads))).contains(4);

        assertThat(run(30, stalled)).endsWith(8);
    }

    @Test
    void rejectionsWhileThreadsAreIdleAreNoReasonToGrow() {
        Sample.Occupancy oneKeyFillsTheQueue = new Sample.Occupancy(1, 0, 0, 0, 1, 0);
        Sample.Flow flow = flow(500, 100, 0, 400, 1);

        assertThat(run(60, threads -> new Sample(now, 1, threads, bounds, flow, oneKeyFillsTheQueue, 1, false)))
                .allMatch(n -> n <= 4);
    }

    @Test
    void aGroupThatHangsAtItsShareGetsNoMoreThreadsWhileOthersGoOn() {
        size = 8;
        bounds = new Sample.Bounds(8, 100, 10, 0.75);
        Sample.Flow others = flow(200, 100, 0, 100, 1);
        Sample.Occupancy sixHang = new Sample.Occupancy(7, 500, 30, 500, 8, 250);

        assertThat(run(120, threads -> new Sample(now, 1, threads, bounds, others, sixHang, 1, false)))
                .containsOnly(8);
    }

    @Test
    void threadsThatOnlyClearedABacklogAreGivenUpAfterTheKeepAliveTime() {
        size = 60;
        Sample.Occupancy afterBacklog = new Sample.Occupancy(4, 0, 0, 1000, 60, 0);
        Sample.Flow flow = flow(400, 400, 0, 0, 4);

        run(62, threads -> new Sample(now, 1, threads, bounds, flow, afterBacklog, 1, false));

        assertThat(size).isEqualTo(LittlesLaw.threadsFor(4));
    }

    @Test
    void threadsThatBurstsBetweenSamplesNeedAreKept() {
        size = 60;
        Sample.Occupancy betweenBursts = new Sample.Occupancy(4, 0, 0, 10, 60, 10);
        Sample.Flow flow = flow(400, 400, 0, 0, 4);

        assertThat(run(130, threads -> new Sample(now, 1, threads, bounds, flow, betweenBursts, 1, false)))
                .containsOnly(60);
    }

    @Test
    void aPoolKeepsTheThreadsThatAGroupsShareIsCountedFrom() {
        size = 60;
        bounds = new Sample.Bounds(2, 100, 10, 0.5);

        assertThat(run(60, threads -> keepingUp(threads, 9))).startsWith(60).endsWith(30);
    }

    @Test
    void unusedThreadsGoAfterTheKeepAliveTime() {
        size = 60;
        assertThat(run(10, threads -> keepingUp(threads, 9))).startsWith(60).endsWith(60, 15);
        assertThat(run(10, threads -> keepingUp(threads, 0))).startsWith(15).endsWith(15, 2);
        assertThat(reasons).containsExactly("9.0 threads were busy on average for 10 s", "idle for 10 s");
    }

    @Test
    void newBoundsEndAProbeRatherThanBeUndoneByIt() {
        run(3, threads -> limitedTo(4, threads));
        assertThat(size).isEqualTo(8);

        bounds = new Sample.Bounds(8, 100, 10, 1);

        assertThat(run(120, threads -> limitedTo(4, threads))).allMatch(n -> n >= 8);
    }

    private List<Integer> run(int seconds, IntFunction<Sample> pool) {
        List<Integer> sizes = new ArrayList<>();
        for (int i = 0; i < seconds; i++) {
            now++;
            Decision decision = controller.decide(pool.apply(size));
            controller = decision.next();
            size = decision.size();
            sizes.add(size);
            if (decision.reason() != null) {
                reasons.add(decision.reason());
            }
        }
        return sizes;
    }

    static Sample.Flow flow(long arrived, long succeeded, long failed, long turnedAway, double runSeconds) {
        Timing even = new Timing(new long[] {succeeded + failed}, runSeconds, runSeconds);
        return new Sample.Flow(arrived, succeeded, failed, turnedAway, even);
    }

    private Sample unlimited(int threads) {
        return limitedTo(threads, threads);
    }

    private Sample limitedTo(int slots, int threads) {
        return overloaded(threads, flow(50_000, 100L * Math.min(slots, threads), 0, 100, threads));
    }

    private Sample overloaded(int threads, Sample.Flow flow) {
        return new Sample(
                now, 1, threads, bounds, flow, new Sample.Occupancy(threads, 1000, 1, 0, threads, 0), 1, false);
    }

    private Sample keepingUp(int threads, int busy) {
        Sample.Flow flow = flow(100L * busy, 100L * busy, 0, 0, busy);
        return new Sample(now, 1, threads, bounds, flow, new Sample.Occupancy(busy, 0, 0, 1000, busy, 1000), 1, false);
    }
}
