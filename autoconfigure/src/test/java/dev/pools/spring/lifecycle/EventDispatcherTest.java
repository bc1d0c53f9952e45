package dev.pools.spring.lifecycle;

import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.PoolEvent;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicBoolean;
import org.junit.jupiter.api.Test;
import org.springframework.context.ApplicationEvent;
import org.springframework.context.ApplicationListener;
import org.springframework.context.support.GenericApplicationContext;

class EventDispatcherTest {

    @Test
    void anEventSurvivesAListenerThatJoinsWhileItIsHandedOut() throws Exception {
        CompletableFuture<PoolEvent> received = new CompletableFuture<>();
        AtomicBoolean armed = new AtomicBoolean();
        try (GenericApplicationContext context = new GenericApplicationContext();
                EventDispatcher events = new EventDispatcher(context)) {
            context.addApplicationListener(new ApplicationListener<>() {
                @Override
                public void onApplicationEvent(ApplicationEvent event) {}

                // Called in the middle of the dispatcher's walk over the listeners.
                @Override
                public int hashCode() {
                    if (armed.getAndSet(false)) {
                        context.addApplicationListener(_ -> {});
                    }
                    return 1;
                }

                @Override
                public boolean equals(Object other) {
                    return this == other;
                }
            });
            context.addApplicationListener(
                    ApplicationListener.<Object>forPayload(payload -> received.complete((PoolEvent) payload)));
            context.refresh();
            events.start();
            armed.set(true);

            events.accept(new PoolEvent.Added("p"));

            assertThat(received.get(30, SECONDS)).isEqualTo(new PoolEvent.Added("p"));
            assertThat(armed).isFalse();
        }
    }
}
