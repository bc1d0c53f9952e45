package dev.pools.fleet;

import static dev.pools.Setting.CORE_SIZE;
import static dev.pools.Setting.QUEUE_CAPACITY;
import static java.util.concurrent.TimeUnit.MINUTES;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.Pool;
import dev.pools.PoolSettings;
import dev.pools.control.ReloadStatus;
import io.fabric8.kubernetes.api.model.ConfigMapBuilder;
import java.nio.file.Path;
import java.util.List;
import java.util.function.Predicate;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.condition.EnabledIfEnvironmentVariable;
import org.junit.jupiter.api.io.TempDir;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;

/** The recipe in docs/fleets.md. KUBEBUILDER_ASSETS names a directory with {@code etcd} and {@code kube-apiserver}. */
@EnabledIfEnvironmentVariable(named = "KUBEBUILDER_ASSETS", matches = ".+")
class KubernetesTest {

    private static final String RIGHTS = """
            apiVersion: rbac.authorization.k8s.io/v1
            kind: Role
            metadata: {name: shop-config}
            rules:
              - {apiGroups: [""], resources: [configmaps], verbs: [get, list, watch]}
            ---
            apiVersion: rbac.authorization.k8s.io/v1
            kind: RoleBinding
            metadata: {name: shop-config}
            roleRef: {apiGroup: rbac.authorization.k8s.io, kind: Role, name: shop-config}
            subjects: [{kind: ServiceAccount, name: shop}]
            """;

    @Test
    void everyInstanceFollowsTheConfigMapAndRidesOutABadEdit(@TempDir Path directory) throws Exception {
        try (ApiServer server = new ApiServer(Path.of(System.getenv("KUBEBUILDER_ASSETS")), directory)) {
            server.start();
            server.administrator.resourceList(RIGHTS).create();
            edit(server, "pools.orders: {core-size: 2, queue-capacity: 50}");
            try (ConfigurableApplicationContext first = shop(server);
                    ConfigurableApplicationContext second = shop(server)) {
                List<ConfigurableApplicationContext> fleet = List.of(first, second);
                Pool orders = first.getBean("orders", Pool.class);
                assertThat(fleet).allMatch(shop -> settings(shop).get(QUEUE_CAPACITY) == 50);

                edit(server, "pools.orders: {core-size: 8}");
                awaitAll(fleet, shop -> settings(shop).get(CORE_SIZE) == 8);
                assertThat(fleet).allMatch(shop -> settings(shop).get(QUEUE_CAPACITY) == 1000);

                edit(server, "pools.orders: {core-size: plenty}");
                awaitAll(fleet, shop -> shop.getBean(ReloadStatus.class).failure() != null);
                assertThat(fleet).allMatch(shop -> settings(shop).get(CORE_SIZE) == 8);

                edit(server, "pools.orders: {core-size: 3}");
                awaitAll(fleet, shop -> settings(shop).get(CORE_SIZE) == 3);
                assertThat(first.getBean("orders")).isSameAs(orders);
                assertThat(orders.submit(() -> "ran")).succeedsWithin(1, MINUTES);
            }
        }
    }

    private static ConfigurableApplicationContext shop(ApiServer server) {
        return new SpringApplicationBuilder(LoadedService.class)
                .web(WebApplicationType.NONE)
                .run(
                        "--spring.application.name=shop",
                        "--spring.config.import=kubernetes:",
                        "--spring.cloud.kubernetes.reload.enabled=true",
                        "--management.endpoints.web.exposure.include=refresh",
                        // A pod finds the rest in its environment.
                        "--spring.main.cloud-platform=kubernetes",
                        "--spring.cloud.kubernetes.client.master-url=" + server.url,
                        "--spring.cloud.kubernetes.client.oauth-token=" + server.shopToken,
                        "--spring.cloud.kubernetes.client.trust-certs=true",
                        "--spring.cloud.kubernetes.client.namespace=default");
    }

    private static void edit(ApiServer server, String yaml) {
        server.administrator
                .resource(new ConfigMapBuilder()
                        .withNewMetadata()
                        .withName("shop")
                        .endMetadata()
                        .addToData("application.yml", yaml)
                        .build())
                .serverSideApply();
    }

    private static PoolSettings settings(ConfigurableApplicationContext shop) {
        return shop.getBean("orders", Pool.class).settings();
    }

    private static void awaitAll(
            List<ConfigurableApplicationContext> fleet, Predicate<ConfigurableApplicationContext> condition) {
        await().atMost(1, MINUTES).until(() -> fleet.stream().allMatch(condition));
    }
}
