package dev.pools.spring.tasks;

import io.micrometer.observation.Observation;
import io.micrometer.observation.ObservationHandler;
import org.springframework.scheduling.support.ScheduledTaskObservationContext;

/**
 * Reports the exception of a {@code @Scheduled} method, which Spring logs and hides from the pool. Spring observes each
 * run on its thread, so the observation's error arrives while the pool's task is still running.
 */
public final class ScheduledFailures implements ObservationHandler<ScheduledTaskObservationContext> {

    private final Runnable reportFailure;

    public ScheduledFailures(Runnable reportFailure) {
        this.reportFailure = reportFailure;
    }

    @Override
    public boolean supportsContext(Observation.Context context) {
        return context instanceof ScheduledTaskObservationContext;
    }

    @Override
    public void onError(ScheduledTaskObservationContext context) {
        reportFailure.run();
    }
}
