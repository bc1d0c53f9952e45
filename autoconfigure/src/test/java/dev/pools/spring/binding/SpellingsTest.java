package dev.pools.spring.binding;

import static dev.pools.Setting.MAX_SIZE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.PoolSettings;
import dev.pools.QueueType;
import dev.pools.Setting;
import dev.pools.spring.Applications;
import java.nio.charset.Charset;
import java.util.HashMap;
import java.util.Map;
import java.util.SortedMap;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.context.properties.source.ConfigurationPropertySources;
import org.springframework.core.env.CompositePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.SystemEnvironmentPropertySource;

/** Configuration as people write it gives the same pools as the clean form. */
class SpellingsTest {

    private static final String CLEAN = """
            pools.order-sync.max-size=16
            pools.order-sync.keep-alive=2m
            pools.order-sync.rejection-policy=caller-runs
            """;

    private final SortedMap<String, PoolSettings> clean =
            new Configured().properties(CLEAN).bind();

    @ParameterizedTest
    @ValueSource(strings = {"UTF-16LE", "UTF-16BE"})
    void propertiesSavedAsUtf16AreRefusedByName(String encoding) {
        Configured configured = new Configured().properties(("\uFEFF" + CLEAN).getBytes(Charset.forName(encoding)));

        assertThatThrownBy(configured::bind).hasMessageContaining("application.properties is saved as UTF-16");
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "pools:\n  order-sync:\n    max-size: 16\n    keep-alive: 120s\n    rejection-policy: caller-runs",
                "pools:\r\n  order-sync:\r\n    max-size: 16 \r\n    keep-alive: 120\r\n    rejection-policy: callerRuns",
                "\uFEFFpools: {order-sync: {max-size: 16, keep-alive: PT2M, rejection-policy: CALLER_RUNS}}",
                "pools: {orderSync: {maxSize: '16', keepAlive: \"120\", rejectionPolicy: CallerRunsPolicy}}",
                "pools: {order_sync: {max_size: ' 16 ', keep_alive: '2m ', rejection_policy: caller_runs}}",
                "pools.order-sync: {max-size: 16, keep-alive: 120000ms, rejection-policy: Caller-Runs, core-size: }",
                "n: 16\npools.order-sync: {max-size: '${n}', keep-alive: '${t:2m}', rejection-policy: caller-runs}",
                "pools: {orderSync: {max-size: 16}, order-sync: {keep-alive: 2m, rejection-policy: caller-runs}}"
            })
    void yaml(String text) {
        assertThat(new Configured().yaml(text).bind()).isEqualTo(clean);
    }

    @Test
    void propertiesWithWindowsLineEndsTrailingSpacesOrAByteOrderMark() {
        assertThat(new Configured().properties(CLEAN.replace("\n", " \t\r\n")).bind())
                .isEqualTo(clean);
        assertThat(new Configured().properties("\uFEFF" + CLEAN).bind()).isEqualTo(clean);
        assertThat(new Configured()
                        .properties("\uFEFF#pools.old.max-size=1\n" + CLEAN)
                        .bind())
                .isEqualTo(clean);
        assertThat(new Configured()
                        .properties("\uFEFF!pools.old.max-size=1\n" + CLEAN)
                        .bind())
                .isEqualTo(clean);
    }

    @ParameterizedTest
    @ValueSource(strings = {"MANAGEMENT_POOLS_DEFAULTEXECUTOR", "MANAGEMENT_POOLS_DEFAULT_EXECUTOR"})
    void aVariableChoosesTheDefaultExecutor(String variable) {
        Applications.with("pools.orders.core-size=1")
                .withInitializer(context -> context.getEnvironment()
                        .getPropertySources()
                        .addFirst(new SystemEnvironmentPropertySource(
                                "my-systemEnvironment", Map.of(variable, "orders"))))
                .run(context ->
                        assertThat(context.getBean("applicationTaskExecutor")).isSameAs(context.getBean("orders")));
    }

    @ParameterizedTest
    @ValueSource(
            strings = {
                "POOLS_ORDERSYNC_MAXSIZE",
                "POOLS_ORDER_SYNC_MAX_SIZE",
                "POOLS_ORDER_SYNC_MAXSIZE",
                "POOLS_ORDERSYNC_MAX_SIZE",
                "pools.order-sync.max-size"
            })
    void aVariableOverridesTheFileAndMakesNoSecondPool(String variable) {
        PoolsBinder binder = new Configured()
                .properties(CLEAN)
                .variables(Map.of(variable, "32"))
                .binder();

        assertThat(Configured.settingsOf(binder)).containsOnlyKeys("order-sync");
        assertThat(Configured.settingsOf(binder).get("order-sync").get(MAX_SIZE))
                .isEqualTo(32);
        assertThat(binder.declarations().ignored()).isEmpty();
    }

    @Test
    void variablesAloneDefineAPool() {
        SortedMap<String, PoolSettings> pools = new Configured()
                .variables(Map.of("POOLS_MAIL_QUEUE_TYPE", "linked", "POOLS_DEFAULTS_MAXSIZE", "3"))
                .bind();

        assertThat(pools).containsOnlyKeys("mail");
        assertThat(pools.get("mail").get(Setting.QUEUE_TYPE)).isEqualTo(QueueType.LINKED);
        assertThat(pools.get("mail").get(MAX_SIZE)).isEqualTo(3);
    }

    @Test
    void aVariableReachesAPoolWhoseNameBeginsWithAnothers() {
        SortedMap<String, PoolSettings> pools = new Configured()
                .yaml("pools: {mail: , mail-queue: }")
                .variables(Map.of("POOLS_MAIL_QUEUE_CAPACITY", "3", "POOLS_MAIL_QUEUE_MAX_SIZE", "4"))
                .bind();

        assertThat(pools.get("mail").get(Setting.QUEUE_CAPACITY)).isEqualTo(3);
        assertThat(pools.get("mail-queue").get(MAX_SIZE)).isEqualTo(4);
    }

    @Test
    void variablesThatAreNotOursAreRemarkedOnAndPassedOver() {
        PoolsBinder binder = new Configured()
                .properties(CLEAN)
                .variables(Map.of(
                        "POOLS_PORT", "tcp://db:80",
                        "POOLS_PORT_8080_TCP_ADDR", "db",
                        "POOLS_DB_PASSWORD", "hunter2",
                        "POOLS_ORDERSYNC_MAXPOOLSIZE", "3"))
                .binder();

        assertThat(Configured.settingsOf(binder)).isEqualTo(clean);
        assertThat(binder.declarations().ignored())
                .hasSize(4)
                .noneMatch(remark -> remark.contains("hunter2"))
                .anyMatch(remark -> remark.matches("POOLS_ORDERSYNC_MAXPOOLSIZE is ignored.*'max-size'\\?"));
    }

    @Test
    void aNameAloneDefinesAPoolAndAnEmptyBlockDefinesNone() {
        assertThat(new Configured().yaml("pools:\n  orders:\n  mail:").bind()).containsOnlyKeys("mail", "orders");
        assertThat(new Configured().yaml("pools:").bind()).isEmpty();
    }

    @Test
    void twoSpellingsOfAKeyMayAgreeOrStandInDifferentSources() {
        assertThat(new Configured()
                        .properties(CLEAN + "pools.orderSync.maxSize=16")
                        .bind())
                .isEqualTo(clean);

        CompositePropertySource server = new CompositePropertySource("server");
        server.addPropertySource(new MapPropertySource("prod", Map.of("pools.a.maxSize", "9")));
        server.addPropertySource(new MapPropertySource("base", Map.of("pools.a.max-size", "3")));
        Configured configured = new Configured();
        configured.environment.getPropertySources().addFirst(server);

        assertThat(configured.bind().get("a").get(MAX_SIZE)).isEqualTo(9);
    }

    @Test
    void aQuotedNameIsNoBoolean() {
        assertThat(new Configured().yaml("pools: {'on': {core-size: 1}}").bind())
                .containsOnlyKeys("on");
    }

    @Test
    void bindingAgainForgetsADeletedKey() {
        Map<String, Object> source = new HashMap<>(Map.of("pools.a.maxSize", "2", "pools.b.maxSize", "3"));
        Configured configured = new Configured();
        configured.environment.getPropertySources().addFirst(new MapPropertySource("remote", source));
        ConfigurationPropertySources.attach(configured.environment);
        assertThat(configured.bind()).containsOnlyKeys("a", "b");

        source.remove("pools.b.maxSize");

        assertThat(configured.bind()).containsOnlyKeys("a");
    }
}
