package dev.pools.autoconfigure;

import dev.pools.adopt.AdoptProperties;
import dev.pools.adopt.Adoption;
import dev.pools.adopt.BeanAdopter;
import dev.pools.adopt.WebServerAdopter;
import dev.pools.control.RegistryHolder;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBooleanProperty;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.ApplicationContext;
import org.springframework.context.annotation.Bean;

/** Observes the pools that the application already has. */
@AutoConfiguration(after = PoolsAutoConfiguration.class)
@ConditionalOnBean(RegistryHolder.class)
@ConditionalOnBooleanProperty(name = "management.pools.adopt.enabled", matchIfMissing = true)
@EnableConfigurationProperties(AdoptProperties.class)
public final class PoolsAdoptAutoConfiguration {

    @Bean
    Adoption poolsAdoption(AdoptProperties properties, RegistryHolder registry) {
        return new Adoption(properties.exclude(), registry.get()::observe);
    }

    @Bean
    @ConditionalOnBooleanProperty(name = "management.pools.adopt.beans", matchIfMissing = true)
    static BeanAdopter poolsBeanAdopter(BeanFactory beans, ObjectProvider<Adoption> adoption) {
        return new BeanAdopter(beans, adoption::getObject);
    }

    @Bean
    @ConditionalOnWebApplication
    @ConditionalOnBooleanProperty(name = "management.pools.adopt.web-server", matchIfMissing = true)
    WebServerAdopter poolsWebServerAdopter(ApplicationContext context, Adoption adoption) {
        return new WebServerAdopter(context, adoption);
    }
}
