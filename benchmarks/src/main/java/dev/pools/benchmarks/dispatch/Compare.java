package dev.pools.benchmarks.dispatch;

import static java.util.Objects.requireNonNull;

import dev.pools.benchmarks.dispatch.Tables.Column;
import dev.pools.benchmarks.dispatch.Tables.Table;
import java.util.ArrayList;
import java.util.Collection;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.LongSummaryStatistics;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.Collectors;
import org.openjdk.jmh.infra.Blackhole;
import org.openjdk.jmh.results.RunResult;
import org.openjdk.jmh.runner.Runner;
import org.openjdk.jmh.runner.RunnerException;
import org.openjdk.jmh.runner.options.OptionsBuilder;
import org.openjdk.jmh.runner.options.TimeValue;
import org.openjdk.jmh.runner.options.VerboseMode;

/**
 * Runs {@link Workloads} and prints Markdown tables. Each round gives every contender a fresh JVM, one after another, so
 * that a noisy minute hits them all.
 *
 * <p>Arguments: the number of rounds, then the names of {@link Tables}, or none for all. A name may be followed by
 * {@code /contenders/columns}, two regular expressions that narrow it.
 */
public final class Compare {

    static final String TOKENS_PROPERTY = "tokensPerMicrosecond";

    /** The first makes few calls and the second passes through much code, so the compiler needs longer for them. */
    private static final Set<String> SLOW_TO_WARM = Set.of("paced", "asyncBatch");

    private record Run(String contender, String method, int submitters, int workers) {
        Run(String contender, Column column) {
            this(contender, column.method(), column.submitters(), column.workers());
        }
    }

    private final long tokensPerMicrosecond = calibrate();
    private final Map<Run, List<RunResult>> results = new HashMap<>();

    private final LongSummaryStatistics coreLatency = new LongSummaryStatistics();

    private Compare() {}

    public static void main(String[] arguments) throws RunnerException {
        int rounds = arguments.length == 0 ? 3 : Integer.parseInt(arguments[0]);
        Collection<String> names = arguments.length > 1
                ? List.of(arguments).subList(1, arguments.length)
                : Tables.all().keySet();
        System.out.printf(
                "Java %s, %d processors, %d rounds. Rates in thousands of tasks a second; median (least–most).%n",
                Runtime.version(), Runtime.getRuntime().availableProcessors(), rounds);
        Compare compare = new Compare();
        for (String name : names) {
            Table table = select(name);
            compare.measure(table, rounds);
            compare.print(name.replaceFirst("/.*", ""), table);
        }
        System.out.printf(
                "%nA write took %d to %d ns to reach another core.%n",
                compare.coreLatency.getMin(), compare.coreLatency.getMax());
    }

    private static Table select(String selection) {
        String[] parts = (selection + "//").split("/", -1);
        Table table = requireNonNull(
                Tables.all().get(parts[0]), "The tables are " + Tables.all().keySet());
        return new Table(
                table.contenders().stream()
                        .filter(Pattern.compile(parts[1]).asPredicate())
                        .toList(),
                table.columns().stream()
                        .filter(column -> Pattern.compile(parts[2])
                                .matcher(column.title())
                                .find())
                        .toList());
    }

    /** Done once, so that every contender's tasks do the same work. */
    private static long calibrate() {
        long tokens = 10_000_000;
        long fastest = Long.MAX_VALUE;
        for (int i = 0; i < 10; i++) {
            long start = System.nanoTime();
            Blackhole.consumeCPU(tokens);
            fastest = Math.min(fastest, System.nanoTime() - start);
        }
        return tokens * 1_000 / fastest;
    }

    private void measure(Table table, int rounds) throws RunnerException {
        for (int round = 1; round <= rounds; round++) {
            for (Column column : table.columns()) {
                for (String contender : table.contenders()) {
                    Run run = new Run(contender, column);
                    List<RunResult> done = results.computeIfAbsent(run, _ -> new ArrayList<>());
                    if (done.size() < round) {
                        coreLatency.accept(CoreLatency.nanos());
                        done.add(fork(run));
                    }
                }
            }
        }
    }

    private RunResult fork(Run run) throws RunnerException {
        return new Runner(new OptionsBuilder()
                        .include(Workloads.class.getName() + "\\." + run.method() + "$")
                        .param("contender", run.contender())
                        .param("workers", String.valueOf(run.workers()))
                        .threads(run.submitters())
                        .forks(1)
                        .jvmArgsAppend(
                                // JMH itself uses Unsafe, and every fork would warn of it.
                                "--sun-misc-unsafe-memory-access=allow",
                                "-Xms512m",
                                "-Xmx512m",
                                "-XX:+AlwaysPreTouch",
                                "-D" + TOKENS_PROPERTY + "=" + tokensPerMicrosecond)
                        .warmupIterations(8)
                        .warmupTime(TimeValue.milliseconds(SLOW_TO_WARM.contains(run.method()) ? 1_000 : 200))
                        .measurementIterations(SLOW_TO_WARM.contains(run.method()) ? 3 : 2)
                        .measurementTime(TimeValue.seconds(1))
                        .addProfiler(CompilerPause.class)
                        .addProfiler(CostProfiler.class)
                        .shouldFailOnError(true)
                        .verbosity(VerboseMode.SILENT)
                        .build())
                .runSingle();
    }

    private void print(String name, Table table) {
        boolean rates = name.equals("dispatch");
        System.out.printf(
                "%n| %s | %s |%s%n",
                name,
                table.columns().stream().map(Column::title).collect(Collectors.joining(" | ")),
                rates ? " geometric mean |" : "");
        System.out.println("|---" + "|--:".repeat(table.columns().size() + (rates ? 1 : 0)) + "|");
        for (String contender : table.contenders()) {
            StringJoiner row = new StringJoiner(" | ", "| ", " |").add(contender);
            double logSum = 0;
            for (Column column : table.columns()) {
                double[] figures = figures(contender, column);
                double median = (figures[(figures.length - 1) / 2] + figures[figures.length / 2]) / 2;
                logSum += Math.log(median);
                row.add(format(median)
                        + (figures.length == 1
                                ? ""
                                : " (" + format(figures[0]) + "–" + format(figures[figures.length - 1]) + ")"));
            }
            System.out.println(
                    rates ? row.add(format(Math.exp(logSum / table.columns().size()))) : row);
        }
    }

    private double[] figures(String contender, Column column) {
        return requireNonNull(results.get(new Run(contender, column))).stream()
                .mapToDouble(result -> column.figure().equals(Tables.RATE)
                        ? result.getPrimaryResult().getScore() / 1e3
                        : secondary(result, column.figure()))
                .sorted()
                .toArray();
    }

    /** JMH's own mean would count an iteration that has no such figure as zero. */
    private static double secondary(RunResult result, String figure) {
        return result.getAggregatedResult().getIterationResults().stream()
                .map(iteration -> iteration.getSecondaryResults().get(figure))
                .filter(Objects::nonNull)
                .mapToDouble(reading -> reading.getScore())
                .average()
                .orElseThrow();
    }

    private static String format(double figure) {
        return String.format(Locale.ROOT, figure < 100 ? "%.1f" : "%,.0f", figure);
    }
}
