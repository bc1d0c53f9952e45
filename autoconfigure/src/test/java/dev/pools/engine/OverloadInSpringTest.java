package dev.pools.engine;

import static dev.pools.engine.Rig.eventually;
import static dev.pools.engine.Rig.failureOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Pool;
import dev.pools.TaskGroupStats;
import java.time.Duration;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.TimeoutException;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.slf4j.MDC;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskRejectedException;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

@Timeout(60)
class OverloadInSpringTest {

    private final CountDownLatch answer = new CountDownLatch(1);
    private final ApplicationContextRunner application = new ApplicationContextRunner()
            .withUserConfiguration(Application.class, Search.class)
            .withPropertyValues("pools.search.core-size=2", "pools.search.queue-capacity=4");

    @EnableAsync
    @EnableAutoConfiguration
    static class Application {}

    static class Search {
        @Async("search")
        public CompletableFuture<String> find(CountDownLatch answer) {
            Rig.waitFor(answer);
            return CompletableFuture.completedFuture("found");
        }
    }

    @Test
    void anAsyncCallThatHasBecomeTooLateFailsItsFuture() {
        application.withPropertyValues("pools.search.deadline=50ms").run(context -> {
            Pool pool = context.getBean("search", Pool.class);
            for (int i = 0; i < 2; i++) {
                pool.within(Duration.ofHours(1)).execute(() -> Rig.waitFor(answer));
            }

            Throwable failure = failureOf(context.getBean(Search.class).find(answer));

            answer.countDown();
            assertThat(failure)
                    .isInstanceOf(TimeoutException.class)
                    .hasMessageContainingAll("Search.find", "pools.search.deadline (50 ms)");
        });
    }

    @Test
    void laterStagesKeepTheTenantInPoolsWithTheSameKey() {
        application
                .withPropertyValues(
                        "pools.search.tenant-key=customer",
                        "pools.mail.tenant-key=customer",
                        "pools.print.tenant-key=shop")
                .run(context -> {
                    Pool search = context.getBean("search", Pool.class);
                    Pool mail = context.getBean("mail", Pool.class);
                    Pool print = context.getBean("print", Pool.class);
                    CompletableFuture<Void> done;
                    try (MDC.MDCCloseable ann = MDC.putCloseable("customer", "ann")) {
                        done = CompletableFuture.runAsync(() -> Rig.waitFor(answer), search)
                                .thenRunAsync(() -> {}, search)
                                .thenRunAsync(() -> {}, mail)
                                .thenRunAsync(() -> {}, print);
                    }
                    answer.countDown();

                    assertThat(done).succeedsWithin(Duration.ofSeconds(30));
                    eventually()
                            .untilAsserted(() -> assertThat(List.of(search, mail, print))
                                    .map(pool -> pool.stats().tasks().byTenant().stream()
                                            .map(tenant -> tenant.name() + " "
                                                    + tenant.runTime().count())
                                            .toList())
                                    .containsExactly(List.of("ann 2"), List.of("ann 1"), List.of()));
                });
    }

    @Test
    void theMdcNamesTheTenantOfAnAsyncCall() {
        application
                .withPropertyValues("pools.search.max-share=0.5", "pools.search.tenant-key=customer")
                .run(context -> {
                    Search search = context.getBean(Search.class);
                    Pool pool = context.getBean("search", Pool.class);
                    try (MDC.MDCCloseable hog = MDC.putCloseable("customer", "hog")) {
                        assertThatThrownBy(() -> {
                                    for (int i = 0; i < 10; i++) {
                                        assertThat(search.find(answer)).isNotDone();
                                    }
                                })
                                .isInstanceOf(TaskRejectedException.class)
                                .hasStackTraceContaining("its tenant has its share");
                        MDC.put("customer", "quiet");

                        assertThat(search.find(new CountDownLatch(0)).get()).isEqualTo("found");
                    } finally {
                        answer.countDown();
                    }
                    eventually()
                            .untilAsserted(() -> assertThat(pool.stats().tasks().byTenant())
                                    .map(TaskGroupStats::name)
                                    .containsExactlyInAnyOrder("hog", "quiet"));
                });
    }
}
