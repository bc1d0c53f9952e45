package dev.pools.adopt;

import dev.pools.control.DefaultPoolRegistry;
import dev.pools.control.ManagedPool;
import dev.pools.control.UnmanagedExecutors;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.HashSet;
import java.util.List;
import java.util.Map;
import java.util.Objects;
import java.util.Set;
import java.util.TreeMap;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import java.util.concurrent.ForkJoinPool;
import java.util.concurrent.ThreadFactory;
import java.util.concurrent.ThreadPoolExecutor;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.scope.ScopedObject;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.SyncTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ClassUtils;

/** Looks for executors that are neither pools nor adopted, among the beans made so far and the live threads. */
public final class UnmanagedFinder implements UnmanagedExecutors {

    private static final Pattern DEFAULT_THREAD_NAME = Pattern.compile("(pool-\\d+-thread-)\\d+");
    private static final String DEFAULT_FACTORY = "java.util.concurrent.Executors$DefaultThreadFactory";
    private static final String OUR_OWN_BEANS = "dev.pools.";

    /** Each stack stops the JVM for a moment, and a leak of executors leaves thousands of groups. */
    private static final int MOST_STACKS = 100;

    private static final int STACKS_PER_GROUP = 4;

    private final ConfigurableListableBeanFactory beans;
    private final DefaultPoolRegistry registry;

    public UnmanagedFinder(ConfigurableListableBeanFactory beans, DefaultPoolRegistry registry) {
        this.beans = beans;
        this.registry = registry;
    }

    @Override
    public List<Bean> beans() {
        List<Bean> found = new ArrayList<>();
        for (String name : new TreeSet<>(List.of(beans.getSingletonNames()))) {
            if (beans.getSingleton(name) instanceof Executor bean
                    && !name.startsWith(OUR_OWN_BEANS)
                    && !(bean instanceof SyncTaskExecutor)
                    && (bean instanceof ScopedObject || !isManaged(name, bean))) {
                found.add(new Bean(name, ClassUtils.getUserClass(bean).getName(), advice(bean)));
            }
        }
        return found;
    }

    private boolean isManaged(String name, Executor bean) {
        return ForeignPools.isBackedByPool(bean)
                || (canBeAdopted(bean) && registry.adopted().containsKey(name))
                || (bean instanceof ThreadPoolExecutor && adoptedExecutors().contains(bean));
    }

    private static boolean canBeAdopted(Executor bean) {
        return bean instanceof ThreadPoolExecutor
                || bean instanceof ThreadPoolTaskExecutor
                || bean instanceof ThreadPoolTaskScheduler;
    }

    private static String advice(Executor bean) {
        if (bean instanceof ScopedObject) {
            return "Its scope may replace it at any time. Define it under pools.*, which a reload resizes in place.";
        }
        if (canBeAdopted(bean)) {
            return "It is left out by management.pools.adopt.*, or the log says why it was not adopted."
                    + " PoolRegistry.adopt takes it under another name.";
        }
        if (bean instanceof SimpleAsyncTaskExecutor) {
            return "It starts a thread for each task. For a bound and figures, define a pool of type virtual or cached"
                    + " in its place.";
        }
        if (bean instanceof ForkJoinPool) {
            return "A ForkJoinPool cannot be observed. Unless its tasks fork, define a pool in its place.";
        }
        return "It hides the executor that runs its tasks. Have it wrap a pool, or pass the executor inside to"
                + " PoolRegistry.adopt. For Executors.newSingleThreadExecutor(), define a pool of type single.";
    }

    @Override
    public List<Threads> threads() {
        Map<String, List<Thread>> groups = new TreeMap<>();
        for (Thread thread : liveThreads()) {
            Matcher name = DEFAULT_THREAD_NAME.matcher(thread.getName());
            if (name.matches()) {
                groups.computeIfAbsent(name.group(1), _ -> new ArrayList<>()).add(thread);
            }
        }
        adoptedExecutors().forEach(executor -> groups.remove(defaultPrefix(executor.getThreadFactory())));
        List<Threads> found = new ArrayList<>();
        groups.forEach((prefix, threads) -> found.add(new Threads(
                prefix,
                threads.size(),
                found.size() < MOST_STACKS / STACKS_PER_GROUP ? runningCode(threads) : null,
                "Some code made an executor with the JDK's default thread factory. Hand that code a pool, or pass its"
                        + " executor to PoolRegistry.adopt.")));
        return found;
    }

    private Set<ThreadPoolExecutor> adoptedExecutors() {
        Set<ThreadPoolExecutor> executors = new HashSet<>();
        for (ManagedPool pool : registry.adopted().values()) {
            if (pool instanceof JdkPool adopted) {
                executors.add(adopted.executor());
            }
        }
        return executors;
    }

    /** The JDK's factory tells its prefix only by naming a thread, which is never started. */
    private static String defaultPrefix(ThreadFactory factory) {
        return factory.getClass().getName().equals(DEFAULT_FACTORY)
                ? factory.newThread(() -> {}).getName().replaceFirst("\\d+$", "")
                : "";
    }

    private static List<Thread> liveThreads() {
        ThreadGroup root = Thread.currentThread().getThreadGroup();
        while (root.getParent() != null) {
            root = root.getParent();
        }
        Thread[] threads = new Thread[2 * root.activeCount() + 16];
        return Arrays.asList(threads).subList(0, root.enumerate(threads));
    }

    /** Returns the innermost frame outside the JDK of a busy thread. An idle one has none. */
    private static @Nullable String runningCode(List<Thread> threads) {
        return threads.stream()
                .limit(STACKS_PER_GROUP)
                .flatMap(thread -> Arrays.stream(thread.getStackTrace()))
                .filter(frame -> !Objects.toString(frame.getModuleName(), "").matches("(java|jdk)\\..*"))
                .map(frame -> frame.getClassName() + "." + frame.getMethodName())
                .findFirst()
                .orElse(null);
    }
}
