package dev.pools.spring.tasks;

import io.micrometer.context.ContextSnapshotFactory;
import java.util.ArrayList;
import java.util.List;
import java.util.Map;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.slf4j.MDC;
import org.springframework.core.task.TaskDecorator;
import org.springframework.core.task.support.CompositeTaskDecorator;
import org.springframework.util.ClassUtils;

/**
 * What {@code propagate-context} does. Each decorator saves the running thread's context, installs the submitter's,
 * runs the task and restores, so a worker keeps nothing and a caller that runs its own task loses nothing.
 */
final class ContextDecorators {

    private ContextDecorators() {}

    static TaskDecorator available() {
        ClassLoader loader = ContextDecorators.class.getClassLoader();
        List<TaskDecorator> innermostFirst = new ArrayList<>();
        if (ClassUtils.isPresent("io.micrometer.context.ContextSnapshotFactory", loader)) {
            innermostFirst.add(new Micrometer());
        } else {
            LogFactory.getLog(ContextDecorators.class)
                    .info("propagate-context carries only the MDC. For the tracing and security contexts, add"
                            + " io.micrometer:context-propagation");
        }
        // Outermost, because closing a tracing scope removes keys from the MDC.
        if (ClassUtils.isPresent("org.slf4j.MDC", loader)) {
            innermostFirst.add(new Mdc());
        }
        return new CompositeTaskDecorator(innermostFirst);
    }

    private static final class Micrometer implements TaskDecorator {

        private final ContextSnapshotFactory snapshots =
                ContextSnapshotFactory.builder().clearMissing(true).build();

        @Override
        public Runnable decorate(Runnable task) {
            return snapshots.captureAll().wrap(task);
        }
    }

    private static final class Mdc implements TaskDecorator {

        @Override
        public Runnable decorate(Runnable task) {
            Map<String, String> submitters = MDC.getCopyOfContextMap();
            return () -> {
                Map<String, String> saved = MDC.getCopyOfContextMap();
                install(submitters);
                try {
                    task.run();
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
