package dev.pools.history;

import dev.pools.WorkerSnapshot;
import java.lang.management.ManagementFactory;
import java.lang.management.ThreadInfo;
import java.util.ArrayList;
import java.util.List;
import java.util.regex.Pattern;

/** One worker's state and stack, the innermost frame first. */
public record WorkerStack(WorkerSnapshot worker, Thread.State state, List<StackTraceElement> frames) {

    /** The platform, Pools, generated code, and the libraries that commonly stand between a task and what it calls. */
    private static final Pattern NOT_THE_APPLICATION = Pattern.compile("""
            (?: java | javax | jakarta | jdk | sun | kotlin | kotlinx | scala | groovy | reactor | feign | okhttp3 | okio
              | retrofit2 | oracle | redis\\.clients | ch\\.qos | net\\.bytebuddy | software\\.amazon
              | dev\\.pools\\.(?: engine | spring\\.tasks )
              | com\\.(?: sun | oracle | zaxxer | mysql | mongodb | microsoft | fasterxml | google | amazonaws | azure
                        | rabbitmq | datastax | mchange | alibaba )
              | org\\.(?: springframework | apache | hibernate | postgresql | mariadb | h2 | sqlite | eclipse | jooq
                        | mybatis | aspectj | slf4j | glassfish | jboss | redisson | elasticsearch | graalvm )
              | io\\.(?: netty | grpc | lettuce | micrometer | opentelemetry | reactivex | r2dbc | github\\.resilience4j )
              | tools\\.jackson | datadog
            )\\. | .*\\$\\$(?: SpringCGLIB | Lambda )
            """, Pattern.COMMENTS);

    /** Takes the stacks of these workers, which pauses the application once. */
    public static List<WorkerStack> of(List<WorkerSnapshot> workers) {
        // All in one pause, so that the states and the stacks show one moment.
        long[] ids =
                workers.stream().mapToLong(each -> each.thread().threadId()).toArray();
        ThreadInfo[] dumps = ManagementFactory.getThreadMXBean().getThreadInfo(ids, Integer.MAX_VALUE);
        List<WorkerStack> stacks = new ArrayList<>();
        for (int i = 0; i < workers.size(); i++) {
            Thread thread = workers.get(i).thread();
            // The bean knows no virtual thread, and in a native image no thread at all.
            ThreadInfo dump = i < dumps.length ? dumps[i] : null;
            stacks.add(
                    dump == null
                            ? new WorkerStack(workers.get(i), thread.getState(), List.of(thread.getStackTrace()))
                            : new WorkerStack(workers.get(i), dump.getThreadState(), List.of(dump.getStackTrace())));
        }
        return stacks;
    }

    /** Returns whether a frame is the application's own code. */
    public static boolean isApplication(StackTraceElement frame) {
        return !NOT_THE_APPLICATION.matcher(frame.getClassName()).lookingAt();
    }
}
