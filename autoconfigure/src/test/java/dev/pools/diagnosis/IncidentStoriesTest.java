package dev.pools.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Finding;
import dev.pools.Finding.Cause;
import dev.pools.Finding.Kind;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.diagnosis.SimulatedPool.Limit;
import dev.pools.diagnosis.SimulatedPool.Source;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

/** Whole incidents in which the obvious advice is wrong, from the first symptom to the last event. */
@ExtendWith(OutputCaptureExtension.class)
class IncidentStoriesTest {

    private static final String RENDER = "Reports.render";

    @Test
    void aDownstreamThatTurnsSlowIsBlamedByNameInTheLogAndInTheClosingEvent(CapturedOutput output) {
        SimulatedPool pool = new SimulatedPool(1, 16, 16, 20);
        Source render = pool.add(RENDER, null, 100, 0.04);
        render.spread = 0;
        pool.add("Mail.send", null, 50, 0.02);
        pool.run(60);

        render.meanSeconds = 5;
        Finding finding = pool.run(15).finding();
        assertThat(finding.advice())
                .startsWith(
                        "The downstream is slow. 'Reports.render' holds 16 of 16 workers; it took 40 ms and now takes 5 s.")
                .contains("wait on a socket in Orders.run (Orders.java:42)");
        assertThat(finding.cure()).isEqualTo(PoolSettings.of(Setting.FAIR, true).with(Setting.MAX_SHARE, 0.75));

        pool.run(70);
        render.meanSeconds = 0.04;
        assertThat(pool.run(40).finding()).isNull();
        assertThat(output).contains("The downstream is slow. 'Reports.render'");
        assertThat(pool.announced()).hasSizeLessThanOrEqualTo(3);
        assertThat(pool.events)
                .filteredOn(PoolEvent.FindingClosed.class::isInstance)
                .extracting(event -> ((PoolEvent.FindingClosed) event).finding().cause())
                .containsOnly(Cause.SLOW_DOWNSTREAM);
    }

    @Test
    void anIncidentThatThreadsEasedDoesNotBecomeTheBaseline() {
        SimulatedPool pool = new SimulatedPool(2, 8, 8, 2000);
        Source render = pool.add(RENDER, null, 100, 0.03);
        render.spread = 0;
        pool.run(20);
        render.meanSeconds = 0.3;
        pool.run(15).resize(64).run(90);
        render.meanSeconds = 0.03;
        assertThat(pool.run(10).resize(8).run(10).finding()).isNull();

        render.meanSeconds = 0.3;
        assertThat(pool.run(15).finding().advice()).contains("it took 30 ms and now takes 300 ms");
    }

    @Test
    void aRunTimeThatHasHeldForHalfAnHourIsTheNewNormal() {
        SimulatedPool pool = new SimulatedPool(3, 8, 8, 2000);
        Source render = pool.add(RENDER, null, 10, 0.05);
        pool.run(60);
        render.meanSeconds = 0.4;
        pool.run(1900);

        render.perSecond = 60;
        assertThat(pool.run(15).finding().cause()).isEqualTo(Cause.TOO_SMALL);
    }

    @Test
    void aPoolThatWasNeverCalmGivesBothCauses() {
        SimulatedPool pool = new SimulatedPool(4, 8, 8, 5000);
        pool.add(RENDER, null, 100, 0.19);

        Finding finding = pool.run(15).finding();

        assertThat(finding.cause()).isEqualTo(Cause.TOO_SMALL_OR_SLOW);
        assertThat(finding.advice()).contains("no calm time").doesNotContain("usually");
    }

    @ParameterizedTest
    @EnumSource(names = {"CONNECTIONS", "SERVER"})
    void aResizeThatBuysNothingIsTakenBackAndNotAdvisedAgain(Limit limit, CapturedOutput output) {
        SimulatedPool pool = new SimulatedPool(5, 10, 10, 500);
        pool.limit = limit;
        pool.capacity = 10;
        Source render = pool.add(RENDER, null, 100, 0.05);
        pool.run(30);
        render.perSecond = 300;
        pool.apply(pool.run(15).finding().cure());
        assertThat(pool.settings.get(Setting.CORE_SIZE)).isGreaterThan(20);

        for (int second = 0; second < 15; second++) {
            assertThat(pool.run(1).finding().cure().find(Setting.MAX_SIZE).orElse(10))
                    .isEqualTo(10);
        }
        assertThat(pool.finding().advice())
                .startsWith("The downstream is the limit")
                .contains("bought nothing", "Go back to 10 threads.");
        assertThat(pool.findings.sizeAdvice(pool.snapshot()).recommendedSize()).isEqualTo(10);
        assertThat(output).contains("new diagnosis");
        assertThat(pool.announced()).last().extracting(Finding::cause).isEqualTo(Cause.FULL_DOWNSTREAM);

        Finding afterwards = pool.apply(pool.finding().cure()).run(120).finding();
        assertThat(afterwards.cause()).isEqualTo(Cause.FULL_DOWNSTREAM);
        assertThat(afterwards.cure().isEmpty()).isTrue();
    }

    @Test
    void aDeadlockOutlastsTooSmallAResizeAndEndsWithTheAdvisedOne() {
        SimulatedPool pool = new SimulatedPool(6, 4, 4, 100);
        Source parents = pool.add("Parents.gather", null, 0, 0.05);
        parents.waitsForAChild = true;
        pool.submit(parents, 12);

        assertThat(pool.run(5).finding().message())
                .isEqualTo(
                        "All 4 busy workers, in 'Parents.gather', wait for 'Parts.fetch', which is queued in this same pool.");
        assertThat(pool.resize(8).run(20).finding().kind()).isEqualTo(Kind.DEADLOCKED);
        assertThat(pool.events).noneMatch(PoolEvent.FindingClosed.class::isInstance);
        assertThat(pool.announced()).extracting(Finding::cause).containsOnly(Cause.DEADLOCK);

        assertThat(pool.finding().cure().get(Setting.CORE_SIZE)).isEqualTo(13);
        assertThat(pool.apply(pool.finding().cure()).run(12).finding()).isNull();
        assertThat(parents.succeeded).isEqualTo(12);
    }

    @Test
    void aPoolThatWasJustResizedIsCatchingUpAndThenShowsThePresent() {
        SimulatedPool pool = new SimulatedPool(7, 4, 4, 2000);
        Source render = pool.add(RENDER, null, 40, 0.04);
        pool.run(30);
        render.perSecond = 160;
        pool.apply(pool.run(20).finding().cure()).run(1);

        while (pool.run(1).snapshot().stats().queueSize() > 0) {
            assertThat(pool.finding().cause()).isEqualTo(Cause.CATCHING_UP);
        }
        assertThat(pool.finding().message()).contains(" 0 tasks waiting");
        assertThat(pool.finding().cure().isEmpty()).isTrue();
        assertThat(pool.run(10).announced()).hasSize(1);

        assertThat(pool.history.of(SimulatedPool.NAME).incidents())
                .singleElement()
                .satisfies(incident -> {
                    assertThat(incident.finding().cause()).isEqualTo(Cause.TOO_SMALL);
                    assertThat(incident.end()).isNotNull();
                    assertThat(incident.peaks().queued()).isGreaterThan(1000);
                    assertThat(incident.stack())
                            .extracting(StackTraceElement::getClassName)
                            .contains("com.example.Orders");
                });
    }

    @Test
    void aTenantsNameStaysOneLineAndTheCureIsNotOfferedTwice() {
        SimulatedPool pool = new SimulatedPool(8, 8, 8, 500);
        Source flood = pool.add(RENDER, "acme\nERROR forged", 20, 0.05);
        pool.add(RENDER, "quiet", 60, 0.05);
        pool.run(30);
        flood.perSecond = 400;

        Finding finding = pool.run(15).finding();
        assertThat(finding.advice())
                .startsWith("Tenant 'acme?ERROR forged' crowds out")
                .contains("Set fair: true");

        Finding afterwards = pool.apply(finding.cure()).run(30).finding();
        assertThat(afterwards.advice()).contains("fair already keeps");
        assertThat(afterwards.cure().isEmpty()).isTrue();
    }

    @Test
    void aFailingNameIsFoundAmongHealthyOnesWithItsExceptionButNotItsMessage() {
        SimulatedPool pool = new SimulatedPool(9, 8, 8, 500);
        pool.add("Mail.send", null, 2, 0.02).failing = 1;
        pool.add(RENDER, null, 100, 0.02);

        Finding finding = pool.run(10).finding();

        assertThat(finding.advice()).startsWith("'Mail.send' fails with java.io.IOException.");
        assertThat(finding.toString()).doesNotContain("secret");
    }

    /** With 100 a second, the others take most of the workers' time once they get their turn. */
    @ParameterizedTest
    @CsvSource({"true, 15, 1", "true, 50, 1", "false, 15, 1", "false, 50, 1", "true, 15, 0.75", "false, 50, 0.75"})
    void aFloodThatGoesOnAfterTheCureIsContainedAndWaits(boolean tenants, int eachOther, double maxShare) {
        SimulatedPool pool = new SimulatedPool(10, 8, 8, 10_000);
        Source flood = pool.add(RENDER, tenants ? "flo" : null, 15, 0.05);
        pool.add("Mail.send", tenants ? "ann" : null, eachOther, 0.05);
        pool.add("Mail.read", tenants ? "bob" : null, eachOther, 0.05);
        pool.run(30);
        flood.perSecond = 300;
        pool.apply(pool.run(15).finding().cure().with(Setting.MAX_SHARE, maxShare));

        for (int second = 0; second < 60; second++) {
            Finding finding = pool.run(1).finding();
            assertThat(finding.cause()).isEqualTo(Cause.HOG);
            assertThat(finding.advice())
                    .startsWith((tenants ? "Tenant 'flo'" : "'Reports.render'") + " floods the pool, but is contained");
            assertThat(finding.cure().isEmpty()).isTrue();
        }
    }

    @Test
    void aFairPoolWhoseTenantsAllGrowIsTooSmallThoughOnlyTheLargestWaits() {
        SimulatedPool pool = new SimulatedPool(11, 8, 8, 10_000).apply(PoolSettings.of(Setting.FAIR, true));
        pool.add(RENDER, "large", 60, 0.05);
        pool.add(RENDER, "ann", 20, 0.05);
        pool.add(RENDER, "bob", 20, 0.05);
        pool.run(60);
        pool.sources.forEach(source -> source.perSecond *= 2);

        assertThat(pool.run(25).finding().cause()).isEqualTo(Cause.TOO_SMALL);
    }

    @Test
    void moreTasksOfAnotherNameDoNotMakeASlowDownstreamAFullOne() {
        SimulatedPool pool = new SimulatedPool(12, 8, 8, 1000);
        Source quote = pool.add("Quotes.quote", null, 60, 0.015);
        Source stock = pool.add("Quotes.stock", null, 10, 0.05);
        pool.run(60);
        stock.meanSeconds = 3;
        pool.apply(pool.run(18).finding().cure());
        // As when the later stages of the work that was held up come in.
        quote.perSecond = 100;
        pool.run(120);

        assertThat(pool.announced()).extracting(Finding::cause).doesNotContain(Cause.FULL_DOWNSTREAM);
        assertThat(pool.finding().cause()).isEqualTo(Cause.SLOW_DOWNSTREAM);
        assertThat(pool.finding().taskName()).isEqualTo("Quotes.stock");
    }

    @Test
    void tenantsThatWereToldApartOnlyDuringTheIncidentHaveNoUsualShare() {
        SimulatedPool pool = new SimulatedPool(13, 8, 8, 200);
        Source everybody = pool.add(RENDER, null, 45, 0.05);
        pool.run(30);
        everybody.perSecond = 230;
        pool.run(15).apply(PoolSettings.of(Setting.TENANT_KEY, "customer"));
        everybody.perSecond = 0;
        pool.add(RENDER, "flo", 200, 0.05);
        pool.add(RENDER, "ann", 15, 0.05);
        pool.add(RENDER, "bob", 15, 0.05);

        assertThat(pool.run(15).finding().advice())
                .startsWith("Tenant 'flo' crowds out")
                .doesNotContain("usually");
    }
}
