package dev.pools.spring.beans;

import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatException;

import dev.pools.autoconfigure.PoolsAutoConfiguration;
import java.time.Clock;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.ScheduledExecutorService;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.extension.ExtendWith;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.ValueSource;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.system.CapturedOutput;
import org.springframework.boot.test.system.OutputCaptureExtension;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.annotation.Scheduled;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;

@ExtendWith(OutputCaptureExtension.class)
class InjectionFailureTest {

    private static final String[] TWO_POOLS = {"--pools.mail.core-size=1", "--pools.orders.core-size=1"};
    private static final String REPORT = "APPLICATION FAILED TO START";

    @ImportAutoConfiguration(PoolsAutoConfiguration.class)
    static class Application {}

    record WrongName(ExecutorService executor) {}

    record WrongQualifier(@Qualifier("order") ExecutorService executor) {}

    record SpringsType(TaskScheduler orders) {}

    record SpringsTypeQualified(@Qualifier("order") ThreadPoolTaskExecutor executor) {}

    record NotScheduled(ScheduledExecutorService orders) {}

    record Unrelated(Clock clock) {}

    @EnableScheduling
    static class Polling {
        @Scheduled(fixedDelay = 60_000, scheduler = "orders")
        void poll() {}
    }

    @ParameterizedTest
    @ValueSource(
            classes = {
                WrongName.class,
                WrongQualifier.class,
                SpringsType.class,
                SpringsTypeQualified.class,
                NotScheduled.class
            })
    void aWrongNameOrTypeIsShownWithItsBeanAndThePools(Class<?> bean, CapturedOutput output) {
        failToStart(bean, TWO_POOLS);

        assertThat(output).containsSubsequence(REPORT, bean.getSimpleName(), "The pools are [mail, orders].");
    }

    @Test
    void aSchedulerOfAnotherTypeIsToldWhatItNeeds(CapturedOutput output) {
        failToStart(Polling.class, TWO_POOLS);

        assertThat(output).containsSubsequence(REPORT, "'orders'", "need type: scheduled");
    }

    @Test
    void otherMissingBeansAreLeftToBoot(CapturedOutput output) {
        failToStart(Unrelated.class, TWO_POOLS);
        failToStart(WrongName.class);

        assertThat(output).contains("Consider defining a bean").doesNotContain("The pools are");
    }

    private static void failToStart(Class<?> bean, String... arguments) {
        assertThatException()
                .isThrownBy(() -> new SpringApplicationBuilder(Application.class, bean)
                        .web(WebApplicationType.NONE)
                        .run(arguments)
                        .close());
    }
}
