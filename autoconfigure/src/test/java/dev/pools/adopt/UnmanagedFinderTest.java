package dev.pools.adopt;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.InstanceOfAssertFactories.list;

import dev.pools.actuate.PoolsJmxExtension;
import dev.pools.control.TestApplications;
import dev.pools.spring.Applications;
import dev.pools.spring.Occupied;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import org.junit.jupiter.api.Test;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.context.annotation.Bean;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.scheduling.concurrent.ConcurrentTaskExecutor;

class UnmanagedFinderTest {

    static class Beans {

        @Bean
        ExecutorService adopted() {
            return Executors.newFixedThreadPool(1);
        }

        @Bean
        ExecutorService excluded() {
            return Executors.newFixedThreadPool(1);
        }

        @Bean
        ExecutorService hidden() {
            return Executors.unconfigurableExecutorService(Executors.newFixedThreadPool(2));
        }

        @Bean
        Executor threadPerTask() {
            return new SimpleAsyncTaskExecutor();
        }

        @Bean
        Executor overAPool(@Qualifier("orders") Executor orders) {
            return new ConcurrentTaskExecutor(orders);
        }
    }

    @Test
    void theEndpointListsWhatIsNeitherAPoolNorAdopted() {
        TestApplications.forOverloading()
                .withUserConfiguration(Beans.class)
                .withPropertyValues(
                        "pools.orders.core-size=1",
                        "management.pools.adopt.exclude=excluded",
                        "management.endpoints.web.exposure.include=pools",
                        "spring.jmx.enabled=true",
                        "spring.jmx.unique-names=true",
                        "management.endpoints.jmx.exposure.include=pools")
                .run(context -> {
                    String adopted = prefixOf(context.getBean("adopted", Executor.class));
                    Executor hidden = context.getBean("hidden", Executor.class);
                    String hiddenPrefix = prefixOf(hidden);
                    try (Occupied _ = new Occupied(hidden)) {
                        Map<String, Object> answer =
                                context.getBean(PoolsJmxExtension.class).unmanaged();

                        assertThat(answer.get("beans"))
                                .asInstanceOf(list(Object.class))
                                .satisfiesExactly(
                                        bean -> assertThat(bean.toString()).contains("=excluded", "adopt.*"),
                                        bean -> assertThat(bean.toString()).contains("=hidden", "wrap a pool"),
                                        bean -> assertThat(bean.toString()).contains("=threadPerTask", "virtual"));
                        assertThat(String.valueOf(answer.get("threads")))
                                .contains("prefix=" + hiddenPrefix + ", count=2, running=dev.pools.spring.Occupied.")
                                .doesNotContain(adopted);
                    }
                });
    }

    private static String prefixOf(Executor executor) {
        return Applications.threadOf(executor).replaceFirst("\\d+$", "");
    }
}
