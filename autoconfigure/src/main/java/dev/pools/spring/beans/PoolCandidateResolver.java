package dev.pools.spring.beans;

import static java.util.Objects.requireNonNull;

import dev.pools.Pool;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.Executor;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver;
import org.springframework.core.MethodParameter;
import org.springframework.scheduling.TaskScheduler;
import org.springframework.scheduling.config.TaskSchedulerRouter;

/**
 * Gives a pool to the executor field or parameter that is named after it. Spring alone would pass over the pool, which
 * is no default candidate, and inject the default executor without a word.
 */
final class PoolCandidateResolver extends ContextAnnotationAutowireCandidateResolver {

    private final DefaultListableBeanFactory beans;
    private final Map<String, String> poolsByBeanName;
    private final Map<Class<?>, String> defaults;
    private final SpringTypes springTypes;

    private PoolCandidateResolver(
            DefaultListableBeanFactory beans,
            Map<String, String> poolsByBeanName,
            Map<Class<?>, String> defaults,
            SpringTypes springTypes) {
        this.beans = beans;
        this.poolsByBeanName = poolsByBeanName;
        this.defaults = defaults;
        this.springTypes = springTypes;
    }

    /** Takes as {@code defaults} the pools that stand in for Boot's beans, by the class that those had. */
    static void install(
            DefaultListableBeanFactory beans,
            Map<String, String> poolsByBeanName,
            Map<Class<?>, String> defaults,
            SpringTypes springTypes) {
        Class<?> present = beans.getAutowireCandidateResolver().getClass();
        if (present == ContextAnnotationAutowireCandidateResolver.class) {
            beans.setAutowireCandidateResolver(
                    new PoolCandidateResolver(beans, poolsByBeanName, defaults, springTypes));
        } else {
            LogFactory.getLog(PoolCandidateResolver.class)
                    .warn("Pools are injected only with @Qualifier, because " + present.getName()
                            + " chooses this application's autowire candidates");
        }
    }

    /** Answers a point that wants a pool as one of {@link SpringTypes}, for which there is no bean to be a candidate. */
    @Override
    public @Nullable Object getSuggestedValue(DependencyDescriptor point) {
        Object value = super.getSuggestedValue(point);
        Class<?> wanted = point.getDependencyType();
        if (value != null || !SpringTypes.includes(wanted) || takesMany(point)) {
            return value;
        }
        boolean qualified = hasQualifier(point);
        String pool = poolFor(qualified ? getSuggestedName(point) : point.getDependencyName(), qualified, wanted);
        Class<?> actual = pool == null ? null : beans.getType(pool);
        return pool != null && actual != null && SpringTypes.canAdapt(actual, wanted)
                ? springTypes.adapt(beans.getBean(pool), wanted)
                : null;
    }

    /** Returns the pool that is meant by a qualifier or else by the name of a field or parameter, if any is. */
    @Nullable
    String poolFor(@Nullable String name, boolean qualified, Class<?> wanted) {
        String pool = name == null ? null : poolsByBeanName.get(beans.canonicalName(name));
        if (pool != null) {
            return pool;
        }
        boolean meansDefault = TaskSchedulerRouter.DEFAULT_TASK_SCHEDULER_BEAN_NAME.equals(name)
                || (!qualified && beans.getBeanNamesForType(wanted, true, false).length == 0);
        return meansDefault ? defaults.get(wanted) : null;
    }

    SpringTypes springTypes() {
        return springTypes;
    }

    /** The one question that Spring asks with the name of the injected bean, which it needs to fill a collection. */
    @Override
    public @Nullable Object getLazyResolutionProxyIfNecessary(DependencyDescriptor point, @Nullable String beanName) {
        Object proxy = super.getLazyResolutionProxyIfNecessary(point, beanName);
        return proxy != null || !takesMany(point) || hasQualifier(point) || super.getSuggestedValue(point) != null
                ? proxy
                : new AdapterCollections(beans, poolsByBeanName.keySet(), springTypes).resolve(point, beanName);
    }

    @Override
    public boolean isAutowireCandidate(BeanDefinitionHolder candidate, DependencyDescriptor point) {
        Class<?> wanted = point.getDependencyType();
        if (!(Executor.class.isAssignableFrom(wanted) || wanted == TaskScheduler.class) || hasQualifier(point)) {
            return super.isAutowireCandidate(candidate, point);
        }
        String pool = takesMany(point) ? null : poolsByBeanName.get(point.getDependencyName());
        if (pool != null) {
            Class<?> actual = beans.getType(pool);
            if (actual != null && !wanted.isAssignableFrom(actual)) {
                throw new BeanNotOfRequiredTypeException(pool, wanted, actual);
            }
            return candidate.getBeanName().equals(beans.canonicalName(pool));
        }
        // Nothing that worked before there were pools asks for the type Pool.
        return (wanted == Pool.class && poolsByBeanName.containsKey(candidate.getBeanName()))
                || super.isAutowireCandidate(candidate, point);
    }

    private static boolean takesMany(DependencyDescriptor point) {
        Field field = point.getField();
        MethodParameter parameter = point.getMethodParameter();
        Class<?> declared =
                field != null ? field.getType() : requireNonNull(parameter).getParameterType();
        return declared.isArray()
                || Collection.class.isAssignableFrom(declared)
                || Map.class.isAssignableFrom(declared);
    }
}
