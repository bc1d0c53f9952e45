package dev.pools.benchmarks.monitoring;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.PoolView;
import dev.pools.diagnosis.Findings;
import java.io.IOException;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.net.URI;
import java.net.http.HttpClient;
import java.net.http.HttpRequest;
import java.net.http.HttpRequest.BodyPublishers;
import java.net.http.HttpResponse;
import java.time.Duration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.concurrent.Callable;
import java.util.concurrent.ExecutionException;
import java.util.concurrent.atomic.AtomicBoolean;
import java.util.concurrent.atomic.AtomicInteger;
import java.util.concurrent.locks.LockSupport;
import javax.management.MBeanServer;
import javax.management.ObjectName;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/**
 * What it costs to watch and change busy pools through each interface, and the tick's share of a core. Every pool is
 * saturated, so each has an open finding to describe. The arguments are the number of pools, the threads of each, for
 * how many seconds to go on serving the page afterwards, the task names and tenants of each pool, and how many more tasks
 * wait in the first pool's queue.
 */
@EnableAutoConfiguration(excludeName = "org.dromara.dynamictp.starter.common.DtpBootBeanConfiguration")
public class MonitoringCost {

    private static final int TASKS_PER_THREAD = 10;
    private static final Duration TASK_TIME = Duration.ofMillis(250);
    private static final Duration SETTLING = Duration.ofSeconds(15);
    private static final Duration TICK_SAMPLE = Duration.ofSeconds(15);
    private static final int CALLS = 30;

    public static void main(String[] args) throws Exception {
        int pools = args.length > 0 ? Integer.parseInt(args[0]) : 200;
        int threads = args.length > 1 ? Integer.parseInt(args[1]) : 2;
        int serveSeconds = args.length > 2 ? Integer.parseInt(args[2]) : 0;
        int groups = args.length > 3 ? Integer.parseInt(args[3]) : 1;
        int queued = args.length > 4 ? Integer.parseInt(args[4]) : 0;
        try (ConfigurableApplicationContext context = start(pools, threads, queued)) {
            PoolRegistry registry = context.getBean(PoolRegistry.class);
            AtomicBoolean running = new AtomicBoolean(true);
            for (int pool = 0; pool < pools; pool++) {
                List<PoolView> views = views(registry.pool("pool" + pool), groups);
                for (int i = 0; i < threads * TASKS_PER_THREAD + (pool == 0 ? queued : 0); i++) {
                    keepBusy(views.get(i % groups), running);
                }
            }
            Thread.sleep(SETTLING.toMillis());
            report(
                    "%d pools of %d threads, %d with findings",
                    pools, threads, context.getBean(Findings.class).all().size());
            String actuator =
                    "http://127.0.0.1:" + context.getEnvironment().getProperty("local.server.port") + "/actuator/";
            measureHttp(actuator);
            measureJmx(context.getBean(MBeanServer.class));
            measureTick();
            report("The page is at %spools for %d s more", actuator, serveSeconds);
            Thread.sleep(serveSeconds * 1000L);
            running.set(false);
        }
    }

    private static ConfigurableApplicationContext start(int pools, int threads, int queued) {
        Map<String, Object> properties = new HashMap<>(Map.of(
                "server.address", "127.0.0.1",
                "server.port", 0,
                "spring.main.banner-mode", "off",
                "spring.jmx.enabled", true,
                "logging.level.root", "error",
                "management.endpoints.web.exposure.include", "pools,prometheus",
                "management.endpoints.jmx.exposure.include", "pools",
                "management.endpoint.pools.access", "unrestricted",
                "management.pools.adopt.enabled", false,
                "pools.defaults.queue-capacity", 2 * threads * TASKS_PER_THREAD + queued));
        properties.put("spring.lifecycle.timeout-per-shutdown-phase", "1s");
        for (int i = 0; i < pools; i++) {
            properties.put("pools.pool" + i + ".core-size", threads);
        }
        return new SpringApplicationBuilder(MonitoringCost.class)
                .properties(properties)
                .run();
    }

    /** Returns a view for each name and tenant, once the pool has run a task of each. */
    private static List<PoolView> views(Pool pool, int groups) throws InterruptedException, ExecutionException {
        List<PoolView> views = new ArrayList<>();
        for (int i = 0; i < groups; i++) {
            views.add(pool.named("Service.job" + i).forTenant("tenant" + i));
            views.get(i).submit(() -> {}).get();
        }
        return views;
    }

    /** Submits a task that waits a while and then submits its successor. */
    private static void keepBusy(PoolView pool, AtomicBoolean running) {
        pool.execute(() -> {
            LockSupport.parkNanos(TASK_TIME.toNanos());
            if (running.get()) {
                keepBusy(pool, running);
            }
        });
    }

    private static void measureHttp(String actuator) throws Exception {
        HttpClient client = HttpClient.newHttpClient();
        AtomicInteger seconds = new AtomicInteger();
        HttpRequest.Builder change =
                HttpRequest.newBuilder(URI.create(actuator + "pools/pool0")).header("Content-Type", "application/json");
        measure(
                "POST pools/pool0",
                () -> send(
                        client,
                        change.POST(BodyPublishers.ofString("{\"keepAlive\": " + seconds.incrementAndGet() + "}"))));
        for (String path : List.of(
                "pools",
                "pools/pool0",
                "pools/pool0/tasks",
                "pools/pool0/timeline",
                "pools/pool0/threads",
                "pools/pool0/history",
                "pools/_/overview",
                "prometheus")) {
            HttpRequest.Builder get = HttpRequest.newBuilder(URI.create(actuator + path));
            measure("GET " + path + " (" + send(client, get).length / 1000 + " kB)", () -> send(client, get));
        }
    }

    private static byte[] send(HttpClient client, HttpRequest.Builder request)
            throws IOException, InterruptedException {
        HttpResponse<byte[]> response = client.send(request.build(), HttpResponse.BodyHandlers.ofByteArray());
        if (response.statusCode() != 200) {
            throw new IllegalStateException(response.toString());
        }
        return response.body();
    }

    private static void measureJmx(MBeanServer server) throws Exception {
        ObjectName endpoint = new ObjectName("org.springframework.boot:type=Endpoint,name=Pools");
        AtomicInteger seconds = new AtomicInteger();
        measure("JMX pools", () -> server.invoke(endpoint, "pools", new Object[0], null));
        measure("JMX pool", () -> server.invoke(endpoint, "pool", new Object[] {"pool0"}, null));
        measure("JMX change", () -> {
            Object[] arguments = {"pool0", "keepAlive=" + seconds.incrementAndGet(), null, null};
            return server.invoke(endpoint, "change", arguments, null);
        });
    }

    private static void measure(String what, Callable<?> call) throws Exception {
        double[] millis = new double[CALLS];
        // The first round warms up, and the second overwrites it.
        for (int i = 0; i < 2 * CALLS; i++) {
            long start = System.nanoTime();
            call.call();
            millis[i % CALLS] = (System.nanoTime() - start) / 1e6;
        }
        Arrays.sort(millis);
        report("%s: median %.2f ms, slowest %.2f ms", what, millis[CALLS / 2], millis[CALLS - 1]);
    }

    private static void measureTick() throws InterruptedException {
        long tick = Thread.getAllStackTraces().keySet().stream()
                .filter(thread -> thread.getName().startsWith("pools-tick"))
                .findFirst()
                .orElseThrow()
                .threadId();
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long before = threads.getThreadCpuTime(tick);
        Thread.sleep(TICK_SAMPLE.toMillis());
        report("tick: %.2f%% of a core", 100.0 * (threads.getThreadCpuTime(tick) - before) / TICK_SAMPLE.toNanos());
    }

    @SuppressWarnings("AnnotateFormatMethod")
    private static void report(String format, Object... values) {
        System.out.println(String.format(Locale.ROOT, format, values));
    }
}
