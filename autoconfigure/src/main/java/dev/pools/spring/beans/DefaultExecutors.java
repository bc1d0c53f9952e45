package dev.pools.spring.beans;

import dev.pools.settings.SettingValues;
import dev.pools.spring.binding.Declarations;
import dev.pools.spring.binding.InvalidPoolsException;
import dev.pools.spring.binding.Property;
import java.time.Clock;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.TreeSet;
import java.util.concurrent.Executors;
import java.util.concurrent.ScheduledExecutorService;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.support.AbstractBeanDefinition;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.task.SimpleAsyncTaskExecutor;
import org.springframework.core.task.TaskExecutor;
import org.springframework.lang.Contract;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.scheduling.config.TaskManagementConfigUtils;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/** Sees to it that work which names no executor reaches a pool if, and only if, the application asks for that. */
record DefaultExecutors(
        DefaultListableBeanFactory beans, Map<String, String> poolsByBeanName, ConfigurableEnvironment environment) {

    private static final String BOOTS = TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;
    private static final String SPRINGS = "taskExecutor";
    private static final String SCHEDULER = TaskSchedulerRouter.DEFAULT_TASK_SCHEDULER_BEAN_NAME;

    /** Returns the pools that took the place of Boot's beans, by the class that those had. */
    Map<Class<?>, String> arrange(Declarations declarations) {
        Map<Class<?>, String> defaults = new HashMap<>();
        Property scheduler = declarations.defaultScheduler();
        if (isGiven(scheduler)) {
            defaults.put(ThreadPoolTaskScheduler.class, promoteScheduler(scheduler));
        }
        Property executor = declarations.defaultExecutor();
        if (isGiven(executor)) {
            defaults.put(ThreadPoolTaskExecutor.class, promoteExecutor(executor));
        } else {
            shield(TaskExecutor.class, SimpleAsyncTaskExecutor::new);
        }
        if (beans.containsBeanDefinition(TaskManagementConfigUtils.SCHEDULED_ANNOTATION_PROCESSOR_BEAN_NAME)
                && beans.getBeanNamesForType(TaskScheduler.class, true, false).length == 0) {
            shield(ScheduledExecutorService.class, Executors::newSingleThreadScheduledExecutor);
        }
        return defaults;
    }

    @Contract("null -> false")
    private boolean isGiven(@Nullable Property choice) {
        return choice != null && !environment.resolvePlaceholders(choice.text()).isBlank();
    }

    /** Gives a pool the names under which {@code @Async}, MVC, WebFlux and JPA look for the default. */
    private String promoteExecutor(Property choice) {
        String pool = chosenPool(choice);
        for (String name : List.of(BOOTS, SPRINGS)) {
            vacate(name, "executor", choice);
            beans.registerAlias(pool, name);
        }
        ((AbstractBeanDefinition) beans.getBeanDefinition(pool)).setDefaultCandidate(true);
        return pool;
    }

    private String promoteScheduler(Property choice) {
        String pool = chosenPool(choice);
        if (!beans.isTypeMatch(pool, ScheduledExecutorService.class)) {
            throw refusal(choice, "The pool '" + pool + "' cannot schedule tasks: give it type: scheduled.");
        }
        vacate(SCHEDULER, "scheduler", choice);
        beans.registerBeanDefinition(
                SCHEDULER,
                new RootBeanDefinition(
                        TaskScheduler.class, () -> new DefaultScheduler(beans.getBean(pool, TaskScheduler.class))));
        return pool;
    }

    private void vacate(String name, String role, Property choice) {
        if (beans.containsBeanDefinition(name) && isBootsOwn(beans.getBeanDefinition(name))) {
            beans.removeBeanDefinition(name);
        }
        if (beans.containsLocalBean(name)) {
            throw refusal(choice, "The bean '" + name + "' is the default " + role + " already: keep one of the two.");
        }
    }

    private String chosenPool(Property choice) {
        String chosen = environment.resolvePlaceholders(choice.text()).strip();
        String pool = poolNamed(chosen);
        if (pool == null) {
            throw refusal(
                    choice,
                    "No pool is named '" + SettingValues.printable(chosen) + "': use one of "
                            + new TreeSet<>(poolsByBeanName.values()) + ", or define it under pools.");
        }
        return pool;
    }

    private @Nullable String poolNamed(String spelling) {
        for (String name : poolsByBeanName.values()) {
            if (SettingValues.uniform(name).equals(SettingValues.uniform(spelling))) {
                return name;
            }
        }
        return null;
    }

    private static boolean isBootsOwn(BeanDefinition definition) {
        String factory = definition.getFactoryBeanName();
        return factory != null && factory.startsWith(TaskExecutionAutoConfiguration.class.getPackageName());
    }

    /**
     * {@code @Async} and {@code @Scheduled} take the only bean of their type, even one that is no default candidate. A
     * second such bean, which never runs a task, makes them fall back as they did without the pool.
     */
    private <T> void shield(Class<T> type, Supplier<T> idle) {
        String[] names = beans.getBeanNamesForType(type, true, false);
        if (names.length == 1 && poolsByBeanName.containsKey(names[0])) {
            RootBeanDefinition definition = PoolBeans.definition(type, idle);
            definition.setRole(BeanDefinition.ROLE_INFRASTRUCTURE);
            definition.setLazyInit(true);
            beans.registerBeanDefinition("dev.pools.unused" + type.getSimpleName(), definition);
        }
    }

    /** Were the pool's adapter itself the bean, Boot would publish the pool's meters again, under the bean's name. */
    private static final class DefaultScheduler extends TaskSchedulerRouter {

        private final TaskScheduler adapter;

        DefaultScheduler(TaskScheduler adapter) {
            this.adapter = adapter;
        }

        @Override
        protected TaskScheduler determineTargetScheduler(Runnable task) {
            return adapter;
        }

        @Override
        public Clock getClock() {
            return adapter.getClock();
        }
    }

    private static InvalidPoolsException refusal(Property where, String why) {
        return new InvalidPoolsException(List.of(where + ": " + why));
    }
}
