package dev.pools.benchmarks.overload;

import dev.pools.benchmarks.overload.Load.Arrival;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.function.Function;
import java.util.stream.Collectors;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/**
 * Puts Pools and its peers under the same open-loop load, on real threads, and prints Markdown tables. The tasks sleep,
 * so all contenders run at once.
 *
 * <p>Arguments: any of {@code deadline}, {@code fair}, {@code targets=SEED} for a drawn load, and {@code plot=FILE}.
 */
public final class Compare {

    // In milliseconds.
    private static final double WARM_UP = 2_000;
    private static final double END = 8_000;

    /** Lets a full first-in-first-out queue of the reference load run out. */
    private static final double DRAIN = 3_000;

    private final Map<String, List<String>> rows = new LinkedHashMap<>();
    private final List<String> columns = new ArrayList<>();

    private Compare() {}

    public static void main(String[] arguments) throws Exception {
        LoggingSystem.get(Compare.class.getClassLoader()).setLogLevel(null, LogLevel.OFF);
        for (String argument : arguments.length == 0 ? new String[] {"deadline", "fair"} : arguments) {
            String value = argument.substring(argument.indexOf('=') + 1);
            switch (argument.replaceFirst("=.*", "")) {
                case "deadline" -> new Compare().deadline(Load.REFERENCE);
                case "fair" -> new Compare().fair(Load.REFERENCE);
                case "targets" -> new Compare().targets(Load.draw(Long.parseLong(value)));
                case "plot" -> Files.writeString(Path.of(value), plot(Load.REFERENCE));
                default -> throw new IllegalArgumentException("Use deadline, fair, targets=SEED or plot=FILE");
            }
        }
    }

    private static String deadlineOf(Load load) {
        return "deadline=" + (long) load.deadline() + "ms";
    }

    private void deadline(Load load) throws Exception {
        Callable<List<Contender>> contenders = () -> List.of(
                PoolsContenders.execute(load, deadlineOf(load)),
                PoolsContenders.execute(load, ""),
                PoolsContenders.execute(load, "queue-timeout=150ms"),
                PoolsContenders.execute(load, "queue-capacity=20 rejection-policy=discard-oldest"),
                Peers.netflixLifo(load),
                Peers.bulkhead(load),
                CoDel.start(load, 5),
                CoDel.start(load, 100));
        for (int times : new int[] {2, 5}) {
            measure(
                    times + "×: in time | median | p99",
                    load,
                    load.steady(times, 1, "all", 0, END),
                    contenders.call(),
                    DRAIN,
                    trial -> format(
                            "%.1f%% | %.1f ms | %.0f ms",
                            trial.goodput(), trial.medianLatency(), trial.quantile(0.99, _ -> true, Call::latency)));
        }
        measure(
                "Bursts: in time",
                load,
                load.bursts(END),
                contenders.call(),
                load.deadline(),
                trial -> format("%.1f%%", trial.percentInTime(_ -> true)));
        print(load);
    }

    private void fair(Load load) throws Exception {
        // The quiet tenants take a fifth of the threads on average. Their partition leaves room for chance.
        Map<String, Double> shares = new LinkedHashMap<>(Map.of("flood", 0.2));
        for (int tenant = 0; tenant < Load.QUIET_TENANTS; tenant++) {
            shares.put(Load.QUIET + tenant, 0.75 / Load.QUIET_TENANTS);
        }
        for (int timesAsLong : new int[] {1, 30}) {
            double until = 25_000;
            List<Contender> contenders = List.of(
                    PoolsContenders.execute(load, "fair=true"),
                    Peers.jdk(load),
                    HadoopQueue.start(load, timesAsLong),
                    Peers.netflixPartitioned(load, shares),
                    Peers.bulkheads(load));
            List<Trial> trials = Trial.run(load, load.flood(3, timesAsLong, until), contenders, 5_000, until, DRAIN);
            add(floodTitle(timesAsLong), contenders, trials, Compare::quietTenants);
        }
        print(load);
    }

    private static String floodTitle(int timesAsLong) {
        return (timesAsLong == 1 ? "Many tasks" : "Long tasks") + ": served | p99 wait | busy";
    }

    private static String quietTenants(Trial trial) {
        return format(
                "%.1f%% | %.1f ms | %.1f%%",
                trial.percentServed(Arrival::isQuiet),
                trial.quantile(0.99, Arrival::isQuiet, Call::waited),
                trial.percentBusy());
    }

    /** Every target but the two that are not about time, on one drawn load. */
    private void targets(Load load) throws Exception {
        String deadline = deadlineOf(load);
        double patience = load.deadline();
        for (int times : new int[] {2, 10}) {
            measure(
                    times + "×: in time | median over unloaded",
                    load,
                    load.steady(times, 1, "all", 0, END),
                    List.of(
                            PoolsContenders.execute(load, deadline),
                            PoolsContenders.supplyAsync(load, deadline),
                            PoolsContenders.async(load, deadline)),
                    patience,
                    trial -> format("%.1f%% | %.2f", trial.goodput(), trial.medianLatency() / load.medianRun()));
        }
        print(load);
        measureAlone("70%: served", load, load.steady(0.7, 1, "all", 0, END), trial -> trial.percentServed(_ -> true));
        measureAlone("Bursts: served", load, load.bursts(END), trial -> trial.percentServed(_ -> true));
        measureAlone(
                "High priority: in time",
                load,
                Load.merge(List.of(load.steady(0.6, 1, "high", 1, END), load.steady(2.4, 1, "low", 0, END))),
                trial -> trial.percentInTime(arrival -> arrival.priority() > 0));
        print(load);
        for (int timesAsLong : new int[] {1, 30}) {
            List<Contender> contenders = List.of(PoolsContenders.execute(load, "fair=true"), Peers.jdk(load));
            measure(
                    floodTitle(timesAsLong),
                    load,
                    load.flood(3, timesAsLong, END),
                    contenders,
                    DRAIN,
                    Compare::quietTenants);
        }
        print(load);
    }

    private static String plot(Load load) throws Exception {
        double from = 2_000;
        double until = 8_000;
        double length = 12_000;
        List<Arrival> arrivals = Load.merge(List.of(
                load.steady(0.6, 1, "usual", 0, length),
                load.steady(1.4, 1, "surge", 0, until).stream()
                        .filter(arrival -> arrival.at() >= from)
                        .toList()));
        List<Contender> contenders = List.of(
                PoolsContenders.execute(load, deadlineOf(load)),
                PoolsContenders.execute(load, "queue-timeout=150ms"),
                PoolsContenders.execute(load, ""));
        List<Trial> trials = Trial.run(load, arrivals, contenders, 0, length, DRAIN);
        Map<String, Trial> byName = new LinkedHashMap<>();
        for (int index = 0; index < trials.size(); index++) {
            byName.put(contenders.get(index).name().replace("Pools, ", "").replace("=", ": "), trials.get(index));
        }
        return new Plot(byName, from, until, length).draw();
    }

    private void measureAlone(String title, Load load, List<Arrival> arrivals, Function<Trial, Double> percent)
            throws Exception {
        List<Contender> pools = List.of(PoolsContenders.execute(load, deadlineOf(load)));
        measure(
                title,
                load,
                arrivals,
                pools,
                load.deadline() + 5 * load.run(),
                trial -> format("%.1f%%", percent.apply(trial)));
    }

    private void measure(
            String title,
            Load load,
            List<Arrival> arrivals,
            List<Contender> contenders,
            double drain,
            Function<Trial, String> cells)
            throws Exception {
        add(title, contenders, Trial.run(load, arrivals, contenders, WARM_UP, END, drain), cells);
    }

    private void add(String title, List<Contender> contenders, List<Trial> trials, Function<Trial, String> cells) {
        columns.add(title);
        for (int index = 0; index < trials.size(); index++) {
            rows.computeIfAbsent(contenders.get(index).name(), _ -> new ArrayList<>())
                    .add(cells.apply(trials.get(index)));
        }
    }

    private void print(Load load) {
        String header = String.join(" | ", columns);
        long count = header.chars().filter(character -> character == '|').count() + 1;
        System.out.printf("%n%s%n%n| | %s |%n|---%s|%n", load, header, "|--:".repeat((int) count));
        System.out.println(rows.entrySet().stream()
                .map(row -> "| " + row.getKey() + " | " + String.join(" | ", row.getValue()) + " |")
                .collect(Collectors.joining("\n")));
        rows.clear();
        columns.clear();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would need a jar of its own.
    private static String format(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
