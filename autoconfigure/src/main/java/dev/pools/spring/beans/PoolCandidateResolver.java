package dev.pools.spring.beans;

import static java.util.Objects.requireNonNull;

import dev.pools.Pool;
import java.lang.reflect.Field;
import java.util.Collection;
import java.util.Map;
import java.util.concurrent.Executor;
import org.apache.commons.logging.LogFactory;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.config.BeanDefinitionHolder;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.context.annotation.ContextAnnotationAutowireCandidateResolver;
import org.springframework.core.MethodParameter;

/**
 * Gives a pool to the executor field or parameter that is named after it. Spring alone would pass over the pool, which
 * is no default candidate, and inject the default executor without a word.
 */
final class PoolCandidateResolver extends ContextAnnotationAutowireCandidateResolver {

    private final DefaultListableBeanFactory beans;
    private final Map<String, String> poolsByBeanName;

    private PoolCandidateResolver(DefaultListableBeanFactory beans, Map<String, String> poolsByBeanName) {
        this.beans = beans;
        this.poolsByBeanName = poolsByBeanName;
    }

    static void install(DefaultListableBeanFactory beans, Map<String, String> poolsByBeanName) {
        Class<?> present = beans.getAutowireCandidateResolver().getClass();
        if (present == ContextAnnotationAutowireCandidateResolver.class) {
            beans.setAutowireCandidateResolver(new PoolCandidateResolver(beans, poolsByBeanName));
        } else {
            LogFactory.getLog(PoolCandidateResolver.class)
                    .warn("Pools are injected only with @Qualifier, because " + present.getName()
                            + " chooses this application's autowire candidates");
        }
    }

    @Override
    public boolean isAutowireCandidate(BeanDefinitionHolder candidate, DependencyDescriptor point) {
        Class<?> wanted = point.getDependencyType();
        if (!Executor.class.isAssignableFrom(wanted) || hasQualifier(point)) {
            return super.isAutowireCandidate(candidate, point);
        }
        String pool = takesMany(point) ? null : poolsByBeanName.get(point.getDependencyName());
        if (pool != null) {
            Class<?> actual = beans.getType(pool);
            if (actual != null && !wanted.isAssignableFrom(actual)) {
                throw new BeanNotOfRequiredTypeException(pool, wanted, actual);
            }
            return candidate.getBeanName().equals(pool);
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
