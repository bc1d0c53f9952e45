package dev.pools.spring.tasks;

import io.micrometer.context.ContextSnapshot;
import io.micrometer.context.ContextSnapshotFactory;
import java.util.Map;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.util.ClassUtils;

/**
 * What {@code propagate-context} does. It captures the submitter's context as an executor, which saves the running thread's
 * context, installs the submitter's, runs something and restores. So a worker keeps nothing, a caller that runs its own
 * task loses nothing, and the callbacks of a task that never ran have its context too.
 */
final class SubmittersContext {

    private SubmittersContext() {}

    static Supplier<Executor> available() {
        ClassLoader loader = SubmittersContext.class.getClassLoader();
        Supplier<Executor> inner = () -> Runnable::run;
        if (ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", loader)) {
            inner = new Micrometer();
        } else {
            LogFactory.getLog(SubmittersContext.class)
                    .info("propagate-context carries only the MDC. For the tracing and security contexts, add"
                            + " io.micrometer:context-propagation");
        }
        // Outermost, because closing a tracing scope removes keys from the MDC.
        return ClassUtils.isPresent("org.slf4j.MDC", loader) ? new Mdc(inner) : inner;
    }

    private static final class Micrometer implements Supplier<Executor> {

        private final ContextSnapshotFactory snapshots =
                ContextSnapshotFactory.builder().clearMissing(true).build();

        @Override
        public Executor get() {
            ContextSnapshot submitters = snapshots.captureAll();
            return task -> submitters.wrap(task).run();
        }
    }

    private record Mdc(Supplier<Executor> inner) implements Supplier<Executor> {

        @Override
        public Executor get() {
            Map<String, String> submitters = MDC.getCopyOfContextMap();
            Executor rest = inner.get();
            return task -> {
                Map<String, String> saved = MDC.getCopyOfContextMap();
                try {
                    install(submitters);
                    rest.execute(task);
                } finally {
                    install(saved);
                }
            };
        }

        private static void install(@Nullable Map<String, String> context) {
            if (context == null) {
                MDC.clear();
            } else {
                MDC.setContextMap(context);
            }
        }
    }
}
