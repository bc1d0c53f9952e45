package dev.pools.spring.beans;

import dev.pools.PoolRegistry;
import dev.pools.PoolType;
import dev.pools.Setting;
import dev.pools.settings.SettingValues;
import dev.pools.spring.binding.PoolsBinder;
import dev.pools.spring.binding.PoolsBinder.Bound;
import dev.pools.spring.binding.Problems;
import java.util.ArrayList;
import java.util.HashMap;
import java.util.List;
import java.util.Map;
import java.util.concurrent.RejectedExecutionHandler;
import java.util.concurrent.ThreadFactory;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.BeanFactoryUtils;
import org.springframework.beans.factory.support.BeanDefinitionRegistry;
import org.springframework.beans.factory.support.BeanDefinitionRegistryPostProcessor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.aot.AbstractAotProcessor;
import org.springframework.core.SpringProperties;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Registers a bean for each pool. It runs after every condition has been decided, so that no auto-configuration backs
 * off for a pool, and never in an ahead-of-time build, which would freeze the pools and need their placeholders.
 */
public final class PoolBeans implements BeanDefinitionRegistryPostProcessor {

    private static final Log log = LogFactory.getLog(PoolBeans.class);
    private static final String REGISTRY = "poolRegistry";

    private final ConfigurableEnvironment environment;
    private final Function<PoolType, Class<?>> classes;

    /** Takes the class that pools of each type have. */
    public PoolBeans(ConfigurableEnvironment environment, Function<PoolType, Class<?>> classes) {
        this.environment = environment;
        this.classes = classes;
    }

    @Override
    public void postProcessBeanDefinitionRegistry(BeanDefinitionRegistry registry) {
        if (SpringProperties.getFlag(AbstractAotProcessor.AOT_PROCESSING)) {
            return;
        }
        DefaultListableBeanFactory beans = (DefaultListableBeanFactory) registry;
        PoolsBinder binder = new PoolsBinder(environment);
        binder.declarations().ignored().forEach(log::warn);

        Problems problems = new Problems();
        for (Bound pool : binder.pools()) {
            checkNames(pool, beans, problems);
            checkReference(pool, Setting.THREAD_FACTORY, ThreadFactory.class, beans, problems);
            checkReference(pool, Setting.REJECTION_HANDLER, RejectedExecutionHandler.class, beans, problems);
        }
        problems.throwIfAny();

        Map<String, String> poolsByBeanName = new HashMap<>();
        for (Bound pool : binder.pools()) {
            register(pool, beans);
            beanNames(pool).forEach(name -> poolsByBeanName.put(name, pool.name()));
        }
        new DefaultExecutors(beans, poolsByBeanName)
                .arrange(binder.declarations().defaultExecutor(), environment);
        if (!poolsByBeanName.isEmpty()) {
            PoolCandidateResolver.install(beans, poolsByBeanName);
        }
    }

    /** Returns a definition that is injected only by name. */
    static RootBeanDefinition definition(Class<?> type, Supplier<?> instance) {
        RootBeanDefinition definition = new RootBeanDefinition(type);
        definition.setInstanceSupplier(instance);
        definition.setDefaultCandidate(false);

        // Spring would shut the pools down one by one, and from Java 19 wait for each without a deadline.
        definition.setDestroyMethodName("");
        return definition;
    }

    private void register(Bound pool, DefaultListableBeanFactory beans) {
        String name = pool.name();
        RootBeanDefinition definition = definition(
                classes.apply(pool.settings().get(Setting.TYPE)),
                () -> beans.getBean(REGISTRY, PoolRegistry.class).pool(name));
        definition.setResourceDescription("pools." + name);
        beans.registerBeanDefinition(name, definition);
        pool.own().aliases().forEach(alias -> beans.registerAlias(name, alias));
    }

    private static List<String> beanNames(Bound pool) {
        List<String> names = new ArrayList<>(pool.own().aliases());
        names.add(pool.name());
        return names;
    }

    private static void checkNames(Bound pool, DefaultListableBeanFactory beans, Problems problems) {
        for (String name : beanNames(pool)) {
            if (beans.isAlias(name) || beans.containsLocalBean(name)) {
                problems.add(
                        pool.own().first(),
                        "The application already has a bean named '" + name + "': rename the pool or the bean.");
            }
        }
    }

    private static void checkReference(
            Bound pool, Setting<String> setting, Class<?> type, DefaultListableBeanFactory beans, Problems problems) {
        String name = pool.settings().find(setting).orElse(null);
        if (name == null) {
            return;
        }
        // A bean whose declared type is too wide to tell is checked when it is made.
        Class<?> declared = beans.containsBean(name) ? beans.getType(name, false) : Void.class;
        if (declared != null && !type.isAssignableFrom(declared) && !declared.isAssignableFrom(type)) {
            String[] known = BeanFactoryUtils.beanNamesForTypeIncludingAncestors(beans, type, true, false);
            problems.add(
                    pool.originOf(setting),
                    "No " + type.getSimpleName() + " bean is named '" + SettingValues.printable(name) + "': define one"
                            + (known.length == 0 ? "." : ", or use one of " + String.join(", ", known) + "."));
        }
    }
}
