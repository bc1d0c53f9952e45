package dev.pools.spring.beans;

import static java.util.Objects.requireNonNull;

import java.lang.annotation.Annotation;
import java.lang.reflect.Field;
import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;
import java.util.concurrent.Executor;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.annotation.Qualifier;
import org.springframework.beans.factory.support.DefaultListableBeanFactory;
import org.springframework.beans.factory.support.RootBeanDefinition;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.annotation.MergedAnnotation;
import org.springframework.core.annotation.MergedAnnotations;
import org.springframework.test.context.ContextConfigurationAttributes;
import org.springframework.test.context.ContextCustomizer;
import org.springframework.test.context.ContextCustomizerFactory;
import org.springframework.test.context.MergedContextConfiguration;
import org.springframework.test.context.TestContextAnnotationUtils;
import org.springframework.test.context.bean.override.BeanOverride;
import org.springframework.util.ReflectionUtils;

/**
 * Lets a test's {@code @MockitoBean}, {@code @MockitoSpyBean} or {@code @TestBean} field stand in for a pool as it did for
 * the bean that the pool replaced. Spring overrides only a bean that has the field's type, and knows it by no alias, so
 * the pool is declared anew with that type and name.
 */
final class BeanOverrides implements ContextCustomizerFactory {

    /** @param beanName empty unless the annotation gives one */
    private record Wanted(Class<?> type, String beanName, String qualifier, String fieldName) {}

    @Override
    public @Nullable ContextCustomizer createContextCustomizer(
            Class<?> testClass, List<ContextConfigurationAttributes> attributes) {
        Set<Wanted> wanted = new LinkedHashSet<>();
        for (Class<?> type = testClass;
                type != null;
                type = TestContextAnnotationUtils.searchEnclosingClass(type) ? type.getEnclosingClass() : null) {
            ReflectionUtils.doWithFields(type, field -> collect(field, wanted));
        }
        return wanted.isEmpty() ? null : new Customizer(wanted);
    }

    private static void collect(Field field, Set<Wanted> wanted) {
        if (!Executor.class.isAssignableFrom(field.getType()) && !SpringTypes.includes(field.getType())) {
            return;
        }
        MergedAnnotations annotations = MergedAnnotations.from(field);
        MergedAnnotation<? extends Annotation> override =
                annotations.get(BeanOverride.class).getMetaSource();
        if (override != null) {
            wanted.add(new Wanted(
                    field.getType(),
                    override.getValue("name").orElse("").toString(),
                    annotations
                            .get(Qualifier.class)
                            .getValue("value")
                            .orElse("")
                            .toString(),
                    field.getName()));
        }
    }

    /** Is part of the key under which Spring caches the context. */
    private record Customizer(Set<Wanted> overrides) implements ContextCustomizer {

        @Override
        public void customizeContext(ConfigurableApplicationContext context, MergedContextConfiguration unused) {
            // This runs after the pools are registered, and before Spring's overriding, whose post-processor is a bean.
            context.addBeanFactoryPostProcessor(factory -> {
                if (factory instanceof DefaultListableBeanFactory beans
                        && beans.getAutowireCandidateResolver() instanceof PoolCandidateResolver resolver) {
                    overrides.forEach(wanted -> declare(wanted, beans, resolver));
                }
            });
        }
    }

    private static void declare(Wanted wanted, DefaultListableBeanFactory beans, PoolCandidateResolver resolver) {
        String given = wanted.beanName().isEmpty() ? wanted.qualifier() : wanted.beanName();
        String name = given.isEmpty() ? wanted.fieldName() : given;
        String pool = resolver.poolFor(name, !given.isEmpty(), wanted.type());
        if (pool == null) {
            return;
        }
        String current = beans.canonicalName(pool);
        RootBeanDefinition definition = (RootBeanDefinition) beans.getBeanDefinition(current);
        if (SpringTypes.includes(wanted.type()) && SpringTypes.canAdapt(definition.getBeanClass(), wanted.type())) {
            Supplier<?> real = requireNonNull(definition.getInstanceSupplier());
            definition.setBeanClass(wanted.type());
            definition.setInstanceSupplier(() -> resolver.springTypes().adapt(real.get(), wanted.type()));
            if (!beans.canonicalName(name).equals(current)) {
                // The field means the default, which is found by its type alone.
                definition.setDefaultCandidate(true);
                definition.setPrimary(true);
            }
        }
        boolean byAlias = beans.isAlias(wanted.beanName());
        beans.removeBeanDefinition(current);
        if (byAlias) {
            beans.removeAlias(name);
            beans.registerAlias(name, current);
        }
        beans.registerBeanDefinition(byAlias ? name : current, definition);
    }
}
