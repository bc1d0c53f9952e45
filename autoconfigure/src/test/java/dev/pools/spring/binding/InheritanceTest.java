package dev.pools.spring.binding;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.MAX_SIZE;
import static dev.pools.spring.binding.Configured.pool;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Growth;
import dev.pools.PoolSettings;
import dev.pools.PoolType;
import dev.pools.Setting;
import dev.pools.control.TestRegistry;
import dev.pools.settings.Inheritance;
import dev.pools.settings.SettingValues;
import dev.pools.settings.SettingsRules;
import java.util.HashSet;
import java.util.List;
import java.util.Set;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;
import org.junit.jupiter.params.provider.EnumSource;

class InheritanceTest {

    private static final String AWKWARD_DEFAULTS = """
            core-size: 4, max-size: 16, queue-capacity: 500, queue-type: priority, rejection-policy: caller-runs, \
            growth: threads-first, adaptive: true, workload: io, daemon: false, thread-priority: 7""";

    @Test
    void aPoolWithNoKeysHasEverySettingThatHasADefault() {
        assertThat(pool("", ""))
                .hasToString("{type=standard, core-size=8, max-size=8, keep-alive=PT1M,"
                        + " allow-core-thread-timeout=false, prestart-core-threads=false, queue-capacity=1000,"
                        + " queue-type=resizable, thread-name-prefix=orders-, daemon=false, thread-priority=5,"
                        + " rejection-policy=abort, block-timeout=PT5S, growth=queue-first, adaptive=false,"
                        + " queue-timeout=PT0S, run-timeout=PT0S, stuck-after=PT5M, propagate-context=false,"
                        + " deadline=PT0S, fair=false, max-share=1.0, log-failures=first, await-termination=true}");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            ''                          | workload: cpu                     |  9 |   9
            ''                          | workload: io                      | 17 |  17
            ''                          | blocking-coefficient: 0.8         | 40 |  40
            ''                          | blocking-coefficient: 0.9         | 80 |  80
            ''                          | blocking-coefficient: 0           |  8 |   8
            ''                          | workload: io, core-size: 2        |  2 |  17
            ''                          | workload: io, core-size: 20       | 20 |  20
            ''                          | workload: io, max-size: 4         |  4 |   4
            ''                          | workload: io, max-size: 40        | 17 |  40
            ''                          | core-size: 3                      |  3 |   3
            ''                          | core-size: 0                      |  0 |   1
            ''                          | max-size: 3                       |  3 |   3
            ''                          | max-size: 30                      |  8 |  30
            ''                          | max-size: 6, adaptive: true       |  3 |   6
            ''                          | max-size: 60, adaptive: true      |  8 |  60
            adaptive: true              | workload: io, max-size: 8         |  4 |   8
            adaptive: true              | workload: io, max-size: 64        | 17 |  64
            adaptive: true              | workload: io, core-size: 20       | 20 |  21
            ''                          | blocking-coefficient: 0.9995      | 10000 | 10000
            core-size: 4, max-size: 16  | ''                                |  4 |  16
            core-size: 4, max-size: 16  | max-size: 2                       |  2 |   2
            core-size: 4, max-size: 16  | core-size: 32                     | 32 |  32
            core-size: 4, max-size: 16  | workload: cpu                     |  9 |   9
            workload: io                | blocking-coefficient: 0.9         | 80 |  80
            blocking-coefficient: 0.9   | workload: cpu                     |  9 |   9
            workload: io                | core-size: 2                      |  2 |  17
            core-size: 4, max-size: 16  | type: fixed                       |  4 |   4
            core-size: 0, max-size: 16  | type: fixed                       | 16 |  16
            core-size: 4, max-size: 16  | type: fixed, max-size: 6          |  6 |   6
            core-size: 4, max-size: 16  | type: fixed, core-size: 6         |  6 |   6
            ''                          | type: fixed, workload: cpu        |  9 |   9
            ''                          | type: fixed                       |  8 |   8
            core-size: 4, max-size: 16  | type: single                      |  1 |   1
            core-size: 4, max-size: 16  | type: cached                      |  0 | 256
            workload: io                | type: cached                      |  0 | 256
            ''                          | type: cached, workload: io        |  0 |  17
            type: cached, max-size: 16  | ''                                |  0 |  16
            type: cached, max-size: 16  | type: standard                    |  8 |  16
            core-size: 4, max-size: 16  | type: scheduled                   |  4 |   4
            ''                          | type: scheduled, max-size: 20     | 20 |  20
            """)
    void sizesThatAreNotGivenAreWorkedOut(String defaults, String own, int core, int max) {
        PoolSettings settings = pool(defaults, own);

        assertThat(settings.get(CORE_SIZE)).isEqualTo(core);
        assertThat(settings.get(MAX_SIZE)).isEqualTo(max);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', textBlock = """
            queue-capacity: 500             | ''                      | queue-capacity            | 500
            queue-capacity: 500             | queue-capacity: 7       | queue-capacity            | 7
            queue-capacity: 500             | queue-type: synchronous | queue-capacity            | 0
            queue-capacity: 500             | type: cached            | queue-capacity            | 0
            queue-capacity: 0               | type: scheduled         | queue-capacity            | 1000
            queue-capacity: 0               | queue-type: array       | queue-capacity            | 1000
            queue-type: synchronous         | queue-capacity: 9       | queue-type                | resizable
            queue-type: linked              | type: scheduled         | queue-type                | delay
            rejection-policy: caller-runs   | type: single            | rejection-policy          | abort
            rejection-policy: block         | type: single            | rejection-policy          | block
            rejection-policy: discard       | rejection-handler: mine | rejection-policy          | abort
            rejection-handler: mine         | rejection-policy: abort | rejection-handler         |
            thread-factory: mine            | daemon: true            | thread-factory            |
            thread-factory: mine            | ''                      | thread-factory            | mine
            allow-core-thread-timeout: true | keep-alive: 0           | allow-core-thread-timeout | false
            adaptive: true                  | core-size: 2            | adaptive                  | false
            adaptive: true                  | max-size: 20            | adaptive                  | true
            run-timeout: 5s                 | run-timeout: off        | run-timeout               | PT0S
            """)
    void aDefaultIsInheritedUnlessThePoolContradictsIt(String defaults, String own, String key, String expected) {
        Setting<?> setting = SettingValues.find(key).orElseThrow();

        assertThat(pool(defaults, own).find(setting).map(Object::toString).orElse(null))
                .isEqualTo(expected);
    }

    @Test
    void whatStartsOnOneMachineStartsOnAll() {
        List<PoolSettings> layers = Stream.of(PoolSettings.none())
                .flatMap(layer -> withAndWithout(layer, "core-size=0", "core-size=6"))
                .flatMap(layer -> withAndWithout(layer, "max-size=8"))
                .flatMap(layer -> withAndWithout(layer, "workload=io", "blocking-coefficient=0.999"))
                .flatMap(layer -> withAndWithout(layer, "adaptive=true"))
                .toList();
        for (PoolType type : PoolType.values()) {
            for (PoolSettings defaults : layers) {
                for (PoolSettings own : layers) {
                    Set<Boolean> starts = new HashSet<>();
                    for (int processors : new int[] {1, 4, 96}) {
                        PoolSettings settings =
                                new Inheritance(defaults, processors).complete("p", own.with(Setting.TYPE, type));
                        starts.add(SettingsRules.check(settings).isEmpty());
                    }
                    assertThat(starts).as("%s %s under %s", type, own, defaults).hasSize(1);
                }
            }
        }
    }

    private static Stream<PoolSettings> withAndWithout(PoolSettings layer, String... pairs) {
        return Stream.concat(Stream.of(layer), Stream.of(pairs).map(pair -> layer.with(TestRegistry.settings(pair))));
    }

    @ParameterizedTest
    @EnumSource(value = PoolType.class, names = "VIRTUAL", mode = EnumSource.Mode.EXCLUDE)
    void defaultsBreakNoTypeOfPool(PoolType type) {
        assertThat(pool(AWKWARD_DEFAULTS, "type: " + type).get(Setting.TYPE)).isEqualTo(type);
    }

    @Test
    void aVirtualPoolInheritsNothingThatWasMeantForPlatformThreads() {
        PoolSettings settings = pool(AWKWARD_DEFAULTS, "type: virtual");

        assertThat(settings.get(CORE_SIZE)).isZero();
        assertThat(settings.get(MAX_SIZE)).isEqualTo(1000);
        assertThat(settings.get(Setting.GROWTH)).isEqualTo(Growth.THREADS_FIRST);
        assertThat(settings.get(Setting.THREAD_PRIORITY)).isEqualTo(Thread.NORM_PRIORITY);
        assertThat(settings.get(Setting.QUEUE_CAPACITY)).isEqualTo(500);
        assertThat(pool("", "type: virtual, max-size: 1000000").get(MAX_SIZE)).isEqualTo(1_000_000);
    }
}
