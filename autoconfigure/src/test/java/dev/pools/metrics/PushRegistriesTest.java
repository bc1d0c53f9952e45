package dev.pools.metrics;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.control.TestApplications;
import dev.pools.spring.Occupied;
import io.micrometer.core.instrument.Clock;
import io.micrometer.core.instrument.MeterRegistry;
import io.micrometer.core.instrument.composite.CompositeMeterRegistry;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import io.micrometer.registry.otlp.OtlpMeterRegistry;
import io.micrometer.statsd.StatsdMeterRegistry;
import io.opentelemetry.proto.collector.metrics.v1.ExportMetricsServiceRequest;
import io.opentelemetry.proto.metrics.v1.Metric;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;

/** What Micrometer's own StatsD and OTLP registries send. Each does its last export when it is closed. */
class PushRegistriesTest {

    private final ScriptedMeters orders = new ScriptedMeters();

    @ParameterizedTest
    @ValueSource(booleans = {false, true})
    void statsdGetsAFewLinesHoweverManyTasksRan(boolean behindAComposite) {
        List<String> lines = new CopyOnWriteArrayList<>();
        MeterRegistry statsd = StatsdMeterRegistry.builder(Map.of("statsd.pollingFrequency", "1h")::get)
                .lineSink(lines::add)
                .build();
        MeterRegistry simple = new SimpleMeterRegistry();
        MeterRegistry registry =
                behindAComposite ? new CompositeMeterRegistry(Clock.SYSTEM, List.of(statsd, simple)) : statsd;
        registry.config().commonTags("region", "eu");
        orders.meters.bindTo(registry);

        orders.tick(20_000, List.of());
        // A meter that is read twice takes a new snapshot for all of them.
        statsd.get("executor.active").gauge().value();
        statsd.get("executor.active").gauge().value();
        statsd.close();

        assertThat(lines)
                .hasSizeLessThan(100)
                .contains(
                        "pools.task.run.count:20000|c|#statistic:count,name:orders,region:eu",
                        "pools.task.run.total:40000|c|#statistic:count,name:orders,region:eu");
        assertThat(simple.find("pools.task.run").functionTimers()).hasSize(behindAComposite ? 1 : 0);
    }

    @Test
    void otlpGetsBucketsThatAddUpAcrossInstances() {
        List<Metric> sent = new CopyOnWriteArrayList<>();
        MeterRegistry otlp = otlp(sent);
        orders.tick(700, List.of());
        orders.meters.bindTo(otlp);

        otlp.close();

        Map<String, Double> buckets = new HashMap<>();
        sent.stream()
                .filter(metric -> metric.getName().equals("pools.task.run.duration.bucket"))
                .flatMap(metric -> metric.getSum().getDataPointsList().stream())
                .forEach(point -> buckets.put(point.getAttributes(0).getValue().getStringValue(), point.getAsDouble()));
        assertThat(buckets).hasSize(20).containsAllEntriesOf(Map.of("0.001", 0.0, "0.0025", 700.0, "+Inf", 700.0));
        orders.meters.close();
        assertThat(otlp.getMeters()).isEmpty();
    }

    @Test
    void theLastExportComesAfterTheDrain() {
        List<Metric> sent = new CopyOnWriteArrayList<>();
        TestApplications.forOverloading()
                .withBean(MeterRegistry.class, () -> otlp(sent))
                .withPropertyValues("pools.orders.core-size=1")
                .run(context -> {
                    Executor pool = context.getBean("orders", Executor.class);
                    try (Occupied _ = new Occupied(pool)) {
                        pool.execute(() -> {});
                        context.close();
                    }
                });

        assertThat(sent.stream()
                        .filter(metric -> metric.getName().equals("pools.tasks"))
                        .flatMap(metric -> metric.getSum().getDataPointsList().stream())
                        .filter(point -> point.getAttributesList().toString().contains("abandoned")))
                .singleElement()
                .satisfies(point -> assertThat(point.getAsDouble()).isEqualTo(2));
    }

    private static MeterRegistry otlp(List<Metric> sent) {
        OtlpMeterRegistry otlp = OtlpMeterRegistry.builder(_ -> null)
                .metricsSender(request -> sent.addAll(ExportMetricsServiceRequest.parseFrom(request.getMetricsData())
                        .getResourceMetrics(0)
                        .getScopeMetrics(0)
                        .getMetricsList()))
                .build();
        // Its periodic export comes at a random time, which may be during a test.
        otlp.stop();
        return otlp;
    }
}
