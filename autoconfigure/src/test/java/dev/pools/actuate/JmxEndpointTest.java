package dev.pools.actuate;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;
import static org.assertj.core.api.Assertions.assertThatThrownBy;
import static org.assertj.core.api.InstanceOfAssertFactories.LIST;
import static org.assertj.core.api.InstanceOfAssertFactories.MAP;

import dev.pools.PoolRegistry;
import java.util.Map;
import java.util.NoSuchElementException;
import java.util.concurrent.CountDownLatch;
import javax.management.JMException;
import javax.management.MBeanOperationInfo;
import javax.management.MBeanServer;
import javax.management.MBeanServerFactory;
import javax.management.ObjectName;
import org.junit.jupiter.api.Test;
import org.springframework.boot.convert.ApplicationConversionService;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

class JmxEndpointTest {

    private static final String NAME = "org.springframework.boot:type=Endpoint,name=Pools";

    private final MBeanServer server = MBeanServerFactory.newMBeanServer();

    private final ApplicationContextRunner readOnly = new ApplicationContextRunner()
            .withInitializer(
                    context -> context.getEnvironment().setConversionService(new ApplicationConversionService()))
            .withUserConfiguration(WebEndpointContract.Application.class)
            .withBean("mbeanServer", MBeanServer.class, () -> server)
            .withPropertyValues(
                    "spring.jmx.enabled=true",
                    "management.endpoints.jmx.exposure.include=pools",
                    "spring.jackson.property-naming-strategy=SNAKE_CASE",
                    "pools.orders.core-size=2",
                    "pools.orders.max-size=4");

    private final ApplicationContextRunner writable =
            readOnly.withPropertyValues("management.endpoint.pools.access=unrestricted");

    @Test
    void isReadOnlyByDefault() {
        readOnly.run(_ -> {
            assertThat(server.getMBeanInfo(new ObjectName(NAME)).getOperations())
                    .extracting(MBeanOperationInfo::getName)
                    .containsExactlyInAnyOrder("pools", "pool", "tasks", "timeline", "threads", "history", "unmanaged");
            assertThat(invoke("pools")).asInstanceOf(MAP).containsEntry("writable", false);
        });
    }

    @Test
    void isAbsentUntilExposed() {
        readOnly.withPropertyValues("management.endpoints.jmx.exposure.include=health")
                .run(context -> assertThat(context).doesNotHaveBean(PoolsEndpoint.class));
    }

    @Test
    void changesAndResetsAPool() {
        writable.run(_ -> {
            invoke("change", "orders", "coreSize=8, max-size = 16", null, null);
            invoke("change", "orders", "keepAlive=5s", "30m", "sale, spring");

            assertThat(invoke("pool", "orders"))
                    .extracting("settings", MAP)
                    .containsAllEntriesOf(Map.of("coreSize", 8, "maxSize", 16, "keepAlive", "PT5S"));
            assertThat(invoke("history", "orders"))
                    .extracting("history", LIST)
                    .first(MAP)
                    .containsEntry("reason", "sale, spring");
            assertThat(invoke("reset", "orders")).extracting("settings", MAP).containsEntry("coreSize", 2);
        });
    }

    @Test
    void refusalsCarryTheirReasonInExceptionsOfTheJdk() {
        writable.run(context -> {
            assertThatThrownBy(() -> invoke("change", "orders", "maxSize=9, coreSze=3", null, null))
                    .hasMessageContaining("Did you mean 'coreSize'?")
                    .hasCauseExactlyInstanceOf(IllegalArgumentException.class);
            assertThatThrownBy(() -> invoke("change", "orders", "8", null, null))
                    .hasMessageContaining("coreSize=8, maxSize=16");
            assertThatThrownBy(() -> invoke("pool", "order"))
                    .hasMessageContaining("orders")
                    .hasCauseExactlyInstanceOf(NoSuchElementException.class);
            assertThat(context.getBean(PoolRegistry.class).history("orders")).isEmpty();
        });
    }

    @Test
    void hugeTextIsRefusedAndNotEchoed() {
        String huge = "9".repeat(1_000_000);
        writable.run(_ -> Map.of(
                        "no pool", new Object[] {huge, "coreSize=3", null, null},
                        "2000 characters", new Object[] {"orders", "coreSize=3,".repeat(100_000), null, null},
                        "ttl cannot be", new Object[] {"orders", "coreSize=3", huge, null},
                        "Shorten it to 500", new Object[] {"orders", "coreSize=3", null, huge})
                .forEach((why, arguments) -> assertThatException()
                        .isThrownBy(() -> invoke("change", arguments))
                        .havingRootCause()
                        .withMessageContaining(why)
                        .satisfies(cause -> assertThat(cause.getMessage()).hasSizeLessThan(1_000))));
    }

    @Test
    void showsTheStacksOfVirtualThreads() {
        readOnly.withPropertyValues("pools.calls.type=virtual", "pools.calls.max-size=10")
                .run(context -> {
                    CountDownLatch started = new CountDownLatch(1);
                    CountDownLatch release = new CountDownLatch(1);
                    context.getBean(PoolRegistry.class).pool("calls").submit(() -> {
                        started.countDown();
                        release.await();
                        return null;
                    });
                    started.await();

                    Object threads = invoke("threads", "calls");
                    release.countDown();

                    assertThat(threads)
                            .extracting("threads", LIST)
                            .singleElement()
                            .asString()
                            .contains("calls-", "JmxEndpointTest");
                });
    }

    private Object invoke(String operation, Object... arguments) throws JMException {
        return server.invoke(new ObjectName(NAME), operation, arguments, new String[0]);
    }
}
