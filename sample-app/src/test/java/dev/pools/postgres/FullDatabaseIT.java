package dev.pools.postgres;

import static dev.pools.sample.SampleProcess.PATIENCE;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import com.zaxxer.hikari.HikariDataSource;
import dev.pools.Finding;
import dev.pools.Finding.Cause;
import dev.pools.Finding.Kind;
import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.Setting;
import dev.pools.history.Counts;
import dev.pools.history.History;
import dev.pools.history.Series;
import java.sql.Connection;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.util.List;
import java.util.Optional;
import java.util.concurrent.Callable;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.concurrent.TimeUnit;
import java.util.function.Predicate;
import javax.sql.DataSource;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Tag;
import org.junit.jupiter.api.Test;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Ten connections to a real database, and more queries than they can serve, at the default thresholds. */
@Tag("monitoring")
class FullDatabaseIT {

    private static final int CONNECTIONS = 10;

    @EnableAutoConfiguration
    static class Application {}

    /** Ten connections serve about 200 of these in a second. */
    record Query(DataSource database) implements Callable<Boolean> {
        @Override
        public Boolean call() throws SQLException {
            try (Connection connection = database.getConnection();
                    Statement statement = connection.createStatement()) {
                return statement.execute("select pg_sleep(0.05)");
            }
        }
    }

    private final ScheduledExecutorService callers = Executors.newSingleThreadScheduledExecutor();

    @AfterEach
    void stopCalling() {
        callers.shutdownNow();
    }

    @Test
    void theAdviceLeadsBackToTheConnectionsAndAnAdaptivePoolIsLeftAtThem() throws Exception {
        try (PostgresProcess postgres = new PostgresProcess();
                HikariDataSource first = connect(postgres);
                HikariDataSource second = connect(postgres)) {
            new ApplicationContextRunner()
                    .withUserConfiguration(Application.class)
                    .withPropertyValues(
                            "spring.lifecycle.timeout-per-shutdown-phase=100ms",
                            "pools.defaults.queue-capacity=300",
                            "pools.defaults.rejection-policy=discard",
                            "pools.fixed.core-size=" + CONNECTIONS,
                            "pools.adaptive.adaptive=true",
                            "pools.adaptive.core-size=2",
                            "pools.adaptive.max-size=200")
                    .run(context -> {
                        PoolRegistry registry = context.getBean(PoolRegistry.class);
                        overload(registry.pool("fixed"), first);
                        overload(registry.pool("adaptive"), second);

                        followTheAdvice(registry, context.getBean(History.class));

                        Finding settled = awaitCause(registry, "adaptive", Cause.FULL_DOWNSTREAM);
                        assertThat(settled.cure().isEmpty()).isTrue();
                        callers.shutdownNow();
                    });
        }
    }

    private static void followTheAdvice(PoolRegistry registry, History history) {
        // With as many threads as connections, nothing shows the limit yet.
        awaitFinding(registry, "fixed", finding -> finding.kind() == Kind.SATURATED);
        await().atMost(PATIENCE).until(() -> hasKeptItsPace(history.of("fixed")));
        Finding before = awaitFinding(
                registry,
                "fixed",
                finding -> finding.cause() == Cause.TOO_SMALL_OR_SLOW
                        && finding.advice().contains("wait on a socket in FullDatabaseIT$Query.call"));
        registry.change("fixed", before.cure());

        Finding after = awaitFinding(
                registry,
                "fixed",
                finding -> finding.advice().contains("bought nothing")
                        && finding.advice().contains("a connection from a pool"));
        assertThat(after.cause()).isEqualTo(Cause.FULL_DOWNSTREAM);
        assertThat(after.cure().get(Setting.CORE_SIZE)).isEqualTo(CONNECTIONS);

        registry.change("fixed", after.cure());
        awaitFinding(registry, "fixed", finding -> finding.cure().isEmpty());
        await().during(Duration.ofSeconds(12))
                .atMost(PATIENCE)
                .until(() -> registry.findings("fixed").get(0).cause() == Cause.FULL_DOWNSTREAM);
        assertThat(registry.sizeAdvice("fixed").orElseThrow().recommendedSize()).isEqualTo(CONNECTIONS);
    }

    /** A resize is judged against the 30 s before it. A slow start or a pause in those would make it look like a gain. */
    private static boolean hasKeptItsPace(Series series) {
        List<Counts> all = series.steps().stream().map(Series.Step::counts).toList();
        List<Counts> ticks = all.subList(Math.max(1, all.size() - 31), all.size());
        double[] rates =
                ticks.stream().mapToDouble(Counts::finishedPerSecond).sorted().toArray();
        double seconds = ticks.stream().mapToDouble(Counts::seconds).sum();
        return ticks.stream().mapToLong(Counts::finished).sum() >= 0.96 * rates[rates.length / 2] * seconds;
    }

    private static HikariDataSource connect(PostgresProcess postgres) throws SQLException {
        HikariDataSource database = new HikariDataSource();
        database.setJdbcUrl(postgres.url());
        database.setMaximumPoolSize(CONNECTIONS);
        database.getConnection().close();
        await().atMost(PATIENCE).until(() -> database.getHikariPoolMXBean().getTotalConnections() == CONNECTIONS);
        return database;
    }

    private void overload(Pool pool, DataSource database) {
        callers.scheduleAtFixedRate(() -> pool.submit(new Query(database)), 0, 3, TimeUnit.MILLISECONDS);
    }

    private static Finding awaitCause(PoolRegistry registry, String pool, Cause cause) {
        return awaitFinding(registry, pool, finding -> finding.cause() == cause);
    }

    private static Finding awaitFinding(PoolRegistry registry, String pool, Predicate<Finding> test) {
        return await().atMost(PATIENCE)
                .until(() -> registry.findings(pool).stream().filter(test).findFirst(), Optional::isPresent)
                .orElseThrow();
    }
}
