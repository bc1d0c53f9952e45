package dev.pools.spring.tasks;

import java.util.concurrent.Future;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/**
 * Reports the exception of an {@code @Async void} method, which Spring hands to its handler and hides from the pool.
 * It watches from just inside Spring's interceptor: on the worker, and outside retries and transactions. Having no
 * order, it runs after the post-processor that adds that interceptor.
 */
public final class AsyncFailures implements BeanPostProcessor {

    private final Runnable reportFailure;

    public AsyncFailures(Runnable reportFailure) {
        this.reportFailure = reportFailure;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Advisor[] advisors = proxy.getAdvisors();
            for (int index = 0; index < advisors.length; index++) {
                if (advisors[index] instanceof AsyncAnnotationAdvisor async) {
                    MethodInterceptor watcher = this::watch;
                    proxy.addAdvisor(index + 1, new DefaultPointcutAdvisor(async.getPointcut(), watcher));
                    break;
                }
            }
        }
        return bean;
    }

    private @Nullable Object watch(MethodInvocation call) throws Throwable {
        try {
            return call.proceed();
        } catch (Throwable failure) {
            if (!Future.class.isAssignableFrom(call.getMethod().getReturnType())) {
                reportFailure.run();
            }
            throw failure;
        }
    }
}
