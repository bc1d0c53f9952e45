package dev.pools.fleet;

import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.Pool;
import dev.pools.control.ReloadStatus;
import dev.pools.fleet.Instance.Report;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import java.util.function.Predicate;
import org.apache.curator.framework.CuratorFramework;
import org.apache.curator.framework.CuratorFrameworkFactory;
import org.apache.curator.retry.RetryNTimes;
import org.apache.curator.test.InstanceSpec;
import org.apache.curator.test.TestingServer;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.BeforeEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

class ZooKeeperTest {

    private static final int EDITS = Integer.getInteger("edits", 2);

    private final List<Instance> fleet = new ArrayList<>();
    private TestingServer server;
    private CuratorFramework editor;

    @BeforeEach
    void startZooKeeper() throws Exception {
        Map<String, Object> loopback = Map.of("clientPortAddress", "127.0.0.1");
        server = new TestingServer(new InstanceSpec(null, -1, -1, -1, true, -1, -1, -1, loopback, "127.0.0.1"), true);
        editor = CuratorFrameworkFactory.newClient(server.getConnectString(), new RetryNTimes(600, 100));
        editor.start();
        set("core-size", "2");
    }

    @AfterEach
    void stop() throws Exception {
        fleet.forEach(Instance::close);
        editor.close();
        server.close();
    }

    @Test
    void threeInstancesUnderLoadFollowGoodEditsAndRideOutBadOnesAndAnOutage() throws Exception {
        set("rejection-policy", "caller-runs");
        for (int i = 0; i < 3; i++) {
            fleet.add(new Instance(
                    "--spring.config.import=zookeeper:" + server.getConnectString(),
                    "--spring.cloud.zookeeper.enabled=true"));
        }
        awaitAll(report -> report.coreSize() == 2 && report.finished() > 0);

        for (int edit = 0; edit < EDITS; edit++) {
            resize(edit % 2 == 0 ? 8 : 3);
        }
        resize(4);

        set("core-size", "plenty");
        awaitAll(report -> report.reloadFailing() && report.coreSize() == 4);

        server.stop();
        for (Instance instance : fleet) {
            long before = instance.report().finished();
            await().atMost(2, MINUTES).until(() -> instance.report().finished() > before + 100);
            assertThat(instance.report().coreSize()).isEqualTo(4);
        }
        server.restart();

        set("core-size", "6");
        awaitAll(report -> report.coreSize() == 6 && !report.reloadFailing());
        for (Instance instance : fleet) {
            Report last = instance.finish();
            assertThat(last.finished()).isEqualTo(last.submitted());
        }
    }

    @Test
    void readingFilesAgainKeepsTheStoresRankAndOpensNoConnection(@TempDir Path directory) throws Exception {
        Path file = directory.resolve("application.properties");
        String imports = "spring.config.import=zookeeper:" + server.getConnectString() + "\n";
        Files.writeString(file, imports + "pools.orders.core-size=1\npools.orders.max-size=4");
        try (ConfigurableApplicationContext context = new SpringApplicationBuilder(LoadedService.class)
                .web(WebApplicationType.NONE)
                .run(
                        "--spring.config.additional-location=" + file,
                        "--spring.cloud.zookeeper.enabled=true",
                        "--management.pools.reload-interval=100ms")) {
            Pool orders = context.getBean("orders", Pool.class);
            ReloadStatus reloads = context.getBean(ReloadStatus.class);

            Files.writeString(file, imports + "pools.orders.core-size=1\npools.orders.max-size=9");

            await().atMost(2, MINUTES).until(() -> orders.stats().maximumPoolSize() == 9 && reloads.successes() > 10);
            assertThat(orders.stats().corePoolSize()).isEqualTo(2);
            assertThat(Thread.getAllStackTraces().keySet())
                    .as("clients: the editor's and the application's")
                    .filteredOn(thread -> thread.getName().contains("SendThread"))
                    .hasSize(2);
        }
    }

    private void resize(int size) throws Exception {
        long editedAt = System.currentTimeMillis();
        set("core-size", String.valueOf(size));
        awaitAll(report -> report.coreSize() == size && report.changedAt() >= editedAt);
        long slowest = 0;
        for (Instance instance : fleet) {
            slowest = Math.max(slowest, instance.report().changedAt() - editedAt);
        }
        System.out.println("All three took up the edit in " + slowest + " ms");
    }

    private void awaitAll(Predicate<Report> condition) {
        fleet.forEach(instance -> await().atMost(3, MINUTES).until(instance::report, condition));
    }

    private void set(String key, String value) throws Exception {
        editor.create()
                .orSetData()
                .creatingParentsIfNeeded()
                .forPath("/config/application/pools.orders." + key, value.getBytes(UTF_8));
    }
}
