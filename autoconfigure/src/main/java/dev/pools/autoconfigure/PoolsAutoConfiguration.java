package dev.pools.autoconfigure;

import dev.pools.PoolRegistry;
import dev.pools.PoolType;
import dev.pools.adopt.ForeignPools;
import dev.pools.control.CollaboratorSource;
import dev.pools.control.DefaultPoolRegistry;
import dev.pools.diagnosis.WorkerSampler;
import dev.pools.engine.Collaborators;
import dev.pools.engine.Engines;
import dev.pools.engine.ScheduledPool;
import dev.pools.engine.StandardPool;
import dev.pools.spring.beans.PoolBeans;
import dev.pools.spring.binding.PoolsBinder;
import dev.pools.spring.lifecycle.EventDispatcher;
import dev.pools.spring.lifecycle.PoolsLifecycle;
import dev.pools.spring.reload.ReloadProperties;
import dev.pools.spring.reload.Reloader;
import dev.pools.spring.tasks.ApplicationCollaborators;
import dev.pools.spring.tasks.AsyncMethods;
import dev.pools.spring.tasks.ScheduledFailures;
import dev.pools.spring.tasks.SpringTasks;
import java.time.Clock;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.DependsOn;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Role;
import org.springframework.context.support.AbstractApplicationContext;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.task.TaskDecorator;
import org.springframework.util.function.SingletonSupplier;

/** A bean for each pool under {@code pools.*}, and the registry with its events, tick, reloads and shutdown. */
@AutoConfiguration
@EnableConfigurationProperties({LifecycleProperties.class, ReloadProperties.class})
@ImportRuntimeHints(PoolsRuntimeHints.class)
public final class PoolsAutoConfiguration {

    @Bean
    static PoolBeans poolBeans(ConfigurableEnvironment environment) {
        return new PoolBeans(
                environment, type -> type == PoolType.SCHEDULED ? ScheduledPool.class : StandardPool.class);
    }

    @Bean
    @Role(BeanDefinition.ROLE_INFRASTRUCTURE) // A post-processor needs it.
    static SpringTasks poolSpringTasks() {
        return new SpringTasks();
    }

    @Bean
    static AsyncMethods poolAsyncMethods(SpringTasks tasks, ObjectProvider<Engines> engines) {
        SingletonSupplier<Engines> once = SingletonSupplier.of(engines::getObject);
        return new AsyncMethods(tasks, failure -> once.obtain().reportFailure(failure));
    }

    @Bean
    ScheduledFailures poolScheduledFailures(Engines engines) {
        return new ScheduledFailures(engines::reportFailure);
    }

    @Bean
    Engines poolEngines(SpringTasks tasks) {
        return new Engines(tasks);
    }

    @Bean
    ApplicationCollaborators poolCollaborators(ListableBeanFactory beans, ObjectProvider<TaskDecorator> decorators) {
        return new ApplicationCollaborators(beans, decorators);
    }

    @Bean
    CollaboratorSource poolCollaboratorSource(ApplicationCollaborators beans) {
        return (name, settings, setters) -> new Collaborators(
                beans.threadFactory(settings),
                beans.rejectionHandler(settings),
                beans.decorator(),
                beans.context(settings),
                setters);
    }

    @Bean
    EventDispatcher poolEvents(AbstractApplicationContext context) {
        return new EventDispatcher(context);
    }

    @Bean
    PoolsLifecycle poolsLifecycle(
            AbstractApplicationContext context,
            EventDispatcher events,
            Engines engines,
            LifecycleProperties properties) {
        return new PoolsLifecycle(context, events, engines, properties.getTimeoutPerShutdownPhase());
    }

    @Bean
    @DependsOn("poolsLifecycle") // So that no pool exists without it, however early start-up fails.
    DefaultPoolRegistry poolRegistry(
            Engines engines,
            CollaboratorSource collaborators,
            EventDispatcher events,
            ConfigurableEnvironment environment) {
        DefaultPoolRegistry registry =
                new DefaultPoolRegistry(engines, collaborators, ForeignPools::of, events, Clock.systemUTC());
        registry.configure(PoolsBinder.bind(environment));
        return registry;
    }

    @Bean
    Reloader poolsReloader(
            ConfigurableEnvironment environment, ReloadProperties properties, DefaultPoolRegistry registry) {
        return new Reloader(environment, properties.reloadInterval(), registry::configure);
    }

    @Bean
    WorkerSampler poolWorkerSampler(PoolRegistry registry) {
        return new WorkerSampler(registry);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(EnvironmentChangeEvent.class)
    static class SpringCloud {

        @Bean
        ApplicationListener<EnvironmentChangeEvent> poolsRefreshListener(Reloader reloader) {
            return event -> reloader.reload();
        }
    }
}
