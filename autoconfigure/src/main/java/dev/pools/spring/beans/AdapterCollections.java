package dev.pools.spring.beans;

import dev.pools.Pool;
import dev.pools.spring.binding.Declaration;
import java.util.ArrayList;
import java.util.Arrays;
import java.util.Collection;
import java.util.LinkedHashMap;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Map;
import java.util.Set;
import java.util.concurrent.ScheduledExecutorService;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.config.DependencyDescriptor;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.core.ResolvableType;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;
import org.springframework.util.ObjectUtils;

/**
 * Adds the pools to a collection, array or map of {@link ThreadPoolTaskExecutor}, and the scheduled ones to one of {@link
 * ThreadPoolTaskScheduler}, where the beans that they replaced were. They come after the beans.
 */
record AdapterCollections(DefaultListableBeanFactory beans, Set<String> poolNames, SpringTypes springTypes) {

    /** Returns null if the point wants anything else, or no pool suits it. */
    @Nullable
    Object resolve(DependencyDescriptor point, @Nullable String beanName) {
        Class<?> element = elementOf(point.getResolvableType());
        if ((element != ThreadPoolTaskExecutor.class && element != ThreadPoolTaskScheduler.class)
                || beans.getBeanNamesForType(point.getResolvableType(), true, false).length > 0) {
            return null;
        }
        Map<String, Object> adapters = adapters(element);
        if (adapters.isEmpty()) {
            return null;
        }
        Set<String> injected = new LinkedHashSet<>();
        Object found = beans.doResolveDependency(new NotRequired(point), beanName, injected, null);
        if (beanName != null) {
            injected.forEach(name -> beans.registerDependentBean(name, beanName));
        }
        if (point.getDependencyType() == Map.class) {
            Map<Object, Object> all = new LinkedHashMap<>(found instanceof Map<?, ?> byName ? byName : Map.of());
            all.putAll(adapters);
            return all;
        }
        List<Object> all = new ArrayList<>(
                found instanceof Collection<?> some ? some : Arrays.asList(ObjectUtils.toObjectArray(found)));
        // A @Bean method may hand an adapter on.
        adapters.values().stream().filter(adapter -> !all.contains(adapter)).forEach(all::add);
        return beans.getTypeConverter().convertIfNecessary(all, point.getDependencyType());
    }

    private static @Nullable Class<?> elementOf(ResolvableType many) {
        Class<?> type = many.toClass();
        if (type == Map.class) {
            return many.resolveGeneric(0) == String.class ? many.resolveGeneric(1) : null;
        }
        return type == List.class || type == Set.class || type == Collection.class
                ? many.resolveGeneric()
                : type.getComponentType();
    }

    /** Returns them by the name that a {@code @Bean} method would have. */
    private Map<String, Object> adapters(Class<?> element) {
        Map<String, Object> adapters = new LinkedHashMap<>();
        for (String name : beans.getBeanNamesForType(Pool.class, true, false)) {
            if (beans.isTypeMatch(name, ScheduledExecutorService.class) == (element == ThreadPoolTaskScheduler.class)
                    && poolNames.contains(name)) {
                adapters.put(Declaration.camelCase(name), springTypes.adapt(beans.getBean(name), element));
            }
        }
        return adapters;
    }

    @SuppressWarnings("serial")
    private static final class NotRequired extends DependencyDescriptor {

        NotRequired(DependencyDescriptor point) {
            super(point);
        }

        @Override
        public boolean isRequired() {
            return false;
        }
    }
}
