package dev.pools.spring.tasks;

import static java.util.Objects.requireNonNull;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import java.util.function.Consumer;
import org.springframework.scheduling.support.ScheduledTaskObservationContext;

/**
 * Reports the exception of a {@code @Scheduled} method, which Spring logs and hides from the pool. Spring observes each
 * run on its thread, so the observation's error arrives while the pool's task is still running.
 */
public final class ScheduledFailures implements ObservationHandler<ScheduledTaskObservationContext> {

    private final Consumer<Throwable> reportFailure;

    public ScheduledFailures(Consumer<Throwable> reportFailure) {
        this.reportFailure = reportFailure;
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context instanceof ScheduledTaskObservationContext;
    }

    @Override
    public void onError(ScheduledTaskObservationContext context) {
        reportFailure.accept(requireNonNull(context.getError()));
    }
}
