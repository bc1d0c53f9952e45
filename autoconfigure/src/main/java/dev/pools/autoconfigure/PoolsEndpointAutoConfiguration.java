package dev.pools.autoconfigure;

import dev.pools.actuate.BodyLimit;
import dev.pools.actuate.CsrfTokens;
import dev.pools.actuate.PoolsEndpoint;
import dev.pools.actuate.PoolsJmxExtension;
import dev.pools.actuate.PoolsWebExtension;
import dev.pools.actuate.ShownValues;
import dev.pools.actuate.WebCall;
import dev.pools.adopt.UnmanagedFinder;
import dev.pools.control.RegistryHolder;
import dev.pools.control.ReloadStatus;
import dev.pools.diagnosis.Findings;
import dev.pools.history.History;
import java.util.List;
import org.springframework.beans.factory.ObjectProvider;
import org.springframework.beans.factory.config.ConfigurableListableBeanFactory;
import org.springframework.boot.actuate.autoconfigure.endpoint.EndpointAutoConfiguration;
import org.springframework.boot.actuate.autoconfigure.endpoint.condition.ConditionalOnAvailableEndpoint;
import org.springframework.boot.actuate.endpoint.EndpointAccessResolver;
import org.springframework.boot.actuate.endpoint.web.PathMapper;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.condition.ConditionalOnBean;
import org.springframework.boot.autoconfigure.condition.ConditionalOnClass;
import org.springframework.boot.autoconfigure.condition.ConditionalOnWebApplication;
import org.springframework.boot.context.properties.EnableConfigurationProperties;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Configuration;
import org.springframework.web.servlet.mvc.method.annotation.RequestBodyAdvice;

/** The {@code pools} endpoint, once it is exposed over HTTP or JMX. */
@AutoConfiguration(after = EndpointAutoConfiguration.class)
@ConditionalOnBean(EndpointAccessResolver.class)
@ConditionalOnAvailableEndpoint(PoolsEndpoint.class)
@EnableConfigurationProperties(ShownValues.class)
public final class PoolsEndpointAutoConfiguration {

    @Bean
    PoolsEndpoint poolsEndpoint(
            RegistryHolder registry,
            Findings findings,
            History history,
            ReloadStatus reloads,
            ConfigurableListableBeanFactory beans,
            EndpointAccessResolver access) {
        return new PoolsEndpoint(
                registry.get(), findings, history, reloads, new UnmanagedFinder(beans, registry.get()), access);
    }

    @Bean
    PoolsJmxExtension poolsJmxExtension(PoolsEndpoint endpoint, ShownValues shown) {
        return new PoolsJmxExtension(endpoint, shown);
    }

    @Bean
    PoolsWebExtension poolsWebExtension(
            PoolsEndpoint endpoint,
            List<PathMapper> pathMappers,
            ObjectProvider<CsrfTokens> csrfTokens,
            ShownValues shown) {
        return new PoolsWebExtension(endpoint, pathMappers, csrfTokens.getIfAvailable(() -> CsrfTokens.NONE), shown);
    }

    @Bean
    WebCall.Advisor poolsWebCallAdvisor() {
        return new WebCall.Advisor();
    }

    @Configuration(proxyBeanMethods = false)
    @ConditionalOnClass(RequestBodyAdvice.class)
    static class Mvc {
        @Bean
        BodyLimit poolsBodyLimit(List<PathMapper> pathMappers) {
            return new BodyLimit(pathMappers);
        }
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.SERVLET)
    @ConditionalOnClass(name = "org.springframework.security.web.csrf.CsrfToken")
    CsrfTokens poolsServletCsrfTokens() {
        return new CsrfTokens.Servlet();
    }

    @Bean
    @ConditionalOnWebApplication(type = ConditionalOnWebApplication.Type.REACTIVE)
    @ConditionalOnClass(name = "org.springframework.security.web.server.csrf.CsrfToken")
    CsrfTokens poolsReactiveCsrfTokens() {
        return new CsrfTokens.Reactive();
    }
}
