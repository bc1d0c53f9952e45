package dev.pools.control;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import dev.pools.PoolRegistry;
import dev.pools.spring.reload.Reloader;
import java.lang.ref.WeakReference;
import java.util.List;
import java.util.Map;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.ExecutorService;
import java.util.concurrent.Executors;
import java.util.concurrent.ThreadFactory;
import org.junit.jupiter.api.AfterEach;
import org.junit.jupiter.api.Test;
import org.junit.jupiter.api.Timeout;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.context.annotation.Bean;
import org.springframework.context.annotation.Lazy;
import org.springframework.context.annotation.Scope;
import org.springframework.context.support.GenericApplicationContext;
import org.springframework.core.env.MapPropertySource;

/** Pools that a reload adds while the application does something else. */
@Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
class LatePoolTest {

    private final Beans beans = new Beans();
    private final ConfigurableApplicationContext context = TestApplications.of()
            .initializers((GenericApplicationContext application) -> application.registerBean(Beans.class, () -> beans))
            .run("--pools.p.core-size=1");
    private final PoolRegistry registry = context.getBean(PoolRegistry.class);
    private final Reloader reloader = context.getBean(Reloader.class);

    @AfterEach
    @Timeout(value = 120, threadMode = Timeout.ThreadMode.SEPARATE_THREAD)
    void stop() {
        beans.proceed.complete(null);
        context.close();
    }

    @Test
    void aLazyThreadFactoryDoesNotDeadlockWithTheAdoptionOfALazyExecutor() throws Exception {
        Thread adopting = run(() -> context.getBean("slowExecutor"));
        beans.arrived.get();
        Thread reloading = run(() -> reloadWith("lazyThreads"));
        // It waits for the bean factory's lock, which the other thread holds.
        await().atMost(60, SECONDS).until(() -> reloading.getState() == Thread.State.WAITING);

        beans.proceed.complete(null);

        adopting.join();
        reloading.join();
        assertThat(registry.names()).containsExactly("late", "p", "slowExecutor");
        assertThat(registry.snapshot("late").stats().poolSize()).isEqualTo(1);
    }

    @Test
    void aReloadThatOutlastsTheDrainLeavesNoThread() throws Exception {
        Thread reloading = run(() -> reloadWith("slowThreads"));
        beans.arrived.get();

        context.close();
        beans.proceed.complete(null);

        reloading.join();
        assertThat(registry.names()).containsExactly("p");
        await().atMost(60, SECONDS).until(() -> beans.threads.stream().noneMatch(Thread::isAlive));
    }

    @Test
    void aRefusedReloadKeepsNothingOfThePoolsThatItMade() {
        beans.proceed.complete(null);
        edit(Map.of("pools.unmakeable.thread-factory", "absent"));

        reloadWith("slowThreads");

        assertThat(reloader.failures()).isEqualTo(1);
        assertThat(beans.factories).isNotEmpty();
        await().atMost(60, SECONDS).until(() -> {
            System.gc();
            return beans.factories.stream().allMatch(factory -> factory.refersTo(null));
        });
    }

    private void reloadWith(String threadFactory) {
        edit(Map.of(
                "pools.late.thread-factory",
                threadFactory,
                "pools.late.core-size",
                1,
                "pools.late.prestart-core-threads",
                true));
        reloader.reload();
    }

    private void edit(Map<String, Object> properties) {
        context.getEnvironment()
                .getPropertySources()
                .addFirst(new MapPropertySource(properties.toString(), properties));
    }

    private static Thread run(Runnable work) {
        Thread thread = new Thread(work);
        thread.setDaemon(true);
        thread.start();
        return thread;
    }

    static class Beans {

        final CompletableFuture<Void> arrived = new CompletableFuture<>();
        final CompletableFuture<Void> proceed = new CompletableFuture<>();
        final List<Thread> threads = new CopyOnWriteArrayList<>();
        final List<WeakReference<ThreadFactory>> factories = new CopyOnWriteArrayList<>();

        @Bean
        @Lazy
        ExecutorService slowExecutor() {
            pause();
            return Executors.newCachedThreadPool();
        }

        @Bean
        @Lazy
        ThreadFactory lazyThreads() {
            return Thread::new;
        }

        /** A prototype is made under no lock, so the context can close meanwhile. */
        @Bean
        @Scope("prototype")
        ThreadFactory slowThreads() {
            pause();
            ThreadFactory factory = work -> {
                Thread thread = new Thread(work);
                threads.add(thread);
                return thread;
            };
            factories.add(new WeakReference<>(factory));
            return factory;
        }

        private void pause() {
            arrived.complete(null);
            proceed.join();
        }
    }
}
