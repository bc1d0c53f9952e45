package dev.pools.autoconfigure;

import static java.util.Objects.requireNonNull;

import dev.pools.PoolRegistry;
import dev.pools.PoolType;
import dev.pools.adopt.ForeignPools;
import dev.pools.control.CollaboratorSource;
import dev.pools.control.DefaultPoolRegistry;
import dev.pools.control.RegistryHolder;
import dev.pools.diagnosis.WorkerSampler;
import dev.pools.engine.Collaborators;
import dev.pools.engine.Engines;
import dev.pools.engine.ScheduledPool;
import dev.pools.engine.StandardPool;
import dev.pools.spring.beans.PoolBeans;
import dev.pools.spring.binding.PoolsBinder;
import dev.pools.spring.lifecycle.BeanDestruction;
import dev.pools.spring.lifecycle.EventDispatcher;
import dev.pools.spring.lifecycle.PoolsLifecycle;
import dev.pools.spring.reload.ReloadProperties;
import dev.pools.spring.reload.Reloader;
import dev.pools.spring.tasks.ApplicationCollaborators;
import dev.pools.spring.tasks.AsyncMethods;
import dev.pools.spring.tasks.ScheduledFailures;
import dev.pools.spring.tasks.SpringTasks;
import java.time.Clock;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.BeanDefinition;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnMissingBean;
import org.springframework.boot.autoconfigure.context.LifecycleProperties;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.cloud.context.environment.EnvironmentChangeEvent;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.context.annotation.ImportRuntimeHints;
import org.springframework.context.annotation.Lazy;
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
    static PoolBeans poolBeans(ConfigurableEnvironment environment, BeanFactory beans) throws InterruptedException {
        Preinitializer.await(beans);
        SingletonSupplier<Engines> engines = SingletonSupplier.of(() -> beans.getBean(Engines.class));
        return new PoolBeans(
                environment,
                type -> type == PoolType.SCHEDULED ? ScheduledPool.class : StandardPool.class,
                name -> beans.getBean(RegistryHolder.class).get().pool(name),
                failure -> engines.obtain().reportFailure(failure));
    }

    @Bean
    static BeanDestruction poolsBeanDestruction(ConfigurableListableBeanFactory beans) {
        return new BeanDestruction(beans);
    }

    @Bean
    @ConditionalOnMissingBean // A child context shares its parent's, as it shares pools.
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
    Engines poolEngines(SpringTasks tasks, ApplicationContext context) {
        Engines parents = inParent(context, Engines.class);
        return parents == null ? new Engines(tasks) : new Engines(parents);
    }

    private static <T> @Nullable T inParent(ApplicationContext context, Class<T> type) {
        ApplicationContext parent = context.getParent();
        return parent == null ? null : parent.getBeanProvider(type).getIfAvailable();
    }

    @Bean
    ApplicationCollaborators poolCollaborators(ListableBeanFactory beans, ObjectProvider<TaskDecorator> decorators) {
        return new ApplicationCollaborators(beans, decorators);
    }

    static CollaboratorSource collaborators(ApplicationCollaborators beans) {
        return (_, settings, setters) -> new Collaborators(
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
            BeanDestruction destruction,
            LifecycleProperties properties) {
        PoolsLifecycle lifecycle =
                new PoolsLifecycle(context, events, engines, properties.getTimeoutPerShutdownPhase());
        destruction.tell(lifecycle);
        return lifecycle;
    }

    @Bean
    @Lazy(false)
    RegistryHolder poolRegistryHolder(
            Engines engines,
            ApplicationCollaborators beans,
            EventDispatcher events,
            PoolsLifecycle lifecycle,
            ConfigurableApplicationContext context) {
        DefaultPoolRegistry registry =
                new DefaultPoolRegistry(engines, collaborators(beans), ForeignPools::of, events, Clock.systemUTC());
        lifecycle.manage(registry);
        RegistryHolder parents = inParent(context, RegistryHolder.class);
        if (parents != null) {
            registry.inheritFrom(
                    parents.get(),
                    () -> requireNonNull(inParent(context, Reloader.class)).reload());
        }
        registry.configure(new PoolsBinder(context.getEnvironment()).configuration());
        return new RegistryHolder(registry);
    }

    @Bean
    PoolRegistry poolRegistry(RegistryHolder registry) {
        return registry.get();
    }

    @Bean
    Reloader poolsReloader(ConfigurableEnvironment environment, ReloadProperties properties, RegistryHolder registry) {
        return new Reloader(environment, properties.reloadInterval(), registry.get()::configure);
    }

    @Bean
    WorkerSampler poolWorkerSampler(RegistryHolder registry) {
        return new WorkerSampler(registry.get(), registry.get()::shutDownBy);
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(EnvironmentChangeEvent.class)
    static class SpringCloud {

        @Bean
        ApplicationListener<EnvironmentChangeEvent> poolsRefreshListener(Reloader reloader) {
            return _ -> reloader.reload();
        }
    }
}
