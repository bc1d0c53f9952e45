package dev.pools.diagnosis;

import static dev.pools.diagnosis.Figures.quote;

import dev.pools.Finding.Cause;
import dev.pools.TaskFailure;
import dev.pools.history.WorkerStack;
import org.jspecify.annotations.Nullable;

/** Says what failing tasks throw, and where. It never quotes an exception's message, which can hold secrets. */
final class FailureRule {

    private FailureRule() {}

    /** @param name the name that fails most; null if none stands out, and then the latest failure is shown */
    static Verdict failure(Evidence evidence, @Nullable String name) {
        String more =
                "No size cures that. The recent failures are at /actuator/pools/" + evidence.pool.name() + "/tasks.";
        return evidence.tasks().recentFailures().stream()
                .filter(failure -> name == null || failure.taskName().equals(name))
                .findFirst()
                .map(failure ->
                        Verdict.of(Cause.FAILING_TASK, describe(failure) + more).byTask(failure.taskName()))
                .orElseGet(() -> Verdict.of(Cause.FAILING_TASK, "The tasks throw or run past run-timeout. " + more)
                        .byTask(name));
    }

    private static String describe(TaskFailure failure) {
        return quote(failure.taskName()) + " fails with " + failure.type()
                + failure.stack().stream()
                        .filter(WorkerStack::isApplication)
                        .findFirst()
                        .map(frame -> " in " + Figures.frame(frame))
                        .orElse("")
                + ". ";
    }
}
