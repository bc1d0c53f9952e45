package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.percent;
import static java.util.Comparator.comparingDouble;
import static java.util.function.Predicate.not;
import static java.util.stream.Collectors.groupingBy;
import static java.util.stream.Collectors.toList;

import dev.pools.history.WorkerStack;
import java.util.ArrayList;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.Optional;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/** Where a pool's busy workers are: by task name and application frame, the commonest place first. */
record Waits(List<Place> places) {

    static final Waits NONE = new Waits(List.of());

    private static final int TOP_FRAMES = 16;
    private static final int MORE_APPLICATION_FRAMES = 4;

    private static final List<String> CONNECTION_POOLS = List.of(
            "com.zaxxer.hikari.pool.HikariPool",
            "org.apache.tomcat.jdbc.pool.ConnectionPool",
            "org.apache.commons.pool2.",
            "org.apache.hc.core5.pool.",
            "org.apache.http.pool.");

    private static final List<String> SOCKETS =
            List.of("java.net.", "sun.nio.ch.Nio", "sun.nio.ch.Socket", "jdk.internal.net.http.");
    private static final List<String> FUTURES =
            List.of("java.util.concurrent.FutureTask", "java.util.concurrent.CompletableFuture", "dev.pools.engine.");

    /** What lies above the application's frame. */
    enum Activity {
        CONNECTION_POOL("wait for a connection from a pool"),
        SEMAPHORE("wait for a permit of a semaphore"),
        SOCKET("wait on a socket"),
        FUTURE("wait for a future"),
        LOCK("wait for a lock"),
        WAITING("wait"),
        RUNNING("run");

        final String text;

        Activity(String text) {
            this.text = text;
        }

        /** Returns whether only so many can get past it, however many try. */
        boolean isLimit() {
            return this == CONNECTION_POOL || this == SEMAPHORE;
        }
    }

    /**
     * The workers that are at one place.
     *
     * @param frame the innermost frame of the application; null if the stack has none
     * @param share of the busy workers
     * @param stack the top of one of their stacks, and the application's next frames below that
     */
    record Place(
            @Nullable String taskName,
            Activity activity,
            @Nullable StackTraceElement frame,
            double share,
            List<StackTraceElement> stack) {

        /** Returns a sentence, with a space before it. */
        String describe() {
            return " " + percent(share) + " of the busy workers " + activity.text
                    + (frame == null ? "" : " in " + Figures.frame(frame)) + ".";
        }
    }

    static Waits of(List<WorkerStack> stacks) {
        Map<Place, List<WorkerStack>> byPlace =
                stacks.stream().collect(groupingBy(Waits::placeOf, LinkedHashMap::new, toList()));
        List<Place> places = new ArrayList<>();
        byPlace.forEach((place, here) -> places.add(new Place(
                place.taskName,
                place.activity,
                place.frame,
                (double) here.size() / stacks.size(),
                shorten(here.getFirst().frames()))));
        places.sort(comparingDouble(Place::share).reversed());
        return new Waits(List.copyOf(places));
    }

    private static Place placeOf(WorkerStack stack) {
        List<StackTraceElement> frames = stack.frames();
        List<StackTraceElement> above =
                frames.stream().takeWhile(not(WorkerStack::isApplication)).toList();
        StackTraceElement frame = above.size() < frames.size() ? frames.get(above.size()) : null;
        return new Place(stack.worker().taskName(), activity(stack.state(), above), frame, 0, List.of());
    }

    private static Activity activity(Thread.State state, List<StackTraceElement> above) {
        if (hasAny(above, SOCKETS)) {
            return Activity.SOCKET;
        }
        if (state == Thread.State.RUNNABLE) {
            return Activity.RUNNING;
        }
        if (hasAny(above, CONNECTION_POOLS)) {
            return Activity.CONNECTION_POOL;
        }
        // Only what the application calls itself: a library may use any of these to wait for a reply.
        List<StackTraceElement> called = above.stream()
                .filter(frame -> !frame.getClassName().contains("$$Lambda"))
                .reduce((_, outer) -> outer)
                .stream()
                .toList();
        if (hasAny(called, List.of("java.util.concurrent.Semaphore"))) {
            return Activity.SEMAPHORE;
        }
        if (hasAny(called, FUTURES)) {
            return Activity.FUTURE;
        }
        return state == Thread.State.BLOCKED || hasAny(called, List.of("java.util.concurrent.locks.Reentrant"))
                ? Activity.LOCK
                : Activity.WAITING;
    }

    private static boolean hasAny(List<StackTraceElement> frames, List<String> classPrefixes) {
        return frames.stream().anyMatch(frame -> classPrefixes.stream().anyMatch(frame.getClassName()::startsWith));
    }

    private static List<StackTraceElement> shorten(List<StackTraceElement> frames) {
        return Stream.concat(
                        frames.stream().limit(TOP_FRAMES),
                        frames.stream()
                                .skip(TOP_FRAMES)
                                .filter(WorkerStack::isApplication)
                                .limit(MORE_APPLICATION_FRAMES))
                .toList();
    }

    /** Returns the commonest place of this task name, or of all if there is no name. */
    Optional<Place> commonest(@Nullable String taskName) {
        return places.stream()
                .filter(place -> taskName == null || taskName.equals(place.taskName))
                .findFirst();
    }

    /** Returns a sentence on the commonest place with a space before it, or nothing. */
    String describe(@Nullable String taskName) {
        return commonest(taskName).map(Place::describe).orElse("");
    }

    /** Returns the places at a connection pool or a semaphore. */
    List<Place> atLimits() {
        return places.stream().filter(place -> place.activity.isLimit()).toList();
    }
}
