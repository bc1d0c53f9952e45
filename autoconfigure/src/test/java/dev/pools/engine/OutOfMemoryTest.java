package dev.pools.engine;

import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static java.util.concurrent.TimeUnit.MILLISECONDS;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import com.tngtech.archunit.core.domain.JavaClasses;
import com.tngtech.archunit.core.importer.ClassFileImporter;
import com.tngtech.archunit.core.importer.ImportOption;
import dev.pools.Pool;
import java.time.Duration;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.SplittableRandom;
import java.util.TreeMap;
import java.util.concurrent.Callable;
import java.util.concurrent.Future;
import java.util.concurrent.TimeoutException;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;

/** A passing {@link OutOfMemoryError} does no lasting harm. */
@Timeout(600)
class OutOfMemoryTest {

    private static volatile @Nullable Object ballast;

    /** {@code -Doutage.seed=N} fails each step at other passes. */
    @Test
    void whicheverStepItStrikes() throws Exception {
        Class<?> scenario = new AllocationFaults().loadClass(OutageScenario.class.getName());
        SplittableRandom random = new SplittableRandom(Long.getLong("outage.seed", 1));
        // The first run loads the classes.
        run(scenario, "none", 0, Duration.ZERO);
        Map<String, Integer> steps = run(scenario, "none", 0, Duration.ZERO);
        assertThat(steps).hasSizeGreaterThan(80);

        for (Map.Entry<String, Integer> step : steps.entrySet()) {
            run(scenario, step.getKey(), 1 + random.nextInt(step.getValue()), Duration.ZERO);
            run(scenario, step.getKey(), 1 + random.nextInt(step.getValue()), Duration.ofMillis(5));
        }
    }

    @SuppressWarnings("unchecked")
    private static Map<String, Integer> run(Class<?> type, String step, int pass, Duration outage) throws Exception {
        Consumer<Runnable> scenario = (Consumer<Runnable>) type.getConstructor().newInstance();
        Map<String, Integer> steps = new TreeMap<>();
        AllocationFaults.failFrom(step, pass, outage);
        try {
            scenario.accept(() -> steps.putAll(AllocationFaults.stop()));
        } catch (Throwable failure) {
            AllocationFaults.stop();
            throw new AssertionError(
                    "With no memory for " + outage + " from pass " + pass + " of " + step + ": " + failure, failure);
        }
        return steps;
    }

    @Test
    void noClassIsLeftToBeInitializedWhenThereMayBeNoMemory() {
        JavaClasses engine = new ClassFileImporter()
                .withImportOption(new ImportOption.DoNotIncludeTests())
                .importPackages("dev.pools.engine");

        assertThat(engine.stream()
                        .filter(type -> type.getStaticInitializer().isPresent())
                        .map(type -> type.getName().replace("dev.pools.engine.", "")))
                // The first is tried out before it is used, and the second is this list.
                .filteredOn(name -> !name.equals("EagerClasses"))
                .containsExactlyInAnyOrderElementsOf(EagerClasses.NAMES);
    }

    @Test
    void whenARealHeapIsFullForASecond() throws Exception {
        assertThat(ChildJvm.run(OutOfMemoryTest.class, "-Xmx64m", "-XX:+UseSerialGC"))
                .contains("recovered");
    }

    /** Fills the heap while tasks wait behind a key, workers start and idle, and timers ring. */
    public static void main(String[] arguments) throws Exception {
        Rig rig = new Rig();
        ScheduledPool timer = (ScheduledPool) rig.any("type=scheduled core-size=1");
        Pool keyed = rig.any("core-size=4 queue-capacity=2000 run-timeout=1m log-failures=none");
        Pool cached = rig.any("type=cached keep-alive=100ms log-failures=none");
        AtomicInteger ticks = new AtomicInteger();
        timer.scheduleAtFixedRate(ticks::incrementAndGet, 0, 5, MILLISECONDS);
        List<Future<?>> futures = new ArrayList<>();
        for (int i = 0; i < 1_000; i++) {
            Callable<byte[]> task = () -> {
                LockSupport.parkNanos(2_000_000);
                return new byte[64];
            };
            futures.add(
                    i % 2 == 0
                            ? keyed.ordered("key").submit(task)
                            : keyed.ordered("key").submitCompletable(task));
            futures.add(i < 50 ? cached.submit(() -> LockSupport.parkNanos(500_000_000)) : futures.get(0));
        }

        fillHeap();

        eventually().until(() -> futures.stream().allMatch(Future::isDone));
        int before = ticks.get();
        eventually().until(() -> ticks.get() > before && keyed.stats().tasks().ended() == 1_000);
        timer.schedule(() -> {}, 1, MILLISECONDS).get(30, SECONDS);
        cached.submit(() -> {}).get(30, SECONDS);
        rig.change(keyed, "run-timeout=10ms");
        assertThat(failureOf(keyed.ordered("key").submit(rig::hold))).isInstanceOf(TimeoutException.class);
        rig.close();
        System.out.println("recovered");
    }

    private static void fillHeap() {
        long end = 0;
        for (int size = 1 << 16; end == 0 || System.nanoTime() - end < 0; ) {
            try {
                Object[] link = new Object[size];
                link[0] = ballast;
                ballast = link;
            } catch (OutOfMemoryError full) {
                end = size == 1 && end == 0 ? System.nanoTime() + 1_000_000_000 : end;
                size = Math.max(1, size / 16);
            }
        }
        ballast = null;
    }
}
