package dev.pools.benchmarks.overload;

import dev.pools.benchmarks.overload.Load.Arrival;
import java.util.ArrayList;
import java.util.List;
import java.util.function.Predicate;
import java.util.function.ToDoubleFunction;
import java.util.stream.Stream;

/** One contender's calls, of which those that were due between two times count. Times are in milliseconds. */
record Trial(Load load, List<Call> calls, double from, double until) {

    /** Gives all contenders the same arrivals at once, each from a thread of its own, and then stops them. */
    static List<Trial> run(
            Load load, List<Arrival> arrivals, List<Contender> contenders, double from, double until, double drain)
            throws Exception {
        long start = System.nanoTime() + 200_000_000;
        List<Trial> trials = new ArrayList<>();
        List<Thread> submitters = new ArrayList<>();
        for (Contender contender : contenders) {
            // A few milliseconds apart, or they would all want a processor at the same instants.
            long origin = start + trials.size() * 7_300_000L;
            List<Call> calls =
                    arrivals.stream().map(arrival -> new Call(arrival, origin)).toList();
            trials.add(new Trial(load, calls, from, until));
            submitters.add(new Thread(() -> {
                for (Call call : calls) {
                    call.sleepUntil(call.arrival.at());
                    contender.submit(call);
                }
            }));
        }
        submitters.forEach(Thread::start);
        for (Thread submitter : submitters) {
            submitter.join();
        }
        Thread.sleep((long) drain);
        for (Contender contender : contenders) {
            contender.owner().close();
        }
        return trials;
    }

    private Stream<Call> counted(Predicate<Arrival> which) {
        return calls.stream()
                .filter(call -> call.arrival.at() >= from && call.arrival.at() < until && which.test(call.arrival));
    }

    Trial between(double from, double until) {
        return new Trial(load, calls, from, until);
    }

    /** Returns the work that ended in this period and in time, as a percentage of what the threads can do. */
    double goodput() {
        double work = calls.stream()
                .filter(call -> call.end >= from && call.end < until && isInTime(call))
                .mapToDouble(call -> call.arrival.run())
                .sum();
        return 100 * work / (until - from) / load.threads();
    }

    double percentServed(Predicate<Arrival> which) {
        return percent(which, Call::hasEnded);
    }

    double percentInTime(Predicate<Arrival> which) {
        return percent(which, this::isInTime);
    }

    private boolean isInTime(Call call) {
        return call.latency() <= load.deadline();
    }

    private double percent(Predicate<Arrival> which, Predicate<Call> test) {
        return 100.0 * counted(which).filter(test).count() / counted(which).count();
    }

    /** Returns a quantile among the tasks that ran, or NaN if none did. */
    double quantile(double quantile, Predicate<Arrival> which, ToDoubleFunction<Call> figure) {
        double[] sorted = counted(which)
                .filter(Call::hasEnded)
                .mapToDouble(figure)
                .sorted()
                .toArray();
        return sorted.length == 0 ? Double.NaN : sorted[(int) (quantile * (sorted.length - 1))];
    }

    double medianLatency() {
        return quantile(0.5, _ -> true, Call::latency);
    }

    double percentBusy() {
        double busy = calls.stream()
                .mapToDouble(call -> Math.max(0, Math.min(call.end, until) - Math.max(call.start, from)))
                .sum();
        return 100 * busy / (until - from) / load.threads();
    }
}
