package dev.pools.spring.tasks;

import static java.util.Objects.requireNonNullElse;

import dev.pools.engine.task.TaskNames;
import java.lang.reflect.Method;
import java.util.Map;
import java.util.concurrent.ConcurrentHashMap;
import java.util.concurrent.Future;
import java.util.function.Consumer;
import org.aopalliance.aop.Advice;
import org.aopalliance.intercept.MethodInterceptor;
import org.aopalliance.intercept.MethodInvocation;
import org.jspecify.annotations.Nullable;
import org.springframework.aop.Advisor;
import org.springframework.aop.Pointcut;
import org.springframework.aop.framework.Advised;
import org.springframework.aop.support.ComposablePointcut;
import org.springframework.aop.support.DefaultPointcutAdvisor;
import org.springframework.aop.support.StaticMethodMatcher;
import org.springframework.beans.factory.config.BeanPostProcessor;
import org.springframework.scheduling.annotation.AsyncAnnotationAdvisor;

/**
 * Tells the pools what Spring hides of an {@code @Async} call. Around Spring's interceptor it notes the method, since
 * every call is submitted as the same lambda. Just inside it, on the worker and outside retries and transactions, it
 * reports the exception of a {@code void} method, which Spring hands to its own handler. Having no order, this runs after
 * the post-processor that adds that interceptor.
 */
public final class AsyncMethods implements BeanPostProcessor {

    private final SpringTasks tasks;
    private final Consumer<Throwable> reportFailure;

    public AsyncMethods(SpringTasks tasks, Consumer<Throwable> reportFailure) {
        this.tasks = tasks;
        this.reportFailure = reportFailure;
    }

    @Override
    public Object postProcessAfterInitialization(Object bean, String beanName) {
        if (bean instanceof Advised proxy && !proxy.isFrozen()) {
            Advisor[] advisors = proxy.getAdvisors();
            for (int index = 0; index < advisors.length; index++) {
                if (advisors[index] instanceof AsyncAnnotationAdvisor async) {
                    MethodInterceptor watcher = this::watch;
                    proxy.addAdvisor(
                            index + 1, new DefaultPointcutAdvisor(withoutFutures(async.getPointcut()), watcher));
                    proxy.replaceAdvisor(async, withNames(async, proxy.getTargetClass()));
                    break;
                }
            }
        }
        return bean;
    }

    /** Takes the place of Spring's advisor, since one more link in the chain slows every call. */
    @SuppressWarnings("serial")
    private Advisor withNames(AsyncAnnotationAdvisor async, @Nullable Class<?> beanClass) {
        Advice advice = naming((MethodInterceptor) async.getAdvice(), beanClass);
        return new AsyncAnnotationAdvisor() {
            @Override
            public Advice getAdvice() {
                return advice;
            }

            @Override
            public Pointcut getPointcut() {
                return async.getPointcut();
            }
        };
    }

    private MethodInterceptor naming(MethodInterceptor async, @Nullable Class<?> beanClass) {
        Map<Method, String> names = new ConcurrentHashMap<>();
        return call -> {
            Method method = call.getMethod();
            String name = names.get(method);
            if (name == null) {
                name = TaskNames.of(
                        requireNonNullElse(beanClass, method.getDeclaringClass())
                                .getName(),
                        method.getName());
                names.put(method, name);
            }
            @Nullable String[] current = tasks.asyncMethod.get();
            String outer = current[0];
            current[0] = name;
            try {
                return async.invoke(call);
            } finally {
                current[0] = outer;
            }
        };
    }

    /** The pool sees for itself the exception of a method that returns a future. */
    private static Pointcut withoutFutures(Pointcut async) {
        return new ComposablePointcut(async).intersection(new StaticMethodMatcher() {
            @Override
            public boolean matches(Method method, Class<?> targetClass) {
                return !Future.class.isAssignableFrom(method.getReturnType());
            }
        });
    }

    private @Nullable Object watch(MethodInvocation call) throws Throwable {
        try {
            return call.proceed();
        } catch (Throwable failure) {
            reportFailure.accept(failure);
            throw failure;
        }
    }
}
