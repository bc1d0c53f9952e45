package dev.pools.page;

import dev.pools.Pool;
import dev.pools.PoolRegistry;
import dev.pools.sample.Http;
import java.util.stream.Stream;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Configuration;
import tools.jackson.databind.JsonNode;

/** A Boot application with the starter, in this JVM and on a free loopback port. */
record Application(ConfigurableApplicationContext context) implements AutoCloseable {

    static final String PAGE = "/actuator/pools";
    static final String WRITABLE = "management.endpoint.pools.access=unrestricted";

    static Application start(String... properties) {
        return start(Defaults.class, properties);
    }

    static Application start(Class<?> configuration, String... properties) {
        return new Application(new SpringApplicationBuilder(Defaults.class, configuration)
                .properties(
                        "spring.config.name=none",
                        "server.address=127.0.0.1",
                        "server.port=0",
                        "server.shutdown=immediate",
                        "management.endpoints.web.exposure.include=pools")
                .run(Stream.of(properties).map(property -> "--" + property).toArray(String[]::new)));
    }

    int port() {
        return context.getEnvironment().getRequiredProperty("local.server.port", Integer.class);
    }

    int managementPort() {
        return context.getEnvironment().getRequiredProperty("local.management.port", Integer.class);
    }

    PoolRegistry registry() {
        return context.getBean(PoolRegistry.class);
    }

    Pool pool(String name) {
        return registry().pool(name);
    }

    /** Returns what the endpoint says of a pool. */
    JsonNode read(String pool) {
        return new Http(port()).get(PAGE + "/" + pool);
    }

    /** Changes a pool as someone else would. */
    void change(String pool, String json) {
        new Http(port()).post(PAGE + "/" + pool, json);
    }

    @Override
    public void close() {
        context.close();
    }

    @Configuration(proxyBeanMethods = false)
    @EnableAutoConfiguration
    static class Defaults {}
}
