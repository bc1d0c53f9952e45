package dev.pools.spring.binding;

import static dev.pools.spring.binding.Configured.pool;
import static java.util.stream.Collectors.joining;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatIllegalArgumentException;
import static org.assertj.core.api.Assertions.catchThrowableOfType;

import java.util.Map;
import java.util.stream.IntStream;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.CsvSource;

class RefusalsTest {

    @Test
    void everyMistakeIsShownWithItsKeyValueLineAndFix() {
        InvalidPoolsException refusal = refusalOf(new Configured().yaml("""
                pools:
                  orders:
                    core-pool-size: 4
                    queue-capacity: -5
                """));

        assertThat(refusal.problems())
                .containsExactly(
                        "pools.orders.core-pool-size=4 (Byte array resource [application.yml] - 3:21):"
                                + " 'core-pool-size' is not a setting. Did you mean 'core-size'?",
                        "pools.orders.queue-capacity=-5 (Byte array resource [application.yml] - 4:21):"
                                + " queue-capacity -5 is out of range: there is no unbounded queue, so use 0"
                                + " (direct hand-off) to 10000000.");
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            queue-capcity: 5                                 | Did you mean 'queue-capacity'?
            maximum-pool-size: 5                             | Did you mean 'max-size'?
            keep-alive-time: 5                               | Did you mean 'keep-alive'?
            rejectedHandlerType: AbortPolicy                 | Did you mean 'rejectionPolicy'?
            blocking-queue: LinkedBlockingQueue              | Did you mean 'queue-type'?
            execute-time-out: 800                            | Did you mean 'stuck-after'?
            pool: {core-size: 5}                             | Did you mean 'core-size'?
            await-termination-seconds: 5                     | spring.lifecycle.timeout-per-shutdown-phase
            colour: red                                      | The settings are type, core-size, max-size
            core-size: four                                  | core-size cannot be 'four': use a whole number
            core-size: 4 16                                  | core-size cannot be '4 16': write one number
            max-share: 0. 5                                  | write one number
            core-size: '#16'                                 | core-size cannot be '#16'
            run-timeout: 200                                 | run-timeout 200 has no unit: write 200ms for milliseconds or 200s for seconds
            queue-timeout: 100                               | write 100ms for milliseconds or 100s
            block-timeout: 5                                 | has no unit
            stuck-after: 800                                 | has no unit
            deadline: 250                                    | has no unit
            max-size: 8, maxSize: 16                         | another value in pools.orders.max-size=8
            core-size: 4.5                                   | core-size cannot be '4.5'
            core-size: '${missing}'                          | Could not resolve placeholder 'missing'
            core-size: -1                                    | core-size -1 is out of range: use 0 to 10000
            max-size: 0                                      | max-size 0 is out of range: use 1 to 10000
            max-size: 10001                                  | max-size 10001 is out of range
            max-size: 99999999999                            | max-size cannot be '99999999999'
            core-size: 8, max-size: 4                        | core-size 8 is above max-size 4
            queue-capacity: 2147483647                       | there is no unbounded queue
            queue-capacity: unbounded                        | there is no unbounded queue
            queue-type: LinkedBlockingQueue                  | use one of resizable, array, linked
            rejection-policy: ignore                         | use one of abort, caller-runs
            daemon: maybe                                    | use true or false
            thread-priority: 11                              | use 1 to 10
            keep-alive: soon                                 | use a duration such as
            keep-alive: off                                  | use a duration such as
            keep-alive: -1s                                  | keep-alive PT-1S is negative
            run-timeout: 366d                                | use at most 365d
            run-timeout: 9223372036854775807d                | run-timeout cannot be
            block-timeout: 0                                 | would never wait
            stuck-after: 0                                   | would call every task stuck
            keep-alive: 0, allow-core-thread-timeout: true   | cannot go with allow-core-thread-timeout
            blocking-coefficient: 1                          | from 0 to below 1
            blocking-coefficient: .nan                       | from 0 to below 1
            blocking-coefficient: '0,9'                      | a number with a decimal point
            daemon: true, core-size: 1, blocking-coefficient: 0.99999 | blocking-coefficient=0.99999
            workload: io, blocking-coefficient: 0.5          | exclude each other
            rejection-policy: abort, rejection-handler: mine | exclude each other
            daemon: true, thread-factory: mine               | exclude each other
            adaptive: true                                   | set max-size above core-size
            queue-type: synchronous, queue-capacity: 5       | holds nothing
            queue-type: array, queue-capacity: 0             | use at least 1
            queue-type: delay                                | set type to scheduled
            type: fixed, core-size: 2, max-size: 4           | a fixed pool has one size
            type: fixed, adaptive: true                      | does not suit a fixed pool
            type: single, max-size: 4                        | max-size 4 would break the strict order
            type: single, core-size: 4                       | which has one thread
            type: single, workload: io                       | strict order
            type: single, rejection-policy: caller-runs      | strict order
            type: single, queue-type: priority               | strict order
            type: single, adaptive: true                     | strict order
            type: cached, queue-capacity: 5                  | has no queue
            type: cached, core-size: 5                       | no core
            type: scheduled, queue-type: linked              | waits in a delay queue
            type: scheduled, queue-capacity: 0               | use at least 1
            type: scheduled, rejection-policy: caller-runs   | use abort or block
            type: scheduled, growth: threads-first           | raise core-size
            """)
    void aMistakeIsReportedOnceWithTheReason(String own, String reason) {
        assertThat(catchThrowableOfType(InvalidPoolsException.class, () -> pool("", own))
                        .problems())
                .singleElement()
                .asString()
                .startsWith("pools.orders.")
                .contains("application.yml", reason);
    }

    @ParameterizedTest
    @CsvSource(delimiter = '|', quoteCharacter = '"', textBlock = """
            pools: {core-size: 4}                   | pools.defaults.core-size for all
            pools: {orders: 4}                      | Write pools.<name>.<key>
            pools: orders                           | Write pools.<name>.<key>
            pools: [{name: orders, core-size: 4}]   | Write pools.<name>.<key>
            pools: {café: {core-size: 4}}           | ASCII letters
            pools: {my orders: {core-size: 4}}      | ASCII letters
            pools: {taskExecutor: {core-size: 4}}   | management.pools.default-executor
            pools: {task-scheduler: {core-size: 4}} | Spring reserves this name
            pools: {orders: core-size:\u00a04}       | no-break space
            pools: {default: {core-size: 4}}        | Write pools.defaults
            pools: {on: {core-size: 4}}             | Put the pool's name in quotes
            pools: {no: }                           | Put the pool's name in quotes
            pools: {a-b: {daemon: on}, aB: {daemon: off}} | another value in pools.a-b.daemon=true
            pools: {defaults: {core-size: -4}}      | pools.defaults.core-size=-4
            """)
    void aWrongShapeOrNameIsRefused(String yaml, String reason) {
        assertThat(refusalOf(new Configured().yaml(yaml))).hasMessageContaining(reason);
    }

    @Test
    void aMisspeltApplicationWideKeyIsRefusedWithoutItsValue() {
        assertThat(refusalOf(new Configured().yaml("management.pools: {reload-intervall: 5s, alert.ops.secret: hush}")))
                .hasMessageContainingAll(
                        "'reload-intervall' is not under management.pools", "reload-interval,", "'alert'")
                .hasMessageNotContaining("hush");
    }

    @Test
    void aWrongValueInAVariableNamesTheVariable() {
        assertThat(refusalOf(new Configured().variables(Map.of("POOLS_ORDERS_MAXSIZE", "many"))))
                .hasMessageStartingWith("POOLS_ORDERS_MAXSIZE=many");
    }

    @Test
    void whatAPropertiesFileCannotHoldIsExplained() {
        assertThat(refusalOf(new Configured().properties("pools.a.max-size=\"8\"\npools.b.thread-name-prefix=счёт")))
                .hasMessageContainingAll("remove the quotes", "ISO-8859-1");
    }

    @Test
    void aThousandPoolsAreTheLimit() {
        assertThat(new Configured().properties(manyPools(1000)).bind()).hasSize(1000);
        assertThat(refusalOf(new Configured().properties(manyPools(1001))).problems())
                .singleElement()
                .asString()
                .contains("can have 1000 pools");
    }

    @Test
    void aNameHasAHundredCharactersAndAThreadNamePrefixTwoHundred() {
        String longest = "pools." + "a".repeat(100) + ".thread-name-prefix=" + "b".repeat(200);

        assertThat(new Configured().properties(longest).bind()).hasSize(1);
        assertThat(refusalOf(new Configured().properties(longest.replace(".a", ".aa"))))
                .hasMessageContaining("use 1 to 100");
        assertThat(refusalOf(new Configured().properties(longest + "b"))).hasMessageContaining("at most 200");
    }

    @Test
    void longAndHostileTextGivesAShortMessageOnOneLine() {
        String huge = "x".repeat(100_000);
        Configured configured = new Configured()
                .properties(
                        "pools.%s.core-size=1\npools.a.%s=1\npools.a.daemon=%s\npools.b.daemon=a\\nb\npools.c.daemon=${%s}\\n."
                                .formatted(huge, huge, huge, huge));

        InvalidPoolsException refusal = refusalOf(configured);

        assertThat(refusal.problems()).hasSize(5);
        assertThat(refusal.getMessage()).hasSizeLessThan(2500).hasLineCount(1).contains("cannot name a pool");
    }

    @ParameterizedTest
    @CsvSource({"daemon: false", "thread-priority: 9", "thread-factory: mine", "max-size: 1000001"})
    void aVirtualPoolRefusesWhatItCannotDo(String key) {
        assertThatIllegalArgumentException()
                .isThrownBy(() -> pool("", "type: virtual, " + key))
                .withMessageStartingWith("pools.orders." + key.replace(": ", "="));
    }

    private static String manyPools(int count) {
        return IntStream.range(0, count)
                .mapToObj(index -> "pools.p" + index + ".core-size=1")
                .collect(joining("\n", "pools.defaults.daemon=true\n", ""));
    }

    private static InvalidPoolsException refusalOf(Configured configured) {
        return catchThrowableOfType(InvalidPoolsException.class, configured::bind);
    }
}
