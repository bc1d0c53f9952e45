package dev.pools.spring.beans;

import dev.pools.Pool;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.Executor;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.BeanNotOfRequiredTypeException;
import org.springframework.beans.factory.ListableBeanFactory;
import org.springframework.beans.factory.NoSuchBeanDefinitionException;
import org.springframework.beans.factory.UnsatisfiedDependencyException;
import org.springframework.boot.diagnostics.FailureAnalysis;
import org.springframework.boot.diagnostics.FailureAnalyzer;
import org.springframework.core.ResolvableType;
import org.springframework.core.annotation.Order;

/** Explains a pool that was asked for by the wrong name or type. Boot would advise defining a bean that exists. */
@Order(0)
final class InjectionFailureAnalyzer implements FailureAnalyzer {

    private final ListableBeanFactory beans;

    InjectionFailureAnalyzer(BeanFactory beans) {
        this.beans = (ListableBeanFactory) beans;
    }

    @Override
    public @Nullable FailureAnalysis analyze(Throwable failure) {
        Throwable injection = null;
        Throwable root = failure;
        for (Throwable cause = failure; cause != null; cause = cause.getCause()) {
            injection = cause instanceof UnsatisfiedDependencyException ? cause : injection;
            root = cause;
        }
        Set<String> pools = new TreeSet<>(List.of(beans.getBeanNamesForType(Pool.class, true, false)));
        if (pools.isEmpty() || !mayMeanAPool(root)) {
            return null;
        }
        return new FailureAnalysis(
                (injection == null ? root : injection).getMessage(),
                "To get a pool, give the field or parameter its name, or use @Qualifier. The pools are " + pools + "."
                        + " A ScheduledExecutorService, a TaskScheduler and the scheduler of @Scheduled need type: scheduled.",
                root);
    }

    private boolean mayMeanAPool(Throwable cause) {
        if (cause instanceof NoSuchBeanDefinitionException missing) {
            ResolvableType type = missing.getResolvableType();
            String name = missing.getBeanName();
            return (type != null
                            && (Executor.class.isAssignableFrom(type.toClass())
                                    || SpringTypes.includes(type.toClass())))
                    || (name != null && beans.containsBean(name) && beans.isTypeMatch(name, Pool.class));
        }
        return cause instanceof BeanNotOfRequiredTypeException wrong
                && Pool.class.isAssignableFrom(wrong.getActualType());
    }
}
