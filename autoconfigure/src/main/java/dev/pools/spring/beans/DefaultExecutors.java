package dev.pools.spring.beans;

import dev.pools.settings.SettingValues;
import dev.pools.spring.binding.InvalidPoolsException;
import dev.pools.spring.binding.Property;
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
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.config.TaskManagementConfigUtils;

/** Sees to it that work which names no executor reaches a pool if, and only if, the application asks for that. */
record DefaultExecutors(DefaultListableBeanFactory beans, Map<String, String> poolsByBeanName) {

    private static final String BOOTS = TaskExecutionAutoConfiguration.APPLICATION_TASK_EXECUTOR_BEAN_NAME;
    private static final String SPRINGS = "taskExecutor";

    void arrange(@Nullable Property choice, ConfigurableEnvironment environment) {
        String chosen = choice == null
                ? ""
                : environment.resolvePlaceholders(choice.text()).strip();
        if (choice != null && !chosen.isEmpty()) {
            promote(chosen, choice);
        } else {
            shield(TaskExecutor.class, SimpleAsyncTaskExecutor::new);
        }
        if (beans.containsBeanDefinition(TaskManagementConfigUtils.SCHEDULED_ANNOTATION_PROCESSOR_BEAN_NAME)
                && beans.getBeanNamesForType(TaskScheduler.class, true, false).length == 0) {
            shield(ScheduledExecutorService.class, Executors::newSingleThreadScheduledExecutor);
        }
    }

    /** Gives a pool the names under which {@code @Async}, MVC, WebFlux and JPA look for the default. */
    private void promote(String chosen, Property choice) {
        String pool = poolNamed(chosen);
        if (pool == null) {
            throw refusal(
                    choice,
                    "No pool is named '" + SettingValues.printable(chosen) + "': use one of "
                            + new TreeSet<>(poolsByBeanName.values()) + ", or define it under pools.");
        }
        if (beans.containsBeanDefinition(BOOTS) && isBootsOwn(beans.getBeanDefinition(BOOTS))) {
            beans.removeBeanDefinition(BOOTS);
        }
        for (String name : List.of(BOOTS, SPRINGS)) {
            if (beans.containsLocalBean(name)) {
                throw refusal(choice, "The bean '" + name + "' is the default executor already: keep one of the two.");
            }
            beans.registerAlias(pool, name);
        }
        ((AbstractBeanDefinition) beans.getBeanDefinition(pool)).setDefaultCandidate(true);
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

    private static InvalidPoolsException refusal(Property where, String why) {
        return new InvalidPoolsException(List.of(where + ": " + why));
    }
}
