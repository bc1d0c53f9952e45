package dev.pools.metrics;

import dev.pools.Timing;
import io.micrometer.core.instrument.Meter;
import io.micrometer.core.instrument.Tag;
import io.micrometer.core.instrument.config.NamingConvention;
import io.micrometer.prometheusmetrics.PrometheusMeterRegistry;
import io.prometheus.metrics.model.registry.MultiCollector;
import io.prometheus.metrics.model.registry.PrometheusRegistry;
import io.prometheus.metrics.model.snapshots.ClassicHistogramBuckets;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot;
import io.prometheus.metrics.model.snapshots.HistogramSnapshot.HistogramDataPointSnapshot;
import io.prometheus.metrics.model.snapshots.Labels;
import io.prometheus.metrics.model.snapshots.MetricSnapshots;
import java.util.Arrays;
import java.util.HashMap;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Exports the task timers to Prometheus as histograms. Each takes its name and tags from its timer as the meter filters
 * left it, so the filters apply to it too.
 */
public final class PrometheusHistograms implements TimerSupplement, AutoCloseable {

    private final double[] bounds = boundsInSeconds();

    private final Map<PrometheusRegistry, Histograms> collectors = new ConcurrentHashMap<>();

    private record SeriesId(String name, Labels labels) {}

    private record Series(@Nullable String help, Supplier<Timing> timing) {}

    private static double[] boundsInSeconds() {
        double[] bounds = new double[Timing.BOUNDS.size() + 1];
        Arrays.fill(bounds, Double.POSITIVE_INFINITY);
        for (int i = 0; i < Timing.BOUNDS.size(); i++) {
            bounds[i] = Timing.BOUNDS.get(i).toNanos() / 1e9;
        }
        return bounds;
    }

    @Override
    public Runnable add(Added added) {
        if (!(added.registry() instanceof PrometheusMeterRegistry registry)) {
            return () -> {};
        }
        Meter.Id timer = added.timer().getId();
        NamingConvention convention = registry.config().namingConvention();
        Labels.Builder labels = Labels.builder();
        for (Tag tag : timer.getConventionTags(convention)) {
            labels.label(tag.getKey(), tag.getValue());
        }
        // The timer's own name is taken: Micrometer exports it as a summary.
        SeriesId id = new SeriesId(
                timer.withName(timer.getName() + ".duration").getConventionName(convention), labels.build());
        Series series = new Series(timer.getDescription(), added.newReader().get());
        Histograms histograms = collectors.computeIfAbsent(registry.getPrometheusRegistry(), this::register);
        histograms.series.putIfAbsent(id, series);
        return () -> histograms.series.remove(id, series);
    }

    private Histograms register(PrometheusRegistry registry) {
        Histograms histograms = new Histograms();
        registry.register(histograms);
        return histograms;
    }

    @Override
    public void close() {
        collectors.forEach(PrometheusRegistry::unregister);
        collectors.clear();
    }

    private final class Histograms implements MultiCollector {

        private final Map<SeriesId, Series> series = new ConcurrentHashMap<>();

        @Override
        public MetricSnapshots collect() {
            Map<String, HistogramSnapshot.Builder> families = new HashMap<>();
            series.forEach((id, one) -> families.computeIfAbsent(
                            id.name(),
                            name -> HistogramSnapshot.builder().name(name).help(one.help()))
                    .dataPoint(point(id.labels(), one.timing().get())));
            MetricSnapshots.Builder all = MetricSnapshots.builder();
            families.values().forEach(family -> all.metricSnapshot(family.build()));
            return all.build();
        }

        private HistogramDataPointSnapshot point(Labels labels, Timing timing) {
            long[] counts = new long[bounds.length];
            Arrays.setAll(counts, i -> timing.countUpTo(i) - timing.countUpTo(i - 1));
            return HistogramDataPointSnapshot.builder()
                    .classicHistogramBuckets(ClassicHistogramBuckets.of(bounds, counts))
                    .sum(timing.totalSeconds())
                    .labels(labels)
                    .build();
        }
    }
}
