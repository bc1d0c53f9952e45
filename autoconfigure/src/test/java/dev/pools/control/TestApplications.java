package dev.pools.control;

import dev.pools.autoconfigure.PoolsAdoptAutoConfiguration;
import dev.pools.autoconfigure.PoolsAutoConfiguration;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.test.context.runner.ApplicationContextRunner;

/** Starts real applications that have pools. */
public final class TestApplications {

    private TestApplications() {}

    /** Has the registry and adoption, and little else. */
    public static SpringApplicationBuilder of(Class<?>... sources) {
        return new SpringApplicationBuilder(sources)
                .sources(Pools.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties("server.address=127.0.0.1", "server.port=0");
    }

    /** Has the whole starter, and does not wait for a backlog when it closes. */
    public static ApplicationContextRunner forOverloading() {
        return new ApplicationContextRunner()
                .withUserConfiguration(Everything.class)
                .withPropertyValues("spring.lifecycle.timeout-per-shutdown-phase=100ms");
    }

    @EnableAutoConfiguration
    public static class Everything {}

    @ImportAutoConfiguration({PoolsAutoConfiguration.class, PoolsAdoptAutoConfiguration.class})
    public static class Pools {}
}
