package dev.pools.autoconfigure;

import dev.pools.control.BackgroundThreads;
import dev.pools.control.DefaultPoolRegistry;
import dev.pools.diagnosis.Findings;
import dev.pools.diagnosis.Thresholds;
import dev.pools.diagnosis.WorkerSampler;
import dev.pools.history.History;
import dev.pools.metrics.MeterRegistries;
import dev.pools.metrics.PoolMeters;
import dev.pools.spring.binding.PoolsBinder;
import dev.pools.spring.reload.Reloader;
import io.micrometer.core.instrument.simple.SimpleMeterRegistry;
import java.lang.reflect.Method;
import java.time.Clock;
import java.time.Duration;
import java.util.List;
import java.util.Map;
import java.util.concurrent.ScheduledThreadPoolExecutor;
import org.apache.commons.logging.LogFactory;
import org.springframework.aot.AotDetector;
import org.springframework.beans.factory.BeanFactory;
import org.springframework.boot.context.properties.bind.Binder;
import org.springframework.context.ApplicationContextInitializer;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.core.env.AbstractEnvironment;
import org.springframework.core.env.ConfigurableEnvironment;
import org.springframework.core.env.EnumerablePropertySource;
import org.springframework.core.env.MapPropertySource;
import org.springframework.core.env.PropertySource;

/**
 * Has another thread load the starter's classes while Spring reads the configuration classes, as Boot does for its own
 * slow libraries. Loading is most of what the starter costs. Instead of keeping a list of classes, it makes a pool with
 * meters and throws both away. It touches nothing of the application's.
 */
final class Preinitializer implements ApplicationContextInitializer<ConfigurableApplicationContext> {

    private static final String BEAN_NAME = "dev.pools.preinitializer";
    private static final String BOOTS_SWITCH = "spring.backgroundpreinitializer.ignore";

    /** As a bean, the thread itself would be found by whoever asks for a {@link Runnable}. */
    private record Loading(Thread thread) {}

    @Override
    public void initialize(ConfigurableApplicationContext context) {
        // An application that was processed ahead of time reads no configuration classes.
        if (Runtime.getRuntime().availableProcessors() > 1
                && !Boolean.getBoolean(BOOTS_SWITCH)
                && !AotDetector.useGeneratedArtifacts()) {
            boolean withPool = mentionsPools(context.getEnvironment());
            Thread thread = new BackgroundThreads("pools-preinit-").newThread(() -> tryToLoad(withPool));
            thread.start();
            context.getBeanFactory().registerSingleton(BEAN_NAME, new Loading(thread));
        }
    }

    /** Call this before the first use of a pool's classes: two threads that initialize classes at once can deadlock. */
    static void await(BeanFactory beans) throws InterruptedException {
        if (beans.containsBean(BEAN_NAME)) {
            beans.getBean(BEAN_NAME, Loading.class).thread().join();
        }
    }

    /** An application that only has its executors observed needs few of the engine's classes. */
    private static boolean mentionsPools(ConfigurableEnvironment environment) {
        for (PropertySource<?> source : environment.getPropertySources()) {
            if (source instanceof EnumerablePropertySource<?> keys) {
                for (String key : keys.getPropertyNames()) {
                    if (key.startsWith("pools.") || key.startsWith("POOLS_")) {
                        return true;
                    }
                }
            }
        }
        return false;
    }

    private static void tryToLoad(boolean withPool) {
        try {
            Sample.make(withPool);
        } catch (Throwable failure) {
            // If it matters, the real start meets it too.
            LogFactory.getLog(Preinitializer.class).debug("Loading the classes in advance failed", failure);
        }
    }

    /** A class of its own, so that verifying it is not the starting thread's work either. */
    static final class Sample {

        private Sample() {}

        static void make(boolean withPool) {
            linkBeanClasses(
                    PoolsAutoConfiguration.class,
                    PoolsAdoptAutoConfiguration.class,
                    PoolsFindingsAutoConfiguration.class,
                    PoolsMetricsAutoConfiguration.class);
            ConfigurableEnvironment environment = new AbstractEnvironment() {};
            environment
                    .getPropertySources()
                    .addFirst(new MapPropertySource(
                            "sample",
                            withPool
                                    ? Map.of("pools.a-pool.core-size", 1, "pools.a-pool.keep-alive", "1s")
                                    : Map.of()));
            DefaultPoolRegistry registry = StandalonePools.registry();
            registry.configure(new PoolsBinder(environment).configuration());
            // At once, so that no later failure leaves its timer's thread behind.
            registry.names().forEach(name -> registry.pool(name).shutdown());
            registry.adopt("adopted", new ScheduledThreadPoolExecutor(0));

            Thresholds thresholds = Binder.get(environment).bindOrCreate("sample", Thresholds.class);
            History history = new History(Clock.systemUTC(), thresholds.window());
            Findings findings =
                    new Findings(thresholds, history, new WorkerSampler(registry, registry::shutDownBy), _ -> {});
            Reloader reloads = new Reloader(environment, Duration.ZERO, registry::configure);
            new PoolMeters(registry, findings, history, reloads, new MeterRegistries(List.of()), System::nanoTime)
                    .bindTo(new SimpleMeterRegistry());
        }

        /** The JVM verifies a class when it is first asked for its members. */
        @SuppressWarnings("ReturnValueIgnored")
        private static void linkBeanClasses(Class<?>... configurations) {
            for (Class<?> configuration : configurations) {
                for (Method method : configuration.getDeclaredMethods()) {
                    method.getReturnType().getDeclaredMethods();
                }
            }
        }
    }
}
