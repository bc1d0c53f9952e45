package dev.pools.control;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.DAEMON;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.Setting.TENANT_KEY;
import static dev.pools.Setting.TYPE;
import static dev.pools.control.TestRegistry.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;

import dev.pools.ChangeRequest;
import dev.pools.PoolChange;
import dev.pools.PoolChange.Source;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.PoolSnapshot.Origin;
import dev.pools.PoolSnapshot.Overridden;
import dev.pools.settings.SettingValues;
import java.time.Duration;
import java.time.Instant;
import java.time.temporal.ChronoUnit;
import java.util.concurrent.TimeUnit;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** How overrides, their expiry and reloads act on each other. */
class LayersTest {

    private static final Duration HALF_HOUR = Duration.ofMinutes(30);

    @RegisterExtension
    final TestRegistry test = new TestRegistry();

    private final DefaultPoolRegistry registry = test.registry;

    @BeforeEach
    void start() {
        test.configure("p.core-size=2", "p.max-size=4");
    }

    @Test
    void anOverrideLastsForItsTtl() {
        registry.change(
                "p",
                ChangeRequest.of(settings("core-size=3")).lasting(HALF_HOUR).because("sale"));
        registry.change("p", settings("queue-capacity=7"));

        test.pass(HALF_HOUR.minusSeconds(1));
        assertThat(pool().overrides())
                .contains(new Overridden(CORE_SIZE, 3, Instant.parse("2026-01-01T00:30:00Z"), "sale"));
        assertThat(pool().configured().get(CORE_SIZE)).isEqualTo(2);

        test.pass(Duration.ofSeconds(1));
        assertLive("core-size=2", "queue-capacity=7");
        assertThat(latest().source()).isEqualTo(Source.EXPIRY);
    }

    @Test
    void repeatingAnOverrideRenewsIt() {
        ChangeRequest request = ChangeRequest.of(settings("core-size=3")).lasting(HALF_HOUR);
        registry.change("p", request);
        test.pass(Duration.ofMinutes(20));

        registry.change("p", request);
        test.pass(Duration.ofMinutes(20));

        assertLive("core-size=3");
        assertThat(registry.history("p")).hasSize(2);
    }

    @Test
    void aSecondChangeKeepsTheExpiryAndTheReason() {
        registry.change(
                "p",
                ChangeRequest.of(settings("core-size=3")).lasting(HALF_HOUR).because("sale"));
        test.pass(Duration.ofMinutes(10));

        registry.change("p", settings("core-size=3"));
        registry.change("p", settings("core-size=8", "max-size=9"));

        assertThat(pool().overrides()).hasSize(2).allSatisfy(override -> {
            assertThat(override.expiresAt()).isEqualTo("2026-01-01T00:30:00Z");
            assertThat(override.reason()).isEqualTo("sale");
        });
    }

    @Test
    void aTtlAloneExtendsTheOverridesOrRemovesTheirExpiry() {
        ChangeRequest noValues = ChangeRequest.of(PoolSettings.none());
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.change("p", noValues.lasting(HALF_HOUR)))
                .withMessageContaining("no override");
        registry.change(
                "p",
                ChangeRequest.of(settings("core-size=3")).lasting(HALF_HOUR).because("sale"));
        test.pass(Duration.ofMinutes(20));

        registry.change("p", noValues.lasting(HALF_HOUR));
        assertThat(pool().overrides())
                .containsExactly(new Overridden(CORE_SIZE, 3, Instant.parse("2026-01-01T00:50:00Z"), "sale"));
        assertThat(latest().notes()).containsExactly("The overrides now last until 2026-01-01T00:50:00Z.");

        registry.change("p", noValues.lasting(ChronoUnit.FOREVER.getDuration()));
        assertThat(pool().overrides()).containsExactly(new Overridden(CORE_SIZE, 3, null, "sale"));
    }

    @Test
    void renewingACoreSizeRenewsTheMaxSizeThatFollowedIt() {
        test.configure("p.core-size=2");
        ChangeRequest request = ChangeRequest.of(settings("core-size=8")).lasting(HALF_HOUR);
        registry.change("p", request);
        test.pass(Duration.ofMinutes(20));

        registry.change("p", request);
        test.pass(Duration.ofMinutes(20));

        assertLive("core-size=8", "max-size=8");
    }

    @Test
    void anExpiryThatWouldLeaveAnInvalidCombinationFallsBack() {
        registry.change("p", ChangeRequest.of(settings("max-size=16")).lasting(HALF_HOUR));
        registry.change("p", settings("core-size=8"));

        test.pass(HALF_HOUR);

        assertLive("core-size=2", "max-size=4");
        assertThat(pool().overrides()).isEmpty();
        assertThat(latest().notes()).anyMatch(note -> note.contains("core-size 8 is above max-size 4"));
    }

    @Test
    void aResetReturnsToTheConfiguration() {
        registry.change("p", settings("core-size=8", "max-size=16"));

        PoolChange reset = registry.reset("p", Source.ENDPOINT, "ops");

        assertThat(pool().settings()).isEqualTo(pool().configured());
        assertThat(pool().overrides()).isEmpty();
        assertThat(reset.principal()).isEqualTo("ops");
    }

    @Test
    void askingForTheConfiguredValueEndsTheOverride() {
        registry.change("p", settings("core-size=3"));
        registry.change("p", settings("core-size=2"));

        assertThat(pool().overrides()).isEmpty();
    }

    @Test
    void anUnrelatedReloadLeavesAnOverrideAlone() {
        registry.change("p", settings("core-size=3"));

        test.configure("p.core-size=2", "p.max-size=4", "p.queue-capacity=9");

        assertLive("core-size=3", "queue-capacity=9");
        assertThat(latest().source()).isEqualTo(Source.CONFIGURATION);
    }

    @Test
    void aNewerConfiguredValueReplacesTheOverride() {
        registry.change("p", settings("core-size=3", "queue-capacity=7"));

        test.configure("p.core-size=4", "p.max-size=4");

        assertLive("core-size=4", "queue-capacity=7");
        assertThat(pool().overrides()).hasSize(1);
    }

    @Test
    void aMaxSizeThatOnlyFollowsTheCoreIsNoNewerValue() {
        test.configure("p.core-size=2");
        registry.change("p", settings("max-size=10"));

        test.configure("p.core-size=3");

        assertLive("core-size=3", "max-size=10");
    }

    @Test
    void aReloadThatWouldLeaveAnInvalidCombinationFallsBack() {
        registry.change("p", settings("core-size=4"));

        test.configure("p.core-size=2", "p.max-size=3");

        assertLive("core-size=2", "max-size=3");
        assertThat(latest().notes()).anyMatch(note -> note.startsWith("Back to the configured settings"));
    }

    @Test
    void aDeletedKeyReturnsToItsDefault() {
        test.configure("p.core-size=2", "p.queue-capacity=9");
        test.configure("p.core-size=2");

        assertLive("max-size=2", "queue-capacity=1000");
    }

    @Test
    void anUnchangedReloadLeavesNoTrace() {
        test.configure("p.core-size=2", "p.max-size=4");

        assertThat(registry.history("p")).isEmpty();
    }

    @Test
    void aFixedKeyWaitsForARestartWhileTheOthersApply() {
        test.configure("p.core-size=3", "p.max-size=4", "p.daemon=true");

        assertLive("core-size=3", "daemon=false");
        assertThat(pool().awaitingRestart()).containsExactly(DAEMON);
        assertThat(latest().notes()).containsExactly("Waiting for a restart: [daemon].");

        test.configure("p.core-size=3", "p.max-size=4");
        assertThat(pool().awaitingRestart()).isEmpty();
    }

    @Test
    void theCapacityOfAnArrayQueueChangesLive() {
        test.configure("a.queue-type=array", "a.queue-capacity=5");
        test.configure("a.queue-type=array", "a.queue-capacity=6");

        assertThat(registry.snapshot("a").settings().get(QUEUE_CAPACITY)).isEqualTo(6);
    }

    @Test
    void anotherTypeLendsTheRunningPoolNoneOfItsDefaults() {
        test.configure("p.type=cached");

        assertLive("core-size=2", "max-size=4", "queue-capacity=1000");
        assertThat(pool().awaitingRestart()).contains(TYPE, CORE_SIZE, MAX_SIZE, QUEUE_CAPACITY);
    }

    @Test
    void aNewFormulaResizesAtOnce() {
        test.configure("p.workload=io");

        assertLive("core-size=" + (2 * Runtime.getRuntime().availableProcessors() + 1), "workload=io");
        assertThat(pool().awaitingRestart()).isEmpty();
    }

    @Test
    void aNewPoolAppearsAndARemovedOneKeepsRunning() throws Exception {
        test.configure("q.core-size=1");

        assertThat(test.events).contains(new PoolEvent.Added("q"));
        assertThat(registry.pool("q").submit(() -> 1).get(30, TimeUnit.SECONDS)).isEqualTo(1);
        assertThat(registry.pool("p").submit(() -> 2).get(30, TimeUnit.SECONDS)).isEqualTo(2);
        assertThat(pool().origin()).isEqualTo(Origin.REMOVED);

        test.configure("p.core-size=2", "p.max-size=4");
        assertThat(pool().origin()).isEqualTo(Origin.CONFIGURED);
    }

    @Test
    void aPoolThatCannotBeMadeStopsTheWholeReload() {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> test.configure("p.core-size=3", "q.core-size=1", "unmakeable.core-size=1"));

        assertThat(registry.names()).containsExactly("p");
        assertLive("core-size=2");
    }

    @Test
    void aPoolWhoseNameIsSpeltAnotherWayIsStillThatPool() {
        test.configure("ordersync.core-size=2");

        test.configure("order-sync.core-size=3");

        assertThat(registry.names()).containsExactly("ordersync", "p");
        assertThat(registry.snapshot("ordersync").stats().corePoolSize()).isEqualTo(3);
    }

    private void assertLive(String... pairs) {
        PoolSettings expected = settings(pairs);
        assertThat(pool().settings().only(expected::has)).isEqualTo(expected);
    }

    private PoolSnapshot pool() {
        return registry.snapshot("p");
    }

    private PoolChange latest() {
        return registry.history("p").get(0);
    }

    @Test
    void aResetThatOnlyUnsetsAKeyIsAChangeLikeAnyOther() {
        test.configure("a.core-size=1");
        registry.change("a", TestRegistry.settings("tenant-key=customer"));
        test.events.clear();

        PoolChange reset = registry.reset("a");

        assertThat(SettingValues.changed(reset)).isEqualTo("tenant-key customer to unset");
        assertThat(test.events).containsExactly(new PoolEvent.Changed(reset));
    }

    @Test
    void aConfiguredTenantKeyIsClearedForAWhile() {
        test.configure("p.core-size=2", "p.tenant-key=customer");

        PoolChange change =
                registry.change("p", ChangeRequest.of(settings("tenant-key= ")).lasting(HALF_HOUR));

        assertThat(SettingValues.changed(change)).isEqualTo("tenant-key customer to unset");
        assertThat(pool().settings().has(TENANT_KEY)).isFalse();
        registry.change("p", settings("queue-capacity=7"));
        test.configure("p.core-size=3", "p.tenant-key=customer");
        assertThat(pool().settings().has(TENANT_KEY)).isFalse();

        test.pass(HALF_HOUR);
        assertLive("tenant-key=customer");
    }

    @Test
    void clearingATenantKeyThatIsNotConfiguredLeavesNoOverride() {
        registry.change("p", settings("tenant-key=customer"));

        registry.change("p", settings("tenant-key="));

        assertThat(pool().settings().has(TENANT_KEY)).isFalse();
        assertThat(pool().overrides()).isEmpty();
    }

    @Test
    void anEmptyTenantKeyInTheConfigurationClearsTheDefault() {
        test.configure("defaults.tenant-key=customer", "p.tenant-key=", "q.core-size=1");

        assertThat(pool().settings().has(TENANT_KEY)).isFalse();
        assertThat(registry.pool("q").settings().get(TENANT_KEY)).isEqualTo("customer");
    }
}
