package dev.pools.control;

import dev.pools.PoolEvent;
import dev.pools.PoolSettings;
import dev.pools.adopt.ForeignPools;
import dev.pools.engine.Collaborators;
import dev.pools.engine.Engines;
import dev.pools.engine.task.Framework;
import dev.pools.settings.SettingValues;
import dev.pools.spring.binding.PoolsBinder;
import java.time.Clock;
import java.time.Duration;
import java.time.Instant;
import java.time.ZoneId;
import java.time.ZoneOffset;
import java.util.List;
import java.util.concurrent.CopyOnWriteArrayList;
import java.util.concurrent.CountDownLatch;
import java.util.concurrent.Executor;
import org.junit.jupiter.api.extension.AfterEachCallback;
import org.junit.jupiter.api.extension.ExtensionContext;
import org.springframework.mock.env.MockEnvironment;

/** A real registry over real pools, with no context and a clock that the test moves. */
public final class TestRegistry implements AfterEachCallback {

    private final Engines engines = new Engines(Framework.NONE);
    private final CountDownLatch over = new CountDownLatch(1);
    private volatile Instant now = Instant.parse("2026-01-01T00:00:00Z");

    public final List<PoolEvent> events = new CopyOnWriteArrayList<>();
    public final DefaultPoolRegistry registry = new DefaultPoolRegistry(
            engines,
            (name, _, setters) -> {
                if (name.equals("unmakeable")) {
                    throw new IllegalArgumentException("no such bean");
                }
                return new Collaborators(null, null, null, null, setters);
            },
            ForeignPools::of,
            events::add,
            new Clock() {
                @Override
                public Instant instant() {
                    return now;
                }

                @Override
                public ZoneId getZone() {
                    return ZoneOffset.UTC;
                }

                @Override
                public Clock withZone(ZoneId zone) {
                    return this;
                }
            });

    /** Parses pairs such as {@code core-size=2}. */
    public static PoolSettings settings(String... pairs) {
        PoolSettings settings = PoolSettings.none();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            settings = settings.with(
                    SettingValues.parse(SettingValues.find(parts[0]).orElseThrow(), parts[1]));
        }
        return settings;
    }

    /** Starts or reloads with pairs such as {@code orders.core-size=2}. */
    public void configure(String... pairs) {
        MockEnvironment environment = new MockEnvironment();
        for (String pair : pairs) {
            String[] parts = pair.split("=", 2);
            environment.setProperty("pools." + parts[0], parts[1]);
        }
        registry.configure(new PoolsBinder(environment).configuration());
    }

    /** Moves the clock on and runs one tick. */
    public void pass(Duration time) {
        moveClock(time);
        new Tick(registry, List.of()).run();
    }

    void moveClock(Duration time) {
        now = now.plus(time);
    }

    /** Submits tasks that last as long as the test. */
    public void occupy(Executor executor, int tasks) {
        for (int i = 0; i < tasks; i++) {
            executor.execute(() -> {
                try {
                    over.await();
                } catch (InterruptedException _) {
                    Thread.currentThread().interrupt();
                }
            });
        }
    }

    @Override
    public void afterEach(ExtensionContext context) {
        over.countDown();
        engines.drain(Duration.ofSeconds(10));
    }
}
