package dev.pools.autoconfigure;

import dev.pools.Pool;
import dev.pools.PoolSettings;
import dev.pools.Setting;
import dev.pools.adopt.ForeignPools;
import dev.pools.control.DefaultPoolRegistry;
import dev.pools.control.Ticker;
import dev.pools.engine.Engines;
import dev.pools.spring.tasks.ApplicationCollaborators;
import dev.pools.spring.tasks.SpringTasks;
import java.time.Clock;
import java.util.List;
import org.springframework.beans.factory.support.StaticListableBeanFactory;
import org.springframework.core.task.TaskDecorator;

/** Wires one pool without a context. */
public final class StandalonePools {

    private StandalonePools() {}

    public static Pool create(String name, PoolSettings settings) {
        for (Setting<String> reference : List.of(Setting.THREAD_FACTORY, Setting.REJECTION_HANDLER)) {
            if (settings.has(reference)) {
                throw new IllegalArgumentException(reference + " names a bean, but this pool has no Spring context."
                        + " Cast the pool to ThreadPoolExecutor and call the setter instead.");
            }
        }
        DefaultPoolRegistry registry = registry();
        registry.start();
        Pool pool = registry.create(name, settings);
        if (pool.settings().get(Setting.ADAPTIVE)) {
            Ticker ticker = new Ticker();
            ticker.start(registry, List.of((_, _) -> {
                if (pool.isShutdown()) {
                    ticker.stop();
                }
            }));
        }
        return pool;
    }

    static DefaultPoolRegistry registry() {
        StaticListableBeanFactory noBeans = new StaticListableBeanFactory();
        return new DefaultPoolRegistry(
                new Engines(new SpringTasks()),
                PoolsAutoConfiguration.collaborators(
                        new ApplicationCollaborators(noBeans, noBeans.getBeanProvider(TaskDecorator.class))),
                ForeignPools::of,
                _ -> {},
                Clock.systemUTC());
    }
}
