package dev.pools.spring.beans;

import dev.pools.Pool;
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
import java.util.function.Consumer;
import java.util.function.Function;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.springframework.aop.framework.autoproxy.AutoProxyUtils;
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

    private final ConfigurableEnvironment environment;
    private final Function<PoolType, Class<?>> classes;
    private final Function<String, Pool> pools;
    private final Consumer<Throwable> reportFailure;

    /**
     * Takes what it needs of the engine and the registry, neither of which exists yet.
     *
     * @param classes the class that pools of each type have
     * @param reportFailure counts the calling worker's task as failed
     */
    public PoolBeans(
            ConfigurableEnvironment environment,
            Function<PoolType, Class<?>> classes,
            Function<String, Pool> pools,
            Consumer<Throwable> reportFailure) {
        this.environment = environment;
        this.classes = classes;
        this.pools = pools;
        this.reportFailure = reportFailure;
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
        Map<Class<?>, String> defaults =
                new DefaultExecutors(beans, poolsByBeanName, environment).arrange(binder.declarations());
        if (!poolsByBeanName.isEmpty()) {
            SpringTypes springTypes = new SpringTypes(reportFailure);
            beans.addPropertyEditorRegistrar(springTypes);
            PoolCandidateResolver.install(beans, poolsByBeanName, defaults, springTypes);
        }
    }

    /** Returns a definition that is injected only by name. */
    static RootBeanDefinition definition(Class<?> type, Supplier<?> instance) {
        RootBeanDefinition definition = new RootBeanDefinition(type);
        definition.setInstanceSupplier(instance);
        definition.setDefaultCandidate(false);

        // Spring would close the pools one by one, and wait for each without a deadline.
        definition.setDestroyMethodName("");
        return definition;
    }

    private void register(Bound pool, DefaultListableBeanFactory beans) {
        String name = pool.name();
        RootBeanDefinition definition =
                definition(classes.apply(pool.settings().get(Setting.TYPE)), () -> pools.apply(name));
        // A destroy method may be the first to use the pool, when no bean can be made any more.
        definition.setLazyInit(false);
        // An aspect's proxy must still be a ThreadPoolExecutor.
        definition.setAttribute(AutoProxyUtils.PRESERVE_TARGET_CLASS_ATTRIBUTE, true);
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
                        "The application already has a bean named '" + name
                                + "': delete the bean if the pool replaces it, or else rename one of them.");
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
