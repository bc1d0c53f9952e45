package dev.pools.benchmarks.startup;

import java.lang.management.ManagementFactory;
import java.lang.management.ThreadMXBean;
import java.util.stream.Collectors;
import org.springframework.boot.autoconfigure.AutoConfiguration;
import org.springframework.boot.autoconfigure.EnableAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.boot.context.annotation.ImportCandidates;
import org.springframework.context.ConfigurableApplicationContext;

/** An application with Actuator and Prometheus that prints what its start took and the megabytes it keeps. */
@EnableAutoConfiguration
final class TimedApplication {

    /** Takes the configuration file. */
    public static void main(String[] args) {
        SpringApplicationBuilder application = application(args[0]);
        ThreadMXBean threads = ManagementFactory.getThreadMXBean();
        long cpuBefore = threads.getCurrentThreadCpuTime();
        long began = System.nanoTime();
        ConfigurableApplicationContext context = application.run();
        System.out.println((System.nanoTime() - began) / 1e6);
        System.out.println((threads.getCurrentThreadCpuTime() - cpuBefore) / 1e6);
        System.out.println(ManagementFactory.getClassLoadingMXBean().getTotalLoadedClassCount());

        ManagementFactory.getMemoryMXBean().gc();
        System.out.println(
                ManagementFactory.getMemoryMXBean().getHeapMemoryUsage().getUsed() / 1e6);
        context.close();
    }

    static SpringApplicationBuilder application(String file) {
        String excluded = ImportCandidates.load(AutoConfiguration.class, null).getCandidates().stream()
                .filter(name -> name.startsWith("org.dromara."))
                .collect(Collectors.joining(","));
        return new SpringApplicationBuilder(TimedApplication.class)
                .properties(
                        "spring.config.location=file:" + file,
                        "spring.autoconfigure.exclude=" + excluded,
                        "spring.main.web-application-type=none",
                        "spring.main.banner-mode=off",
                        "logging.level.root=error");
    }
}
