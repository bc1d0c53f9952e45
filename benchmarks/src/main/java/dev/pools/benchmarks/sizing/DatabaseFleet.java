package dev.pools.benchmarks.sizing;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.nio.file.Path;
import java.sql.Connection;
import java.sql.DriverManager;
import java.sql.PreparedStatement;
import java.sql.SQLException;
import java.sql.Statement;
import java.time.Duration;
import java.time.Instant;
import java.util.ArrayList;
import java.util.Deque;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ConcurrentLinkedDeque;

/**
 * Six processes overload one PostgreSQL. Each task locks the next of 24 rows for 50 ms, so further calls wait in the
 * database. Each way of sizing has a table of its own. The argument is the JDBC URL of a scratch database that allows
 * 800 connections. Takes four minutes.
 */
public final class DatabaseFleet {

    private static final int PROCESSES = 6;
    private static final int ROWS = 24;
    private static final double CALL_SECONDS = 0.05;
    private static final int MAX_SIZE = 40;
    private static final int TABLES = 4;
    private static final String RESULT = "result\t";

    private DatabaseFleet() {}

    public static void main(String[] args) throws Exception {
        String url = args[0];
        try (Connection connection = DriverManager.getConnection(url);
                Statement statement = connection.createStatement()) {
            statement.execute("DROP SCHEMA IF EXISTS pools_fleet CASCADE; CREATE SCHEMA pools_fleet");
            for (int table = 0; table < TABLES; table++) {
                statement.execute(
                        "CREATE SEQUENCE pools_fleet.turn" + table + "; CREATE UNLOGGED TABLE pools_fleet.rows" + table
                                + " AS SELECT generate_series(0, " + (ROWS - 1) + ") AS id");
            }
        }
        Instant end = Instant.now().plusSeconds(30 + 120 + FleetResult.MEASURED_SECONDS);
        List<Process> instances = new ArrayList<>();
        for (int i = 0; i < PROCESSES; i++) {
            instances.add(new ProcessBuilder(
                            Path.of(System.getProperty("java.home"), "bin", "java")
                                    .toString(),
                            "-XX:TieredStopAtLevel=1",
                            "-XX:+UseSerialGC",
                            "-cp",
                            System.getProperty("java.class.path"),
                            Instance.class.getName(),
                            url,
                            Double.toString(ROWS / CALL_SECONDS / PROCESSES * (1.2 + 1.8 * i / PROCESSES)),
                            end.toString())
                    .redirectError(ProcessBuilder.Redirect.INHERIT)
                    .start());
            Thread.sleep(4000);
        }
        Map<String, List<FleetResult>> results = new LinkedHashMap<>();
        for (Process instance : instances) {
            instance.inputReader(UTF_8)
                    .lines()
                    .filter(line -> line.startsWith(RESULT))
                    .map(line -> line.split("\t", -1))
                    .forEach(fields -> results.computeIfAbsent(fields[1], _ -> new ArrayList<>())
                            .add(new FleetResult(Double.parseDouble(fields[2]), Double.parseDouble(fields[3]))));
            if (instance.waitFor() != 0) {
                throw new IllegalStateException("An instance failed");
            }
        }
        FleetResult.print(results, ROWS);
    }

    /** One process. The arguments are the URL, its arrivals a second, and the time to stop at. */
    public static final class Instance {

        private Instance() {}

        public static void main(String[] args) throws Exception {
            try (Contestants pools = new Contestants(MAX_SIZE)) {
                List<LoadedPool> loaded = List.of(
                        pools.adaptive("Adaptive", 1),
                        pools.fixed("Best fixed size", ROWS / PROCESSES),
                        pools.limitedBy("Gradient2", pools.gradient2()),
                        pools.limitedBy("Vegas", pools.vegas()));
                for (int table = 0; table < TABLES; table++) {
                    loaded.get(table).offer(Double.parseDouble(args[1]), lockingARow(args[0], table));
                }
                LoadedPool.run(
                        (int) Duration.between(Instant.now(), Instant.parse(args[2]))
                                .toSeconds(),
                        loaded);
                for (LoadedPool pool : loaded) {
                    FleetResult result = FleetResult.of(pool);
                    System.out.println(RESULT + pool.name + "\t" + result.throughput() + "\t" + result.calls());
                }
            }
        }

        // Connections are opened as needed, since a connection pool's limit would be the one that is measured.
        private static Work lockingARow(String url, int table) {
            String sql = "SELECT pg_sleep(" + CALL_SECONDS + ") FROM (SELECT id FROM pools_fleet.rows" + table
                    + " WHERE id = (SELECT nextval('pools_fleet.turn" + table + "') % " + ROWS + ") FOR UPDATE) locked";
            Deque<Connection> idle = new ConcurrentLinkedDeque<>();
            return () -> {
                try {
                    Connection spare = idle.poll();
                    Connection connection = spare != null ? spare : DriverManager.getConnection(url);
                    try (PreparedStatement statement = connection.prepareStatement(sql)) {
                        statement.execute();
                    }
                    idle.push(connection);
                } catch (SQLException e) {
                    throw new IllegalStateException(e);
                }
            };
        }
    }
}
