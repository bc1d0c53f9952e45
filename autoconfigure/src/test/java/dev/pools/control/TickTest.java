package dev.pools.control;

import static dev.pools.control.TestRegistry.settings;
import static dev.pools.control.Tick.IDLE_ROUNDS_BEFORE_SKIPPING;
import static dev.pools.control.Tick.MOST_SKIPPED_IN_A_ROW;
import static java.util.concurrent.TimeUnit.HOURS;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.awaitility.Awaitility.await;

import dev.pools.ChangeRequest;
import dev.pools.Pool;
import dev.pools.PoolSnapshot;
import dev.pools.Setting;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.ThreadPoolExecutor;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.RegisterExtension;

/** Which rounds the listeners hear of. Each test begins with a round just skipped. */
class TickTest {

    @RegisterExtension
    final TestRegistry test = new TestRegistry();

    private final DefaultPoolRegistry registry = test.registry;
    private final ThreadPoolExecutor legacy = (ThreadPoolExecutor) Executors.newCachedThreadPool();
    private final List<List<PoolSnapshot>> heard = new ArrayList<>();
    private final Tick tick = new Tick(registry, List.of((_, pools) -> heard.add(pools)));

    @BeforeEach
    void idle() {
        test.configure("a.core-size=1", "timers.type=scheduled");
        registry.adopt("legacy", legacy);
        timers().schedule(() -> {}, 1, HOURS);
        assertThat(heardIn(IDLE_ROUNDS_BEFORE_SKIPPING + 2)).isEqualTo(IDLE_ROUNDS_BEFORE_SKIPPING + 1);
    }

    @AfterEach
    void stop() {
        legacy.shutdownNow();
    }

    @Test
    void idlePoolsAreShownOnlyNowAndThen() {
        assertThat(heardIn(3 * (MOST_SKIPPED_IN_A_ROW + 1))).isEqualTo(3);
    }

    @Test
    void aTaskThatCameAndWentIsShownAtOnceAfterTheIdleSpellBeforeIt() {
        Pool pool = registry.pool("a");
        pool.execute(() -> {});
        await().atMost(1, MINUTES).until(() -> pool.stats().completedTaskCount() == 1);

        heardIn(1);

        assertThat(heard)
                .map(pools -> pools.get(0).stats().completedTaskCount())
                .containsExactly(0L, 1L);
        assertThat(heardIn(IDLE_ROUNDS_BEFORE_SKIPPING)).isEqualTo(IDLE_ROUNDS_BEFORE_SKIPPING);
    }

    @Test
    void aTaskThatNeverEndsKeepsEveryRound() {
        test.occupy(registry.pool("a"), 1);

        assertThat(heardIn(100)).isEqualTo(101);
    }

    @Test
    void anAdoptedPoolsTaskIsShownAtOnce() throws Exception {
        legacy.submit(() -> {}).get(1, MINUTES);

        assertThat(heardIn(1)).isEqualTo(2);
    }

    @Test
    void aRejectionAloneIsShownAtOnce() {
        registry.pool("a").shutdown();
        assertThatException().isThrownBy(() -> registry.pool("a").execute(() -> {}));

        assertThat(heardIn(1)).isEqualTo(2);
    }

    @Test
    void aNewPoolIsShownAtOnce() {
        registry.create("z", settings());

        heardIn(1);

        assertThat(heard.get(1)).map(PoolSnapshot::name).contains("z");
    }

    @Test
    void whoeverWatchesGetsEveryRound() {
        for (int round = 0; round < 3; round++) {
            registry.snapshot("a");
            assertThat(heardIn(1)).isOne();
        }
        assertThat(heardIn(1)).isZero();
    }

    @Test
    void anOverrideExpiresInASkippedRound() {
        registry.change("a", ChangeRequest.of(settings("core-size=2")).lasting(Duration.ofMinutes(1)));
        test.moveClock(Duration.ofMinutes(1));

        assertThat(heardIn(1)).isZero();
        assertThat(registry.pool("a").settings().get(Setting.CORE_SIZE)).isOne();
    }

    private ScheduledExecutorService timers() {
        return (ScheduledExecutorService) registry.pool("timers");
    }

    private int heardIn(int rounds) {
        heard.clear();
        for (int round = 0; round < rounds; round++) {
            tick.run();
        }
        return heard.size();
    }
}
