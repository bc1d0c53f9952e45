package dev.pools.metrics;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatExceptionOfType;
import static org.awaitility.Awaitility.await;
import static org.mockito.AdditionalAnswers.delegatesTo;
import static org.mockito.Mockito.clearInvocations;
import static org.mockito.Mockito.mock;
import static org.mockito.Mockito.verify;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.PoolSettings;
import dev.pools.PoolSnapshot;
import dev.pools.Setting;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.history.History;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.MockClock;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.binder.jvm.ExecutorServiceMetrics;
import io.micrometer.core.instrument.config.MeterFilter;
import io.micrometer.core.instrument.simple.CountingMode;
import io.micrometer.core.instrument.simple.SimpleConfig;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.prometheusmetrics.PrometheusConfig;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import java.io.OutputStream;
import java.nio.file.Files;
import java.nio.file.Path;
import java.time.Duration;
import java.time.Instant;
import java.util.Comparator;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.RejectedExecutionException;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.function.LongSupplier;
import java.util.stream.Collectors;
import org.awaitility.core.ThrowingRunnable;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.FilteredClassLoader;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.context.ApplicationContext;

@ExtendWith(OutputCaptureExtension.class)
class MetersTest {

    @EnableAutoConfiguration
    static class Application {}

    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withUserConfiguration(Application.class)
            .withPropertyValues(
                    "management.prometheus.metrics.export.enabled=true",
                    "management.metrics.use-global-registry=false",
                    "pools.orders.core-size=2",
                    "pools.orders.queue-capacity=3");

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void anAdoptedPoolWhoseGettersThrowHidesNoOther(boolean anError, CapturedOutput output) {
        AtomicBoolean broken = new AtomicBoolean();
        ThreadPoolExecutor legacy = new ThreadPoolExecutor(1, 1, 0, TimeUnit.SECONDS, new LinkedBlockingQueue<>()) {
            @Override
            public int getActiveCount() {
                if (broken.get() && anError) {
                    throw new NoClassDefFoundError("closed");
                }
                if (broken.get()) {
                    throw new IllegalStateException("closed");
                }
                return 0;
            }
        };
        application.withBean("legacy", ThreadPoolExecutor.class, () -> legacy).run(context -> {
            Findings findings = context.getBean(Findings.class);
            await().atMost(Duration.ofMinutes(1))
                    .until(() -> !findings.of("legacy").isEmpty());

            broken.set(true);

            await().atMost(Duration.ofMinutes(1))
                    .until(() -> findings.of("legacy").isEmpty());
            assertThat(pools(context).snapshots())
                    .map(PoolSnapshot::name)
                    .contains("orders")
                    .doesNotContain("legacy");
            assertThat(context.getBean(PrometheusMeterRegistry.class).scrape())
                    .contains("executor_pool_core_threads{name=\"orders\"} 2.0");
            assertThat(output).containsOnlyOnce("Pool 'legacy' cannot be read");
            assertThatExceptionOfType(Throwable.class)
                    .isThrownBy(() -> pools(context).adopt("again", legacy))
                    .withMessage("closed");
            MeterRegistry late = new SimpleMeterRegistry();
            context.getBean(PoolMeters.class).bindTo(late);

            broken.set(false);
            assertThat(pools(context).snapshots())
                    .map(PoolSnapshot::name)
                    .contains("legacy")
                    .doesNotContain("again");
            eventually(() -> assertThat(
                            late.find("executor.active").tag("name", "legacy").gauges())
                    .hasSize(1));
        });
    }

    private final History history = new History(java.time.Clock.systemUTC(), Duration.ofSeconds(30));

    @Test
    void theScrapeFollowsAPoolThatFillsAndDrains() {
        application.run(context -> {
            Pool orders = pools(context).pool("orders");
            CountDownLatch release = new CountDownLatch(1);
            for (int i = 0; i < 5; i++) {
                orders.submit(() -> release.await(1, TimeUnit.MINUTES));
            }
            assertThatExceptionOfType(RejectedExecutionException.class).isThrownBy(() -> orders.execute(() -> {}));

            eventually(() -> assertThat(scrape(context))
                    .contains(
                            "executor_active_threads{name=\"orders\"} 2.0",
                            "executor_pool_size_threads{name=\"orders\"} 2.0",
                            "executor_queued_tasks{name=\"orders\"} 3.0",
                            "executor_queue_remaining_tasks{name=\"orders\"} 0.0",
                            "pools_queue_capacity{name=\"orders\"} 3.0",
                            "pools_tasks_total{name=\"orders\",outcome=\"rejected\"} 1.0",
                            "pools_findings{kind=\"rejecting\",name=\"orders\"} 1.0",
                            "pools_findings{kind=\"stalled\",name=\"orders\"} 0.0")
                    .doesNotContain(
                            "pools_queue_oldest_seconds{name=\"orders\"} 0.0",
                            "pools_task_oldest_seconds{name=\"orders\"} 0.0"));
            release.countDown();

            eventually(() -> assertThat(scrape(context))
                    .contains(
                            "executor_completed_tasks_total{name=\"orders\"} 5.0",
                            "pools_tasks_total{name=\"orders\",outcome=\"succeeded\"} 5.0",
                            "pools_task_wait_seconds_count{name=\"orders\"} 5",
                            "pools_task_run_duration_seconds_bucket{name=\"orders\",le=\"300.0\"} 5",
                            "pools_task_run_duration_seconds_count{name=\"orders\"} 5",
                            "pools_queue_oldest_seconds{name=\"orders\"} 0.0",
                            "pools_queue_peak{name=\"orders\"} 3.0",
                            "pools_active_peak{name=\"orders\"} 2.0"));
        });
    }

    @Test
    void aScrapeTakesOneSnapshotOfAPoolAndTheNextShowsAChange() {
        application.run(context -> {
            PoolRegistry counted = mock(PoolRegistry.class, delegatesTo(pools(context)));
            PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            // Time stands still and no event comes, so only the scrape itself can bring fresh values.
            try (PoolMeters meters = meters(context, counted, () -> 0)) {
                meters.bindTo(registry);
                registry.scrape();
                clearInvocations(counted);

                pools(context).change("orders", PoolSettings.of(Setting.QUEUE_CAPACITY, 70));

                assertThat(registry.scrape().lines())
                        .contains("pools_queue_capacity{name=\"orders\"} 70.0", "pools_overrides{name=\"orders\"} 1.0");
                verify(counted).snapshot("orders");
            }
        });
    }

    @Test
    void aStepRegistryGetsEachStepsCountsAndRecentPercentiles() {
        application.run(context -> {
            MockClock clock = new MockClock();
            MeterRegistry registry =
                    new SimpleMeterRegistry(key -> key.equals("simple.mode") ? CountingMode.STEP.name() : null, clock);
            try (PoolMeters meters = meters(context, pools(context), clock::monotonicTime)) {
                meters.bindTo(registry);
                var succeeded =
                        registry.get("pools.tasks").tag("outcome", "succeeded").functionCounter();
                var run = registry.get("pools.task.run").functionTimer();
                var p99 = registry.get("pools.task.run.percentile")
                        .tag("phi", "0.99")
                        .timeGauge();
                assertThat(p99.value()).isNaN();

                for (int tasks : new int[] {3, 2}) {
                    runTasksOf20Millis(pools(context).pool("orders"), tasks);
                    // A step registry polls its functions during a step and publishes after it.
                    clock.addSeconds(1);
                    succeeded.count();
                    run.count();
                    clock.add(SimpleConfig.DEFAULT.step().minusSeconds(1));

                    assertThat(succeeded.count()).isEqualTo(tasks);
                    assertThat(run.count()).isEqualTo(tasks);
                    assertThat(run.mean(TimeUnit.MILLISECONDS)).isGreaterThanOrEqualTo(20);
                    assertThat(p99.value(TimeUnit.MILLISECONDS)).isGreaterThanOrEqualTo(20);
                }

                history.onTick(0, pools(context).snapshots());
                history.onTick(Duration.ofMinutes(2).toNanos(), pools(context).snapshots());
                assertThat(p99.value()).isPositive();
                history.onTick(Duration.ofMinutes(3).toNanos(), pools(context).snapshots());
                assertThat(p99.value()).isNaN();
            }
        });
    }

    @Test
    void standardMetersHaveMicrometersNamesUnitsAndTags() {
        application.run(context -> {
            MeterRegistry micrometers = new SimpleMeterRegistry();
            new ExecutorServiceMetrics(pools(context).pool("orders"), "orders", List.of()).bindTo(micrometers);

            assertThat(standardMeters(context.getBean(MeterRegistry.class)))
                    .hasSize(7)
                    .isEqualTo(standardMeters(micrometers));
        });
    }

    @Test
    void bootsOwnExecutorIsNeitherDoubledNorInTheWay(CapturedOutput output) {
        application.run(context -> {
            eventually(() -> assertThat(scrape(context))
                    .contains("pools_findings{kind=\"unbounded\",name=\"applicationTaskExecutor\"} 1.0"));

            assertThat(scrape(context))
                    .filteredOn(line -> line.startsWith("executor_pool_core_threads"))
                    .containsExactly(
                            "executor_pool_core_threads{name=\"applicationTaskExecutor\"} 8.0",
                            "executor_pool_core_threads{name=\"orders\"} 2.0");
            assertThat(output).doesNotContain("already registered", "registration has failed");
        });
    }

    @Test
    void aPoolAdoptedLaterGetsMetersForWhatIsKnownOfItAndNoOthers() {
        ExecutorService legacy = Executors.newFixedThreadPool(3);
        application.run(context -> {
            pools(context).adopt("legacy", legacy);

            eventually(() -> assertThat(context.getBean(MeterRegistry.class).getMeters())
                    .filteredOn(meter -> "legacy".equals(meter.getId().getTag("name")))
                    .extracting(meter -> meter.getId().getTag("kind") == null
                            ? meter.getId().getName()
                            : meter.getId().getTag("kind"))
                    .containsExactlyInAnyOrder(
                            "executor.pool.size",
                            "executor.pool.core",
                            "executor.pool.max",
                            "executor.active",
                            "executor.queued",
                            "executor.completed",
                            "pools.overrides",
                            "stalled",
                            "saturated",
                            "unused-max-size",
                            "unbounded"));
        });
        legacy.shutdown();
    }

    @Test
    void theAdaptiveSizeIsThereOnlyWhileThePoolAdapts() {
        application.withPropertyValues("pools.orders.max-size=8").run(context -> {
            String size = "pools_adaptive_size_threads{name=\"orders\"} 2.0";
            assertThat(scrape(context)).doesNotContain(size);

            pools(context).change("orders", PoolSettings.of(Setting.ADAPTIVE, true));
            eventually(() -> assertThat(scrape(context)).contains(size));

            pools(context).reset("orders");
            eventually(() -> assertThat(scrape(context)).doesNotContain(size));
        });
    }

    @Test
    void commonTagsAndFiltersReachTheHistogramsBehindAComposite() {
        application
                .withBean(SimpleMeterRegistry.class)
                .withPropertyValues(
                        "management.metrics.tags.region=eu", "management.metrics.enable.pools.task.run=false")
                .run(context -> {
                    assertThat(scrape(context))
                            .contains("pools_task_wait_duration_seconds_count{name=\"orders\",region=\"eu\"} 0")
                            .noneMatch(line -> line.contains("pools_task_run"));
                    assertThat(context.getBean(SimpleMeterRegistry.class)
                                    .find("pools.task.wait")
                                    .meters())
                            .hasSize(1);
                });
    }

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void theHistogramsFollowFiltersThatRenameTheTimerAndItsTag(boolean behindAComposite) {
        MeterFilter prefix = new MeterFilter() {
            @Override
            public Meter.Id map(Meter.Id id) {
                return id.withName("shop." + id.getName());
            }
        };
        (behindAComposite ? application.withBean(SimpleMeterRegistry.class) : application)
                .withBean("rename", MeterFilter.class, () -> MeterFilter.renameTag("", "name", "pool"))
                .withBean("prefix", MeterFilter.class, () -> prefix)
                .run(context -> assertThat(scrape(context))
                        .contains(
                                "shop_pools_task_wait_duration_seconds_count{pool=\"orders\"} 0",
                                "shop_pools_task_run_duration_seconds_count{pool=\"orders\"} 0")
                        .noneMatch(line -> line.startsWith("pools_")));
    }

    @Test
    void aChildContextAddsItsPoolsAndTakesOnlyThoseAwayAgain() {
        application.run(parent -> {
            String orders = "pools_task_run_duration_seconds_count{name=\"orders\"} 0";
            application
                    .withParent(parent)
                    .withPropertyValues("pools.mail.core-size=3")
                    .run(_ -> assertThat(scrape(parent))
                            .contains(
                                    orders,
                                    orders.replace("orders", "mail"),
                                    "executor_pool_core_threads{name=\"mail\"} 3.0"));

            assertThat(scrape(parent))
                    .contains(orders, "executor_pool_core_threads{name=\"orders\"} 2.0", "pools_reload_failing 0.0")
                    .noneMatch(line -> line.contains("\"mail\""));
        });
    }

    @Test
    void closingRemovesEveryMeter() {
        application.withPropertyValues("management.pools.adopt.enabled=false").run(context -> {
            assertThat(scrape(context)).anyMatch(line -> line.contains("\"orders\""));

            context.getBean(PoolMeters.class).close();

            assertThat(scrape(context)).noneMatch(line -> line.contains("\"orders\"") || line.startsWith("pools_"));
        });
    }

    @Test
    void noTestApplicationPushesItsMeters() {
        application.run(context ->
                assertThat(context).getBeans(MeterRegistry.class).containsOnlyKeys("prometheusMeterRegistry"));
    }

    @Test
    void prometheusIsOptional() {
        application
                .withClassLoader(new FilteredClassLoader("io.micrometer.prometheusmetrics", "io.prometheus"))
                .run(context -> assertThat(context.getBean(MeterRegistry.class)
                                .find("pools.tasks")
                                .meters())
                        .hasSize(8));
    }

    @Test
    void reloadsAreCounted() {
        application.run(context -> {
            ReloadStatus failing = new ReloadStatus() {
                @Override
                public long successes() {
                    return 2;
                }

                @Override
                public long failures() {
                    return 1;
                }

                @Override
                public Failure failure() {
                    return new Failure(Instant.EPOCH, "bad");
                }
            };
            PrometheusMeterRegistry registry = new PrometheusMeterRegistry(PrometheusConfig.DEFAULT);
            try (PoolMeters meters = new PoolMeters(
                    pools(context),
                    context.getBean(Findings.class),
                    history,
                    failing,
                    new MeterRegistries(List.of()),
                    () -> 0)) {
                meters.bindTo(registry);

                assertThat(registry.scrape().lines())
                        .contains(
                                "pools_reloads_total{outcome=\"succeeded\"} 2.0",
                                "pools_reloads_total{outcome=\"failed\"} 1.0",
                                "pools_reload_failing 1.0");
            }
        });
    }

    @Test
    void theManualListsExactlyTheMetersThatExist() throws Exception {
        List<List<String>> rows = Files.readAllLines(Path.of("../docs/monitoring.md")).stream()
                .filter(line -> line.matches("\\|[^|]*\\| `(pools|executor)_.*"))
                .map(line -> List.of(line.replace("`", "").split(" *\\| *", -1)))
                .toList();
        application
                .withPropertyValues("pools.orders.adaptive=true", "pools.orders.max-size=8")
                .run(context -> {
                    assertThat(rows.stream().filter(row -> !row.get(1).isEmpty()))
                            .extracting(row -> row.get(1) + " " + row.get(3))
                            .containsExactlyInAnyOrderElementsOf(
                                    context.getBean(MeterRegistry.class).getMeters().stream()
                                            .map(Meter::getId)
                                            .filter(id -> id.getName().matches("(pools|executor)\\..*"))
                                            .map(id -> id.getName() + " " + tagKeys(id))
                                            .collect(Collectors.toSet()));
                    assertThat(rows)
                            .extracting(row -> row.get(2))
                            .containsExactlyInAnyOrderElementsOf(scrape(context).stream()
                                    .filter(line -> line.matches("# TYPE (pools|executor)_.*"))
                                    .map(line -> line.split(" ", -1)[2])
                                    .toList());
                });
    }

    @Test
    void theHistogramsAreInOpenMetricsToo() {
        application.run(context -> assertThat(context.getBean(PrometheusMeterRegistry.class)
                        .scrape("application/openmetrics-text; version=1.0.0")
                        .lines())
                .contains(
                        "# TYPE pools_task_wait_duration_seconds histogram",
                        "pools_task_wait_duration_seconds_bucket{name=\"orders\",le=\"+Inf\"} 0",
                        "# EOF"));
    }

    @Test
    @org.junit.jupiter.api.Tag("monitoring")
    void promtoolFindsNothingWrong() {
        application.run(context -> {
            runTasksOf20Millis(pools(context).pool("orders"), 2);
            String ours = scrape(context).stream()
                    .filter(line -> line.matches("(# \\w+ )?(pools|executor)_.*"))
                    .collect(Collectors.joining("\n", "", "\n"));
            Process promtool = new ProcessBuilder("promtool", "check", "metrics")
                    .redirectErrorStream(true)
                    .start();
            try (OutputStream in = promtool.getOutputStream()) {
                in.write(ours.getBytes(UTF_8));
            }

            assertThat(ours).contains("_bucket");
            assertThat(promtool.getInputStream()).asString(UTF_8).isEmpty();
            assertThat(promtool.waitFor()).isZero();
        });
    }

    private static String tagKeys(Meter.Id id) {
        return id.getTags().stream()
                .map(Tag::getKey)
                .sorted(Comparator.comparing(key -> !key.equals("name")))
                .collect(Collectors.joining(", "));
    }

    private static Set<String> standardMeters(MeterRegistry registry) {
        return registry.getMeters().stream()
                .map(Meter::getId)
                .filter(id -> id.getName().startsWith("executor.") && "orders".equals(id.getTag("name")))
                .map(id -> id + " " + id.getType() + " " + id.getBaseUnit())
                .collect(Collectors.toSet());
    }

    private static void runTasksOf20Millis(Pool pool, int count) {
        long before = pool.stats().tasks().ended();
        for (int i = 0; i < count; i++) {
            pool.submit(() -> new CountDownLatch(1).await(21, TimeUnit.MILLISECONDS));
        }
        eventually(() -> {
            assertThat(pool.stats().tasks().ended()).isEqualTo(before + count);
            assertThat(pool.stats().tasks().runTime().count()).isEqualTo(before + count);
        });
    }

    private PoolMeters meters(ApplicationContext context, PoolRegistry pools, LongSupplier nanoTime) {
        return new PoolMeters(
                pools,
                context.getBean(Findings.class),
                history,
                context.getBean(ReloadStatus.class),
                new MeterRegistries(List.of(new PrometheusHistograms())),
                nanoTime);
    }

    private static PoolRegistry pools(ApplicationContext context) {
        return context.getBean(PoolRegistry.class);
    }

    private static List<String> scrape(ApplicationContext context) {
        return context.getBean(PrometheusMeterRegistry.class).scrape().lines().toList();
    }

    private static void eventually(ThrowingRunnable assertions) {
        await().atMost(Duration.ofSeconds(45)).untilAsserted(assertions);
    }
}
