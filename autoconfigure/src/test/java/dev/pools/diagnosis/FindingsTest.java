package dev.pools.diagnosis;

import static dev.pools.Finding.Kind.FAILING;
import static dev.pools.Finding.Kind.REJECTING;
import static dev.pools.Finding.Kind.SATURATED;
import static dev.pools.Finding.Kind.STALLED;
import static dev.pools.Finding.Kind.STUCK_TASK;
import static dev.pools.Finding.Kind.UNBOUNDED;
import static dev.pools.Finding.Kind.UNUSED_MAX_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.pools.Finding;
import dev.pools.Growth;
import dev.pools.Outcome;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.PoolType;
import dev.pools.Setting;
import java.time.Duration;
import java.time.Instant;
import java.util.Map;
import org.junit.jupiter.api.Nested;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Each finding at the default thresholds: a scenario that raises it, and near misses that do not. */
@ExtendWith(OutputCaptureExtension.class)
class FindingsTest {

    private final ScriptedPool pool = new ScriptedPool(Map.of());

    @Nested
    class Saturated {

        @Test
        void opensOnceTasksHaveWaitedForTheWholeWindow() {
            assertThat(pool.ticks(30).waiting(40, 2500).ticks(10).open()).isEmpty();

            assertThat(pool.ticks(1).open()).containsExactly(SATURATED);
            assertThat(pool.finding(SATURATED).message())
                    .isEqualTo(
                            "Behind for over 10 s: 4 of 4 threads busy, 40 tasks waiting for up to 2.5 s, room for 60"
                                    + " more.");
        }

        @Test
        void opensWhenAShortQueueStaysNearlyFull() {
            assertThat(pool.waiting(79, 50).ticks(60).open()).isEmpty();
            assertThat(pool.waiting(80, 50).ticks(11).open()).containsExactly(SATURATED);
        }

        @Test
        void opensWhenCallersKeepRunningTheTasks() {
            pool.eachSecond(3, Outcome.CALLER_RAN).ticks(11);

            assertThat(pool.open()).containsExactly(SATURATED);
            assertThat(pool.finding(SATURATED).message()).contains("Callers had to run 30 tasks");
        }

        @Test
        void ignoresShortBursts() {
            for (int burst = 0; burst < 20; burst++) {
                pool.waiting(95, 4000).once(5, Outcome.CALLER_RAN).ticks(8);
                pool.waiting(0, 0).ticks(2);
            }
            assertThat(pool.events).isEmpty();
        }

        @Test
        void ignoresASteadyQueueThatMovesQuickly() {
            assertThat(pool.waiting(30, 900).ticks(120).events).isEmpty();
        }

        @Test
        void ignoresTasksThatWaitForTheirTimeOrKey() {
            pool.notReady = 95;
            assertThat(pool.eachSecond(0, Outcome.SUCCEEDED).ticks(120).events).isEmpty();
        }

        @Test
        void estimatesTheWaitOfAnAdoptedPoolFromItsPace() {
            pool.adopted = true;
            pool.capacity = 1000;
            assertThat(pool.waiting(90, 0).ticks(60).open()).isEmpty();

            pool.waiting(110, 0).ticks(11);
            assertThat(pool.finding(SATURATED).advice()).contains("not timed", "Raise core-size and max-size to 8.");
        }

        @Test
        void ignoresTheQueueOfAnAdoptedScheduler() {
            pool.adopted = true;
            pool.settings = pool.settings.with(Setting.TYPE, PoolType.SCHEDULED);
            assertThat(pool.eachSecond(0, Outcome.SUCCEEDED).waiting(50, 0).ticks(120).events)
                    .isEmpty();
        }
    }

    @Nested
    class Cause {

        @Test
        void isThePoolWhenOnlyTheWaitRose() {
            pool.ticks(30).waiting(40, 2500).ticks(11);

            assertThat(pool.finding(SATURATED).advice())
                    .isEqualTo("The pool is too small. Raise core-size and max-size to 5."
                            + " Tasks arrive at 100 a second and finish at 100; one takes 20 ms (usually 20 ms).");
        }

        @Test
        void isSizedForTheOverloadAndNotForTheCalmBeforeIt() {
            pool.ticks(90).waiting(100, 900).eachSecond(700, Outcome.REJECTED).ticks(4);

            // 800 tasks a second of 20 ms keep 16 threads busy.
            assertThat(pool.finding(REJECTING).advice()).contains("max-size to 24.", "arrive at 800 a second");
            assertThat(pool.ticks(7).finding(SATURATED).advice()).contains("max-size to 24.");
        }

        @Test
        void namesTheSameSizeAsTheStandingAdviceAtEveryTickOfASurge() {
            assertThat(pool.ticks(90).sizeAdvice().recommendedSize()).isEqualTo(5);
            pool.waiting(100, 900).eachSecond(300, Outcome.REJECTED).ticks(3);
            for (int second = 0; second < 30; second++) {
                pool.eachSecond(second < 15 ? 300 : 700, Outcome.REJECTED).ticks(1);
                assertThat(pool.finding(REJECTING).advice())
                        .contains("max-size to " + pool.sizeAdvice().recommendedSize() + ".");
            }
            assertThat(pool.sizeAdvice().recommendedSize()).isEqualTo(24);
        }

        @Test
        void leavesASizeThatStandsOnceItIsApplied() {
            pool.ticks(90).waiting(100, 900).eachSecond(700, Outcome.REJECTED).ticks(15);
            pool.waiting(0, 0).eachSecond(0, Outcome.REJECTED).eachSecond(800, Outcome.SUCCEEDED);
            assertThat(pool.ticks(20).sizeAdvice().recommendedSize()).isEqualTo(24);
            pool.eachSecond(100, Outcome.SUCCEEDED);
            assertThat(pool.ticks(120).sizeAdvice().recommendedSize()).isEqualTo(5);
        }

        @Test
        void namesNoSizeFromAHandfulOfTasks() {
            pool.runSeconds = 5;
            pool.eachSecond(0, Outcome.SUCCEEDED).waiting(40, 2500).ticks(8);
            assertThat(pool.once(3, Outcome.SUCCEEDED)
                            .ticks(3)
                            .finding(SATURATED)
                            .advice())
                    .contains("Too few tasks have ended");
            assertThat(pool.sizeAdvice().recommendedSize()).isNull();
        }

        @Test
        void isStillKnownWhenTheBacklogReturnsAfterALull() {
            pool.ticks(30).waiting(40, 2500).ticks(11).waiting(0, 0).ticks(3);

            assertThat(pool.waiting(40, 2500).ticks(1).finding(SATURATED).advice())
                    .startsWith("The pool is too small");
        }

        @Test
        void isNoSizeAtAllForOneBurst() {
            pool.ticks(30).waiting(100, 900).once(5000, Outcome.REJECTED).ticks(1);

            assertThat(pool.finding(REJECTING).advice())
                    .contains("If it is a burst", "queue-capacity")
                    .doesNotContain("core-size");
        }

        @Test
        void isNothingWhileABatchIsWorkedOff() {
            pool.capacity = 10_000;
            pool.ticks(30);
            for (int left = 5000; left >= 4000; left -= 100) {
                pool.waiting(left, 2500).ticks(1);
            }
            assertThat(pool.finding(SATURATED).advice()).startsWith("The pool is catching up, and needs about 40 s");
            assertThat(pool.sizeAdvice().arrivalsPerSecond()).isGreaterThan(100);
        }

        @Test
        void isTheProcessorsWhenTasksThatHardlyBlockSlowDown() {
            pool.timeSplit = new WorkerReadings.TimeSplit(0.2, 0);
            pool.ticks(30).runSeconds = 0.1;

            assertThat(pool.waiting(40, 2500).ticks(11).finding(SATURATED).advice())
                    .startsWith("The processors are full")
                    .doesNotContain("downstream");
        }

        @Test
        void isTheDownstreamWhenRunTimeRoseHoweverLongItLasts() {
            pool.ticks(30).runSeconds = 0.4;
            pool.eachSecond(10, Outcome.SUCCEEDED).waiting(40, 2500).ticks(3600);

            assertThat(pool.finding(SATURATED).advice())
                    .startsWith(
                            "The downstream is slow. 'Orders.place' holds 4 of 4 workers; it took 20 ms and now takes 400 ms.")
                    .doesNotContain("Raise");
        }

        @Test
        void isTheDownstreamWhenCallsStopReturning() {
            pool.ticks(30).eachSecond(0, Outcome.SUCCEEDED).waiting(40, 2500);
            for (int second = 1; second <= 12; second++) {
                pool.oldestRunning = Duration.ofSeconds(second);
                pool.ticks(1);
            }

            assertThat(pool.finding(SATURATED).advice()).contains("it took 20 ms and now takes over 12 s");
        }

        @Test
        void isNotTheDownstreamForAModestRise() {
            pool.ticks(30).runSeconds = 0.035;
            assertThat(pool.waiting(40, 2500).ticks(20).finding(SATURATED).advice())
                    .startsWith("The pool is too small");
        }

        @Test
        void admitsThatAPoolWhichWasNeverCalmHasNothingToCompareWith() {
            assertThat(pool.waiting(40, 2500).ticks(11).finding(SATURATED).advice())
                    .contains("no calm time to compare with", "too small or the downstream is slow");
        }

        @Test
        void isNotThePoolWhenMoreThreadsWouldNotHelp() {
            pool.processorsFull = true;
            pool.eachSecond(100_000, Outcome.SUCCEEDED);
            assertThat(pool.waiting(40, 2500).ticks(11).finding(SATURATED).advice())
                    .contains("The processors are full")
                    .doesNotContain("too small", "Raise");
        }

        @Test
        void asksOnlyForMaxSizeWhereThreadsComeFirstAndStaysWithinTheLimit() {
            pool.settings = pool.settings.with(Setting.GROWTH, Growth.THREADS_FIRST);
            pool.eachSecond(50_000, Outcome.SUCCEEDED).runSeconds = 1;
            assertThat(pool.waiting(40, 2500).ticks(11).finding(SATURATED).advice())
                    .contains("Raise max-size to 10000.");
        }

        @ParameterizedTest
        @CsvSource({"SINGLE, cannot grow", "VIRTUAL, Raise max-size to 5", "FIXED, Raise core-size and max-size to 5"})
        void namesTheSettingThatThisTypeOfPoolGrowsBy(PoolType type, String advice) {
            pool.settings = pool.settings.with(Setting.TYPE, type);
            assertThat(pool.waiting(40, 2500).ticks(11).finding(SATURATED).advice())
                    .contains(advice);
        }
    }

    @Nested
    class Rejecting {

        @ParameterizedTest
        @EnumSource(names = {"REJECTED", "DISCARDED", "EXPIRED"})
        void opensOnceWithACountForTasksLostAtOneInstant(Outcome outcome) {
            pool.ticks(5).once(50, outcome).ticks(5);

            assertThat(pool.everOpened()).containsExactly(REJECTING);
            assertThat(pool.finding(REJECTING).message()).contains("50 tasks did not run", "(50 " + outcome);
        }

        @Test
        void seesWhatWasLostBeforeTheFirstTick() {
            assertThat(pool.once(1, Outcome.REJECTED).ticks(1).open()).containsExactly(REJECTING);
        }

        @Test
        void blamesABurstWhenThePoolHasCaughtUp() {
            pool.active = 0;
            assertThat(pool.once(50, Outcome.REJECTED)
                            .ticks(1)
                            .finding(REJECTING)
                            .advice())
                    .contains("a burst did not fit", "queue-capacity");
        }

        @Test
        void asksForRoomAndNotThreadsWhenTheQueueIsFullOfTasksThatAreNotDue() {
            pool.active = 0;
            pool.notReady = 100;
            assertThat(pool.once(1, Outcome.REJECTED)
                            .ticks(1)
                            .finding(REJECTING)
                            .advice())
                    .contains("threads would not help");
        }

        @Test
        void ignoresTasksThatWereCancelledOrThatTheCallerRan() {
            assertThat(pool.once(50, Outcome.CANCELLED)
                            .once(50, Outcome.CALLER_RAN)
                            .ticks(30)
                            .events)
                    .isEmpty();
        }
    }

    @Nested
    class Shedding {

        @Test
        void underADeadlineIsCalledThatAndIsNotCuredWithALongerQueue() {
            pool.settings = pool.settings.with(Setting.DEADLINE, Duration.ofMillis(250));
            pool.ticks(30).waiting(2, 30).eachSecond(300, Outcome.REJECTED);

            assertThat(pool.ticks(1).finding(REJECTING).advice()).doesNotContain("queue-capacity");
            Finding finding = pool.ticks(11).finding(REJECTING);
            assertThat(finding.message())
                    .startsWith("The pool shed 3000 tasks in the last 10 s to keep its deadline of 250 ms");
            assertThat(finding.cause()).isEqualTo(Finding.Cause.TOO_SMALL);
            assertThat(pool.open()).containsExactly(REJECTING);
        }

        @Test
        void ofTasksThatAreSlowerThanTheDeadlineOffersNoSize() {
            pool.settings = pool.settings.with(Setting.DEADLINE, Duration.ofMillis(10));
            Finding finding = pool.eachSecond(300, Outcome.REJECTED).ticks(12).finding(REJECTING);

            assertThat(finding.advice())
                    .startsWith("'Orders.place' is refused, because it takes longer than the deadline");
            assertThat(finding.cure().isEmpty()).isTrue();
        }
    }

    @Nested
    class Adaptive {

        @Test
        void heldAtItsCoreSizeBlamesTheDownstreamAndOffersNoSize() {
            pool.maxSize = 200;
            pool.settings = pool.settings.with(Setting.ADAPTIVE, true).with(Setting.CORE_SIZE, 4);
            pool.ticks(30).runSeconds = 0.04;
            Finding finding = pool.waiting(100, 2500)
                    .eachSecond(100, Outcome.REJECTED)
                    .ticks(12)
                    .finding(SATURATED);

            assertThat(finding.advice())
                    .startsWith("The downstream is the limit: this adaptive pool stays at its core size of 4 threads");
            assertThat(finding.cure().isEmpty()).isTrue();
            assertThat(pool.sizeAdvice().recommendedSize()).isEqualTo(4);
        }

        @Test
        void restingOnSlowCallsBlamesTheDownstreamThroughItsRises() {
            pool.maxSize = 200;
            pool.runSeconds = 2;
            pool.settings = pool.settings.with(Setting.ADAPTIVE, true).with(Setting.CORE_SIZE, 1);
            pool.waiting(100, 2500).eachSecond(100, Outcome.REJECTED);
            for (int second = 0; second < 220; second++) {
                pool.threads = second % 44 < 7 ? 2 : 1;
                pool.eachSecond(second % 2, Outcome.SUCCEEDED).ticks(1);
                if (second > 110) {
                    assertThat(pool.finding(SATURATED).advice()).startsWith("The downstream is the limit");
                }
            }
        }

        @Test
        void thatGrowsSlowlyIsLeftToIt() {
            pool.maxSize = 200;
            pool.runSeconds = 2;
            pool.settings = pool.settings.with(Setting.ADAPTIVE, true);
            pool.waiting(100, 2500).eachSecond(100, Outcome.REJECTED);
            for (pool.threads = 2; pool.threads < 12; pool.threads += 2) {
                pool.eachSecond(pool.threads / 2, Outcome.SUCCEEDED).ticks(30);
                assertThat(pool.finding(SATURATED).advice()).startsWith("This adaptive pool is still finding");
            }
        }

        @Test
        void thatIsStillGrowingIsLeftToIt() {
            pool.maxSize = 200;
            pool.settings = pool.settings.with(Setting.ADAPTIVE, true);
            pool.waiting(100, 2500).eachSecond(20_000, Outcome.REJECTED);
            for (pool.threads = 4; pool.threads < 20; pool.threads++) {
                pool.eachSecond(50 * pool.threads, Outcome.SUCCEEDED).ticks(1);
            }

            assertThat(pool.finding(SATURATED).advice()).startsWith("This adaptive pool is still finding its size.");
            assertThat(pool.finding(SATURATED).cure().isEmpty()).isTrue();
        }

        @Test
        void atItsMaxSizeIsTooSmall() {
            pool.settings = pool.settings.with(Setting.ADAPTIVE, true);

            assertThat(pool.ticks(30)
                            .waiting(40, 2500)
                            .ticks(12)
                            .finding(SATURATED)
                            .advice())
                    .startsWith("The pool is too small. Raise max-size to 5.");
        }
    }

    @Nested
    class Stalled {

        @Test
        void opensWhenTasksWaitAndNoneFinishes() {
            pool.ticks(5).eachSecond(0, Outcome.SUCCEEDED).waiting(3, 500);
            assertThat(pool.ticks(30).open()).isEmpty();

            assertThat(pool.ticks(1).open()).containsExactly(STALLED);
            assertThat(pool.finding(STALLED).advice()).contains("/actuator/pools/orders/threads", "this same pool");
        }

        @Test
        void ignoresAPoolThatStillFinishesATaskNowAndThen() {
            pool.eachSecond(0, Outcome.SUCCEEDED).waiting(3, 500);
            for (int i = 0; i < 10; i++) {
                pool.once(1, Outcome.SUCCEEDED).ticks(29);
            }
            assertThat(pool.events).isEmpty();
        }

        @Test
        void doesNotCountTheIdleTimeBeforeTheBacklog() {
            pool.eachSecond(0, Outcome.SUCCEEDED).ticks(600);
            assertThat(pool.waiting(3, 500).ticks(20).events).isEmpty();
        }

        @Test
        void isPatientWhereTasksUsuallyTakeLong() {
            pool.runSeconds = 60;
            pool.ticks(1).eachSecond(0, Outcome.SUCCEEDED).waiting(3, 500);

            assertThat(pool.ticks(170).open()).isEmpty();
            assertThat(pool.ticks(20).open()).containsExactly(STALLED);
        }

        @Test
        void isPatientWithLongTasksThatHaveAlwaysHadABacklog() {
            pool.runSeconds = 120;
            pool.eachSecond(0, Outcome.SUCCEEDED).waiting(50, 60_000);
            for (int task = 0; task < 5; task++) {
                pool.once(1, Outcome.SUCCEEDED).ticks(120);
            }
            assertThat(pool.everOpened()).containsExactly(SATURATED);
            assertThat(pool.ticks(250).open()).contains(STALLED);
        }

        @Test
        void isNotGuessedWhereCompletionsAreUnknown() {
            pool.adopted = true;
            pool.countsCompletions = false;
            assertThat(pool.waiting(10, 0).ticks(120).open()).containsExactly(SATURATED);
        }
    }

    @Test
    void stuckTaskOpensOnlyPastStuckAfter() {
        pool.oldestRunning = Duration.ofMinutes(5);
        assertThat(pool.ticks(1).open()).isEmpty();

        pool.oldestRunning = Duration.ofMinutes(6);
        assertThat(pool.ticks(1).finding(STUCK_TASK).message())
                .isEqualTo("A task has been running for 6 min; stuck-after is 5 min.");
    }

    @Nested
    class Failing {

        @Test
        void opensOnlyAtAQuarterOfTheTasks() {
            assertThat(pool.eachSecond(33, Outcome.FAILED).ticks(60).open()).isEmpty();

            pool.eachSecond(34, Outcome.FAILED).ticks(10);
            assertThat(pool.finding(FAILING).message())
                    .isEqualTo("'Orders.place' failed 340 of 1340 times in the last 10 s.");
        }

        @Test
        void itsIncidentCountsTheFailuresThatOpenedIt() {
            pool.eachSecond(1, Outcome.SUCCEEDED).ticks(30);

            assertThat(pool.eachSecond(1, Outcome.FAILED).ticks(5).open()).containsExactly(FAILING);
            assertThat(pool.history.of("orders").incidents().get(0).counts().failed())
                    .isEqualTo(5);
        }

        @Test
        void opensOnceForRareTasksThatAllFail() {
            pool.ticks(1).eachSecond(0, Outcome.SUCCEEDED);
            for (int minute = 1; minute <= 10; minute++) {
                pool.once(1, Outcome.FAILED).ticks(60);
                assertThat(pool.everOpened()).hasSize(minute < 5 ? 0 : 1);
            }
            assertThat(pool.finding(FAILING).message()).isEqualTo("The last 10 tasks failed.");

            assertThat(pool.once(1, Outcome.SUCCEEDED).ticks(10).open()).isEmpty();
        }
    }

    @Nested
    class UnusedMaxSize {

        @Test
        void opensWhenTasksWaitBesideThreadsThatNeverStart() {
            pool.maxSize = 16;
            pool.waiting(40, 2500).ticks(11);

            assertThat(pool.finding(UNUSED_MAX_SIZE).message())
                    .isEqualTo("The pool runs 4 threads with 40 tasks waiting, though max-size is 16.");
            assertThat(pool.finding(UNUSED_MAX_SIZE).advice()).contains("Set growth: threads-first");
            assertThat(pool.finding(UNUSED_MAX_SIZE).cure())
                    .isEqualTo(PoolSettings.of(Setting.GROWTH, Growth.THREADS_FIRST));
        }

        @Test
        void doesNotSendMoreThreadsAtASlowDownstream() {
            pool.maxSize = 16;
            pool.ticks(30).runSeconds = 0.4;

            assertThat(pool.waiting(40, 2500).ticks(11).finding(UNUSED_MAX_SIZE).advice())
                    .contains("The downstream is slow")
                    .doesNotContain("threads-first");
        }

        @Test
        void isNotAnnouncedAgainAfterAResizeThatLeavesABacklog() {
            pool.maxSize = 16;
            pool.waiting(40, 2500).ticks(11).threads = 8;

            assertThat(pool.ticks(30).everOpened()).containsOnlyOnce(UNUSED_MAX_SIZE);
        }

        @Test
        void ignoresAPoolThatIsGrowing() {
            pool.maxSize = 16;
            pool.waiting(100, 2500);
            for (pool.threads = 4; pool.threads <= 16; pool.threads++) {
                pool.ticks(5);
            }
            assertThat(pool.everOpened()).containsExactly(SATURATED);
        }

        @Test
        void ignoresPoolsThatDoNotWaitForAFullQueue() {
            pool.maxSize = 16;
            pool.settings = pool.settings.with(Setting.ADAPTIVE, true);
            pool.waiting(40, 2500).ticks(30);
            pool.settings = pool.settings.with(Setting.ADAPTIVE, false).with(Setting.GROWTH, Growth.THREADS_FIRST);

            assertThat(pool.ticks(30).everOpened()).containsOnly(SATURATED);
        }
    }

    @Nested
    class Unbounded {

        @Test
        void isNotedOnceAndWithoutAWarning(CapturedOutput output) {
            pool.adopted = true;
            pool.capacity = null;

            assertThat(pool.ticks(600).everOpened()).containsExactly(UNBOUNDED);
            assertThat(output.getAll().lines())
                    .filteredOn(line -> line.contains("Pool 'orders' unbounded"))
                    .singleElement()
                    .asString()
                    .contains("INFO");
        }

        @Test
        void namesTheKeyThatBoundsTomcat() {
            pool.name = "tomcat";
            pool.adopted = true;
            pool.capacity = null;

            assertThat(pool.ticks(1).finding(UNBOUNDED).advice()).endsWith("server.tomcat.threads.max-queue-capacity.");
        }

        @Test
        void coversThreadsAsWellAsQueues() {
            pool.adopted = true;
            assertThat(pool.ticks(5).open()).isEmpty();

            pool.maxSize = Integer.MAX_VALUE;
            assertThat(pool.ticks(1).finding(UNBOUNDED).message()).contains("threads");
        }
    }

    @Test
    void aFindingOutlastsAShortLullAndThenCloses(CapturedOutput output) {
        Instant since = pool.waiting(40, 2500).ticks(11).finding(SATURATED).since();
        pool.waiting(0, 0).ticks(5).waiting(50, 2500).ticks(30);

        assertThat(pool.events).hasSize(1);
        assertThat(pool.finding(SATURATED).since()).isEqualTo(since);
        assertThat(pool.finding(SATURATED).message()).contains("50 tasks");

        assertThat(pool.waiting(0, 0).ticks(9).open()).containsExactly(SATURATED);
        assertThat(pool.ticks(1).open()).isEmpty();
        assertThat(pool.events).hasSize(2).last().isInstanceOf(PoolEvent.FindingClosed.class);
        assertThat(output)
                .containsOnlyOnce("Pool 'orders' saturated: Behind for")
                .containsOnlyOnce("Pool 'orders' saturated: cleared after");
    }

    @Test
    void theEventKeepsTheFiguresThatRaisedIt() {
        pool.waiting(40, 2500).ticks(11).waiting(60, 3000).ticks(1);

        assertThat(((PoolEvent.FindingOpened) pool.events.get(0)).finding().message())
                .contains("40 tasks");
    }

    @Test
    void theMostUrgentComesFirst() {
        pool.eachSecond(0, Outcome.SUCCEEDED).eachSecond(1, Outcome.REJECTED).waiting(100, 9000);
        assertThat(pool.ticks(31).open()).containsExactly(STALLED, REJECTING, SATURATED);
    }

    @Test
    void thresholdsCanBeMoved() {
        ScriptedPool strict = new ScriptedPool(Map.of("window", "2", "max-wait", "50ms", "min-rejections", "100"));

        assertThat(strict.waiting(1, 60).once(99, Outcome.REJECTED).ticks(3).open())
                .containsExactly(SATURATED);
    }

    @ParameterizedTest
    @CsvSource({"window, 0s", "queue-usage, 80", "failure-ratio, NaN", "min-failures, 0", "clear-after, -1s"})
    void aThresholdOutOfRangeIsRefused(String key, String value) {
        assertThatException()
                .isThrownBy(() -> new ScriptedPool(Map.of(key, value)))
                .havingRootCause()
                .withMessageContainingAll("management.pools.findings." + key, "give a value from");
    }
}
