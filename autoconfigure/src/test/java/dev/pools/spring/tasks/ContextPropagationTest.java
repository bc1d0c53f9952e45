package dev.pools.spring.tasks;

import static dev.pools.spring.Applications.resultOf;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Pool;
import dev.pools.spring.Applications;
import dev.pools.spring.Occupied;
import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationRegistry;
import io.micrometer.tracing.Span;
import io.micrometer.tracing.Tracer;
import java.util.concurrent.CompletableFuture;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.slf4j.MDC;
import org.springframework.boot.actuate.autoconfigure.observation.ObservationAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.tracing.BraveAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.tracing.MicrometerTracingAutoConfiguration;
import org.springframework.boot.autoconfigure.AutoConfigurations;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;
import org.springframework.core.task.TaskDecorator;
import org.springframework.security.authentication.TestingAuthenticationToken;
import org.springframework.security.core.Authentication;
import org.springframework.security.core.context.SecurityContextHolder;
import org.springframework.security.core.context.SecurityContextImpl;

class ContextPropagationTest {

    private final ApplicationContextRunner application = Applications.with(
            "pools.orders.core-size=1",
            "pools.orders.queue-capacity=1",
            "pools.orders.rejection-policy=caller-runs",
            "pools.orders.propagate-context=true");

    @AfterEach
    void forget() {
        MDC.clear();
        SecurityContextHolder.clearContext();
    }

    @Test
    void aTaskSeesItsSubmittersContextAndLeavesNothingToTheNext() {
        application.run(context -> {
            Pool pool = context.getBean(Pool.class);
            become("ann");

            String first = resultOf(pool.submitCompletable(() -> {
                String seen = identity();
                become("intruder");
                return seen;
            }));
            forget();

            assertThat(first).isEqualTo("ann/ann");
            assertThat(resultOf(pool.submitCompletable(ContextPropagationTest::identity)))
                    .isEqualTo("null/null");
        });
    }

    @Test
    void aCallerThatRunsItsOwnTaskKeepsItsContextEvenIfTheTaskFails() {
        application.run(context -> {
            Pool pool = context.getBean(Pool.class);
            try (Occupied worker = new Occupied(pool)) {
                pool.execute(() -> {});
                become("ann");

                CompletableFuture<Void> ran = pool.submitCompletable((Runnable) () -> {
                    String seen = identity();
                    become("intruder");
                    throw new IllegalStateException(seen);
                });

                assertThat(ran).isCompletedExceptionally();
                assertThatThrownBy(ran::join).hasMessageContaining("ann/ann");
                assertThat(identity()).isEqualTo("ann/ann");
            }
        });
    }

    @Test
    void aSpanStartedInATaskIsAChildOfTheSubmitters() {
        application
                .withConfiguration(AutoConfigurations.of(
                        ObservationAutoConfiguration.class,
                        BraveAutoConfiguration.class,
                        MicrometerTracingAutoConfiguration.class))
                .run(context -> {
                    Pool pool = context.getBean(Pool.class);
                    Tracer tracer = context.getBean(Tracer.class);
                    ObservationRegistry observations = context.getBean(ObservationRegistry.class);

                    Observation.createNotStarted("request", observations).observe(() -> {
                        Span parent = tracer.currentSpan();
                        Span child =
                                resultOf(pool.submitCompletable(() -> Observation.createNotStarted("task", observations)
                                        .observe(() -> tracer.currentSpan())));

                        assertThat(child.context().parentId())
                                .isEqualTo(parent.context().spanId());
                        assertThat(resultOf(pool.submitCompletable(() -> MDC.get("traceId"))))
                                .isEqualTo(parent.context().traceId());
                    });

                    assertThat(resultOf(pool.submitCompletable(tracer::currentSpan)))
                            .isNull();
                    assertThat(resultOf(pool.submitCompletable(() -> MDC.get("traceId"))))
                            .isNull();
                });
    }

    @Test
    void theApplicationsDecoratorsRunInsideTheContext() {
        CompletableFuture<String> seen = new CompletableFuture<>();
        application
                .withBean(
                        TaskDecorator.class,
                        () -> task -> () -> {
                            seen.complete(identity());
                            task.run();
                        })
                .run(context -> {
                    become("ann");
                    context.getBean(Pool.class).execute(() -> {});

                    assertThat(resultOf(seen)).isEqualTo("ann/ann");
                });
    }

    @Test
    void nothingIsCarriedUnlessAskedFor() {
        Applications.with("pools.orders.core-size=1").run(context -> {
            become("ann");

            assertThat(resultOf(context.getBean(Pool.class).submitCompletable(ContextPropagationTest::identity)))
                    .isEqualTo("null/null");
        });
    }

    private static void become(String user) {
        MDC.put("user", user);
        SecurityContextHolder.setContext(new SecurityContextImpl(new TestingAuthenticationToken(user, "")));
    }

    private static String identity() {
        Authentication user = SecurityContextHolder.getContext().getAuthentication();
        return MDC.get("user") + "/" + (user == null ? null : user.getName());
    }
}
