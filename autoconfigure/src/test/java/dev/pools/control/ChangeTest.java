package dev.pools.control;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static dev.pools.control.TestRegistry.settings;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.assertThatIllegalStateException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.awaitility.Awaitility.await;

import dev.pools.ChangeRequest;
import dev.pools.PoolChange;
import dev.pools.PoolChange.Source;
import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.adopt.ForeignPools;
import dev.pools.engine.Collaborators;
import dev.pools.engine.Engines;
import dev.pools.engine.task.Framework;
import java.time.Clock;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.NoSuchElementException;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.function.Consumer;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.api.extension.RegisterExtension;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;

@ExtendWith(OutputCaptureExtension.class)
class ChangeTest {

    @RegisterExtension
    final TestRegistry test = new TestRegistry();

    private final DefaultPoolRegistry registry = test.registry;

    @Test
    void aChangeIsAppliedRecordedLoggedAndPublished(CapturedOutput output) {
        configure("core-size=2 max-size=4 queue-capacity=10");

        PoolChange change = registry.change(
                "p", new ChangeRequest(settings("core-size=8", "max-size=16"), null, "sale", Source.ENDPOINT, "ops"));

        assertThat(executor().getCorePoolSize()).isEqualTo(8);
        assertThat(executor().getMaximumPoolSize()).isEqualTo(16);
        assertThat(live().get(QUEUE_CAPACITY)).isEqualTo(10);
        assertThat(change.before()).isEqualTo(settings("core-size=2", "max-size=4"));
        assertThat(change.after()).isEqualTo(settings("core-size=8", "max-size=16"));
        assertThat(registry.history("p")).containsExactly(change);
        assertThat(test.events).containsExactly(new PoolEvent.Added("p"), new PoolEvent.Changed(change));
        assertThat(output)
                .contains("Pool 'p': core-size 2 to 8, max-size 4 to 16 (source: endpoint, by: ops, reason: sale)");
    }

    @Test
    void racingChangesAreNeverSeenHalfApplied() {
        configure("core-size=2 max-size=4");
        List<PoolSettings> wholes =
                List.of(settings("core-size=2", "max-size=4"), settings("core-size=8", "max-size=16"));

        List<CompletableFuture<Void>> racers = wholes.stream()
                .map(sizes -> CompletableFuture.runAsync(
                        () -> {
                            for (int i = 0; i < 300; i++) {
                                registry.change("p", sizes);
                                assertThat(live().only(sizes::has)).isIn(wholes);
                            }
                        },
                        task -> new Thread(task).start()))
                .toList();

        racers.forEach(CompletableFuture::join);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            core-size=8                                                         | core-size 8 is above max-size 4
            core-size=3 queue-capacity=-5                                       | queue-capacity -5
            core-size=8 max-size=16 keep-alive=0 allow-core-thread-timeout=true | keep-alive PT0S
            max-size=10001                                                      | max-size 10001
            """)
    void anInvalidTargetChangesNothing(String request, String message) {
        configure("core-size=2 max-size=4");
        PoolSettings before = live();

        assertThatIllegalArgumentException()
                .isThrownBy(() -> change(request))
                .withMessageContainingAll("'p'", "source: code", message);

        assertThat(live()).isEqualTo(before);
        assertThat(registry.snapshot("p").overrides()).isEmpty();
        assertThat(registry.history("p")).isEmpty();
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            core-size=2           | core-size=1 daemon=true  | daemon cannot be set to true
            queue-type=synchronous | queue-capacity=7        | queue-capacity cannot be set to 7
            rejection-handler=own | rejection-policy=discard | rejection-handler
            rejection-handler=own | rejection-policy=abort   | rejection-handler
            """)
    void whatCannotChangeLiveIsRefusedWithTheReason(String configured, String request, String message) {
        configure(configured);
        PoolSettings before = live();

        assertThatIllegalStateException().isThrownBy(() -> change(request)).withMessageContaining(message);

        assertThat(live()).isEqualTo(before);
    }

    @Test
    void aFixedKeyMayBeRepeatedUnchanged() {
        configure("core-size=2 max-size=4");

        registry.change("p", live().with(CORE_SIZE, 3));

        assertThat(registry.snapshot("p").overrides())
                .singleElement()
                .satisfies(override -> assertThat(override.setting()).isEqualTo(CORE_SIZE));
    }

    @Test
    void aStoppedPoolRefusesChangesButNotTheJdksSetters() {
        configure("core-size=2 max-size=4");
        executor().shutdown();

        assertThatIllegalStateException()
                .isThrownBy(() -> change("core-size=3"))
                .withMessageContaining("shut down");
        executor().setCorePoolSize(3);

        assertThat(executor().getCorePoolSize()).isEqualTo(3);
    }

    @Test
    void aMaxSizeThatNobodyGaveFollowsTheCoreSize() {
        configure("core-size=4");

        for (int size : new int[] {8, 16, 2}) {
            assertThat(change("core-size=" + size).notes()).anyMatch(note -> note.startsWith("max-size moves too"));
            assertThat(live().get(MAX_SIZE)).isEqualTo(size);
        }
    }

    @ParameterizedTest
    @ValueSource(strings = {"p.max-size=4", "defaults.max-size=4"})
    void aConfiguredMaxSizeStaysALimit(String max) {
        test.configure("p.core-size=4", max);

        assertThatIllegalArgumentException().isThrownBy(() -> change("core-size=8"));
    }

    @Test
    void aRequestedMaxSizeStaysALimit() {
        configure("core-size=4");
        change("core-size=6 max-size=6");

        assertThatIllegalArgumentException().isThrownBy(() -> change("core-size=8"));
    }

    @ParameterizedTest
    @ValueSource(strings = {"fixed", "scheduled"})
    void eitherSizeMovesAPoolOfOneSize(String type) {
        configure("core-size=2 max-size=2 type=" + type);

        change("max-size=5");
        assertThat(live().get(CORE_SIZE)).isEqualTo(5);

        change("core-size=7");
        assertThat(live().get(MAX_SIZE)).isEqualTo(7);

        executor().setCorePoolSize(3);
        assertThat(live().get(MAX_SIZE)).isEqualTo(3);
    }

    @ParameterizedTest
    @ValueSource(strings = {"core-size=2", "core-size=0", "core-size=2 max-size=4"})
    void aScheduledPoolsSetterNeedsToPassOnlyTheCoreSize(String sizes) {
        List<Consumer<PoolSettings>> setters = new ArrayList<>();
        Engines engines = new Engines(Framework.NONE);
        DefaultPoolRegistry own = new DefaultPoolRegistry(
                engines,
                (_, _, setter) -> {
                    setters.add(setter);
                    return new Collaborators(null, null, null, null, setter);
                },
                ForeignPools::of,
                _ -> {},
                Clock.systemUTC());
        PoolSettings written = settings(sizes.split(" ")).with(settings("type=scheduled"));
        own.create("p", written);

        for (int size : new int[] {8, 0, 3}) {
            setters.get(0).accept(PoolSettings.of(CORE_SIZE, size));
            assertThat(own.snapshot("p").settings().get(CORE_SIZE)).isEqualTo(size);
            assertThat(own.snapshot("p").settings().get(MAX_SIZE)).isEqualTo(Math.max(1, size));
        }
        own.pool("p").shutdown();
    }

    @Test
    void theJdksSettersTakeTheSamePathAndKeepTheirContract() {
        configure("core-size=4");

        assertThatIllegalArgumentException().isThrownBy(() -> executor().setCorePoolSize(8));
        executor().setCorePoolSize(2);
        executor().setCorePoolSize(2);

        assertThat(executor().getMaximumPoolSize()).isEqualTo(4);
        assertThat(registry.history("p")).singleElement().satisfies(change -> {
            assertThat(change.source()).isEqualTo(Source.CODE);
            assertThat(change.after()).isEqualTo(settings("core-size=2"));
        });
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            core-size=2 max-size=4 | max-size=8             | starts no thread until the queue is full
            core-size=2            | keep-alive=5s          | keep-alive has no effect
            core-size=2            | growth=threads-first   | growth has no effect
            core-size=2            | block-timeout=1s       | until rejection-policy is block
            core-size=2            | queue-capacity=1       | 3 tasks are queued
            core-size=2            | core-size=1 max-size=1 | 2 tasks are running
            core-size=2 max-size=4 | core-size=1            | lower max-size
            """)
    void aSettingWithNoEffectYetGetsANote(String configured, String request, String note) {
        configure(configured);
        test.occupy(executor(), 5);
        await().atMost(Duration.ofMinutes(1)).until(() -> executor().getActiveCount() == 2);

        assertThat(change(request).notes()).singleElement().asString().contains(note);
    }

    @Test
    void anEffectiveChangeGetsNoNote() {
        configure("core-size=2 max-size=4 growth=threads-first");

        assertThat(change("max-size=8").notes()).isEmpty();
    }

    @Test
    void ttlAndReasonHaveLimits() {
        configure("core-size=2");
        ChangeRequest request = ChangeRequest.of(settings("core-size=3"));

        Stream.of(Duration.ZERO, Duration.ofSeconds(-1), Duration.ofDays(31), Duration.ofSeconds(Long.MAX_VALUE))
                .forEach(ttl -> assertThatIllegalArgumentException()
                        .isThrownBy(() -> registry.change("p", request.lasting(ttl)))
                        .withMessageContaining("ttl is " + ttl));
        assertThatIllegalArgumentException()
                .isThrownBy(() -> registry.change("p", request.because("x".repeat(501))))
                .withMessageContaining("501 characters");
        assertThat(live().get(CORE_SIZE)).isEqualTo(2);
    }

    @Test
    void aReasonStaysOnItsLogLine(CapturedOutput output) {
        configure("core-size=2");

        registry.change("p", ChangeRequest.of(settings("core-size=3")).because("one\ntwo"));

        assertThat(output).contains("reason: one two)");
    }

    @Test
    void historyIsBoundedAndDecisionsNeverPushOutPeoplesChanges() {
        configure("core-size=1 max-size=8 adaptive=true");
        for (int i = 1; i <= Journal.MAX_CHANGES + 20; i++) {
            change("queue-capacity=" + i);
        }
        for (int i = 0; i < 500; i++) {
            registry.adapt("p", 2 + i % 2, "probe " + i);
        }

        List<PoolChange> history = registry.history("p");
        assertThat(history).hasSize(Journal.MAX_CHANGES + Journal.MAX_DECISIONS);
        assertThat(history.get(0).reason()).isEqualTo("probe 499");
        assertThat(history.get(0).after().keys()).isEmpty();
        assertThat(history.get(0).notes()).containsExactly("The pool changed its size from 2 to 3.");
        assertThat(history.get(history.size() - 1).after()).isEqualTo(settings("queue-capacity=21"));
        assertThat(registry.snapshot("p").overrides()).noneMatch(override -> override.setting() == CORE_SIZE);
    }

    @Test
    void aRoutineMoveOfAnAdaptivePoolIsAppliedButNotRecorded() {
        configure("core-size=1 max-size=8 adaptive=true");

        registry.adapt("p", 5, null);

        assertThat(registry.snapshot("p").stats().corePoolSize()).isEqualTo(5);
        assertThat(registry.history("p")).noneMatch(change -> change.source() == PoolChange.Source.ADAPTIVE);
    }

    @Test
    void anUnknownNameListsThoseThatExist() {
        test.configure("mail.core-size=1", "orders.core-size=1");

        assertThatThrownBy(() -> registry.snapshot("order"))
                .isInstanceOf(NoSuchElementException.class)
                .hasMessageContaining("[mail, orders]");
    }

    private void configure(String pairs) {
        test.configure(Stream.of(pairs.split(" ")).map(pair -> "p." + pair).toArray(String[]::new));
    }

    private PoolChange change(String pairs) {
        return registry.change("p", settings(pairs.split(" ")));
    }

    private PoolSettings live() {
        return registry.snapshot("p").settings();
    }

    private ThreadPoolExecutor executor() {
        return (ThreadPoolExecutor) registry.pool("p");
    }
}
