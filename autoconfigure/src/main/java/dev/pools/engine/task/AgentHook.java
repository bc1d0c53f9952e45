package dev.pools.engine.task;

import static java.util.concurrent.TimeUnit.SECONDS;

import java.util.concurrent.SynchronousQueue;
import java.util.concurrent.ThreadPoolExecutor;
import org.jspecify.annotations.Nullable;

/**
 * Shows each job to the Java agents that carry a context from thread to thread, such as OpenTelemetry's. They all
 * instrument {@link ThreadPoolExecutor#execute}, where they attach the context to the task or wrap the task. So the job
 * goes through that method once, on an executor that has been shut down: that starts no thread and takes no lock, and
 * hands whatever the agent made of the job straight to its rejection handler.
 */
public final class AgentHook {

    /** How a wrapper, which does not tell what it wraps, gets from the handler back to {@link #show}. */
    @SuppressWarnings("ThreadLocalUsage")
    private final ThreadLocal<@Nullable Runnable> wrapper = new ThreadLocal<>();

    private final ThreadPoolExecutor jdk;

    public AgentHook() {
        jdk = new ThreadPoolExecutor(0, 1, 0, SECONDS, new SynchronousQueue<>(), (seen, _) -> {
            if (seen instanceof Job job) {
                job.entry = job;
            } else {
                wrapper.set(seen);
            }
        });
        jdk.shutdown();
    }

    public void show(Job job) {
        jdk.execute(job);
        if (job.entry == null) {
            job.entry = wrapper.get();
            wrapper.set(null);
        }
    }
}
