package dev.pools.benchmarks.overload;

import dev.pools.Pool;
import dev.pools.autoconfigure.PoolsAutoConfiguration;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiConsumer;
import java.util.stream.Stream;
import org.springframework.boot.WebApplicationType;
import org.springframework.boot.autoconfigure.ImportAutoConfiguration;
import org.springframework.boot.builder.SpringApplicationBuilder;
import org.springframework.context.ConfigurableApplicationContext;
import org.springframework.scheduling.annotation.Async;
import org.springframework.scheduling.annotation.EnableAsync;

/** Pools, each as the bean of a small Boot application. Settings are written as in {@code "fair=true deadline=1s"}. */
final class PoolsContenders {

    private PoolsContenders() {}

    /** Submits through the views that give a call its tenant and, if it has one, its priority. */
    static Contender execute(Load load, String settings) {
        ConfigurableApplicationContext context = boot(load, settings);
        Pool pool = context.getBean("bench", Pool.class);
        return contender(
                settings.isEmpty() ? "Pools, defaults" : "Pools, " + settings,
                context,
                (_, call) -> (call.arrival.priority() == 0 ? pool : pool.withPriority(call.arrival.priority()))
                        .forTenant(call.arrival.tenant())
                        .execute(call));
    }

    @SuppressWarnings("FutureReturnValueIgnored") // A call notes its own outcome.
    static Contender supplyAsync(Load load, String settings) {
        return contender(
                "the same through supplyAsync",
                boot(load, settings),
                (pool, call) -> CompletableFuture.supplyAsync(() -> finish(call), pool));
    }

    @SuppressWarnings("FutureReturnValueIgnored")
    static Contender async(Load load, String settings) {
        ConfigurableApplicationContext context = boot(load, settings);
        Service service = context.getBean(Service.class);
        return contender("the same through @Async", context, (_, call) -> service.handle(call));
    }

    private static Contender contender(
            String name, ConfigurableApplicationContext context, BiConsumer<Pool, Call> submit) {
        Pool pool = context.getBean("bench", Pool.class);
        return new Contender(name, call -> submit.accept(pool, call), () -> {
            pool.shutdownNow();
            context.close();
        });
    }

    private static Call finish(Call call) {
        call.run();
        return call;
    }

    private static ConfigurableApplicationContext boot(Load load, String settings) {
        return new SpringApplicationBuilder(Application.class, Service.class)
                .web(WebApplicationType.NONE)
                .properties("logging.level.root=off", "spring.main.banner-mode=off")
                .properties(Stream.of(("core-size=" + load.threads() + " " + settings).split(" "))
                        .map(setting -> "pools.bench." + setting)
                        .toArray(String[]::new))
                .run();
    }

    @EnableAsync
    @ImportAutoConfiguration(PoolsAutoConfiguration.class)
    static class Application {}

    static class Service {
        @Async("bench")
        public CompletableFuture<Call> handle(Call call) {
            return CompletableFuture.completedFuture(finish(call));
        }
    }
}
