package dev.pools.benchmarks.dispatch;

import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;

/** What is compared with what. */
final class Tables {

    static final String RATE = "rate";

    /** One figure of a workload: {@link #RATE} or the label of a secondary result. */
    record Column(String title, String method, int submitters, int workers, String figure) {
        Column(String title, String method, int submitters, int workers) {
            this(title, method, submitters, workers, RATE);
        }
    }

    record Table(List<String> contenders, List<Column> columns) {}

    private static final Column SMALL = new Column("1 × 2", "batch", 1, 2);
    private static final Column MEDIUM = new Column("4 × 8", "batch", 4, 8);
    private static final Column ROUND_TRIP = new Column("round trip", "roundTrip", 1, 2);

    private Tables() {}

    static Map<String, Table> all() {
        Map<String, Table> tables = new LinkedHashMap<>();
        tables.put(
                "dispatch",
                new Table(
                        List.of(
                                "pools",
                                "dynamic-tp",
                                "jdk-timed",
                                "jboss-timed",
                                "jdk-linked",
                                "jdk-array",
                                "jboss",
                                "jetty",
                                "fork-join"),
                        List.of(
                                SMALL,
                                MEDIUM,
                                new Column("16 × 64", "batch", 16, 64),
                                new Column("fan-out", "fanOut", 1, 8),
                                ROUND_TRIP)));
        tables.put(
                "cost",
                new Table(
                        List.of("pools", "jdk-linked"),
                        List.of(
                                new Column("bytes per execute", "batch", 1, 2, CostProfiler.BYTES),
                                new Column("CPU µs, round trip", "roundTrip", 1, 2, CostProfiler.CPU),
                                new Column("CPU µs, paced", "paced", 1, 8, CostProfiler.CPU),
                                new Column("µs to start, paced", "paced", 1, 8, "startMicros"),
                                new Column("CPU µs, brisk", "brisk", 1, 8, CostProfiler.CPU))));
        tables.put(
                "work",
                new Table(
                        List.of("pools", "jdk-linked"),
                        List.of(
                                new Column("20 µs", "batchOf20Micros", 1, 2),
                                new Column("5 ms blocking", "batchBlocking5Millis", 1, 200),
                                new Column("rejections", "storm", 1, 2),
                                new Column("round trip, cores busy", "crowdedRoundTrip", 1, 2))));
        tables.put("async", new Table(List.of("pools", "spring"), List.of(new Column("@Async", "asyncBatch", 1, 2))));
        tables.put(
                "features",
                new Table(
                        List.of(
                                "pools",
                                "pools queue-timeout=1m run-timeout=1m",
                                "pools propagate-context=true",
                                "pools growth=threads-first",
                                "pools deadline=1m",
                                "pools fair=true",
                                "pools adaptive=true core-size=8 max-size=64",
                                "pools rejection-policy=block queue-capacity=1000",
                                "jdk-linked"),
                        List.of(MEDIUM)));
        tables.put(
                "interfaces",
                new Table(
                        List.of("pools", "jdk-array"),
                        List.of(
                                new Column("submit", "submitBatch", 4, 8),
                                new Column("invokeAll", "invokeAllBatch", 4, 8),
                                new Column("submit, cancel", "cancelBatch", 4, 8),
                                new Column("two async stages", "stageBatch", 4, 8),
                                new Column("64 ordered keys", "orderedBatch", 4, 8),
                                new Column("two names in turn", "mixedBatch", 4, 8),
                                new Column("named, 64 tenants", "viewBatch", 4, 8))));
        tables.put(
                "kinds",
                new Table(
                        List.of(
                                "pools queue-type=array",
                                "jdk-array",
                                "jdk-linked",
                                "jdk-deque",
                                "jdk-transfer",
                                "pools queue-type=synchronous rejection-policy=block",
                                "jdk-synchronous",
                                "pools queue-type=priority",
                                "jdk-priority",
                                "pools type=single",
                                "jdk-single",
                                "pools type=scheduled",
                                "jdk-scheduled",
                                "pools type=cached rejection-policy=block",
                                "jdk-cached"),
                        List.of(MEDIUM, ROUND_TRIP)));
        tables.put(
                "timers",
                new Table(
                        List.of("pools type=scheduled", "jdk-scheduled", "fork-join"),
                        List.of(new Column("schedule and cancel", "scheduleAndCancel", 1, 2))));
        tables.put(
                "virtual",
                new Table(
                        List.of("pools type=virtual max-size=1000", "jdk-virtual"),
                        List.of(MEDIUM, ROUND_TRIP, new Column("5 ms blocking", "batchBlocking5Millis", 1, 2))));
        return tables;
    }
}
