package com.example.compat;

import dev.pools.autoconfigure.PoolsAdoptAutoConfiguration;
import dev.pools.autoconfigure.PoolsAutoConfiguration;
import org.springframework.boot.Banner;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.autoconfigure.aop.AopAutoConfiguration;
import org.springframework.boot.autoconfigure.context.LifecycleAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskExecutionAutoConfiguration;
import org.springframework.boot.autoconfigure.task.TaskSchedulingAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.task.ThreadPoolTaskExecutorBuilder;
import org.springframework.boot.task.ThreadPoolTaskSchedulerBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.scheduling.annotation.EnableAsync;
import org.springframework.scheduling.annotation.EnableScheduling;
import org.springframework.scheduling.concurrent.ThreadPoolTaskExecutor;
import org.springframework.scheduling.concurrent.ThreadPoolTaskScheduler;

/**
 * The ways to give an application an executor "work" of two threads and a scheduler "timers" of one. A scenario is the same
 * code on each. The shutdown time-out is longer than a test may take, so a scenario that waits it out fails.
 */
enum Setup {
    BOOT,
    BOOT_BESIDE_THE_STARTER,
    POOLS;

    SpringApplicationBuilder application(Class<?>... beans) {
        SpringApplicationBuilder application = new SpringApplicationBuilder(beans)
                .sources(Common.class)
                .web(WebApplicationType.NONE)
                .bannerMode(Banner.Mode.OFF)
                .logStartupInfo(false)
                .registerShutdownHook(false)
                .properties("spring.config.name=none", "spring.lifecycle.timeout-per-shutdown-phase=10m");
        if (this != POOLS) {
            application.sources(Beans.class);
        }
        if (this != BOOT) {
            application.sources(Starter.class);
        }
        return this == POOLS
                ? application.properties(
                        "pools.work.core-size=2", "pools.timers.type=scheduled", "pools.timers.core-size=1")
                : application;
    }

    ConfigurableApplicationContext start(Class<?>... beans) {
        return application(beans).run();
    }

    @EnableAsync
    @EnableScheduling
    @ImportAutoConfiguration({
        AopAutoConfiguration.class,
        LifecycleAutoConfiguration.class,
        TaskExecutionAutoConfiguration.class,
        TaskSchedulingAutoConfiguration.class
    })
    static class Common {}

    @ImportAutoConfiguration({PoolsAutoConfiguration.class, PoolsAdoptAutoConfiguration.class})
    static class Starter {}

    static class Beans {

        @Bean
        ThreadPoolTaskExecutor work(ThreadPoolTaskExecutorBuilder builder) {
            return builder.corePoolSize(2)
                    .maxPoolSize(2)
                    .queueCapacity(1000)
                    .threadNamePrefix("work-")
                    .build();
        }

        @Bean
        ThreadPoolTaskScheduler timers(ThreadPoolTaskSchedulerBuilder builder) {
            return builder.poolSize(1).threadNamePrefix("timers-").build();
        }
    }
}
