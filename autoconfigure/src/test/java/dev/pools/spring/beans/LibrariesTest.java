package dev.pools.spring.beans;

import static dev.pools.spring.Applications.resultOf;
import static dev.pools.spring.Applications.threadName;
import static java.nio.charset.StandardCharsets.UTF_8;
import static java.util.concurrent.TimeUnit.SECONDS;
import static org.assertj.core.api.Assertions.assertThat;
import static org.assertj.core.api.Assertions.assertThatThrownBy;

import dev.pools.Pool;
import dev.pools.spring.Applications;
import dev.pools.spring.Occupied;
import io.grpc.CallOptions;
import io.grpc.ManagedChannel;
import io.grpc.MethodDescriptor;
import io.grpc.Server;
import io.grpc.ServerServiceDefinition;
import io.grpc.inprocess.InProcessChannelBuilder;
import io.grpc.inprocess.InProcessServerBuilder;
import io.grpc.stub.ClientCalls;
import io.grpc.stub.ServerCalls;
import java.io.ByteArrayInputStream;
import java.io.IOException;
import java.io.InputStream;
import java.io.UncheckedIOException;
import java.time.Duration;
import java.util.concurrent.RejectedExecutionException;
import org.junit.jupiter.api.Test;
import reactor.core.publisher.Mono;
import reactor.core.scheduler.Scheduler;
import reactor.core.scheduler.Schedulers;

/** The recipes of docs/libraries.md, with the real libraries. */
class LibrariesTest {

    private static final Duration PATIENCE = Duration.ofSeconds(30);

    @Test
    void grpcServesCallsOnAPool() {
        MethodDescriptor<String, String> whoAreYou = MethodDescriptor.newBuilder(new Text(), new Text())
                .setType(MethodDescriptor.MethodType.UNARY)
                .setFullMethodName("Threads/WhoAreYou")
                .build();
        ServerServiceDefinition service = ServerServiceDefinition.builder("Threads")
                .addMethod(whoAreYou, ServerCalls.asyncUnaryCall((_, reply) -> {
                    reply.onNext(threadName());
                    reply.onCompleted();
                }))
                .build();

        Applications.with("pools.grpc.max-size=4", "pools.grpc.growth=threads-first")
                .run(context -> {
                    Pool grpc = context.getBean(Pool.class);
                    String address = InProcessServerBuilder.generateName();
                    Server server = InProcessServerBuilder.forName(address)
                            .executor(grpc)
                            .addService(service)
                            .build()
                            .start();
                    ManagedChannel channel =
                            InProcessChannelBuilder.forName(address).build();
                    try {
                        CallOptions options = CallOptions.DEFAULT.withDeadlineAfter(PATIENCE.toSeconds(), SECONDS);
                        assertThat(ClientCalls.blockingUnaryCall(channel, whoAreYou, options, ""))
                                .startsWith("grpc-")
                                .doesNotContain("default");
                    } finally {
                        channel.shutdownNow();
                        server.shutdownNow();
                    }
                    assertThat(server.awaitTermination(PATIENCE.toSeconds(), SECONDS))
                            .isTrue();
                    assertThat(grpc.isShutdown()).isFalse();
                });
    }

    @Test
    @SuppressWarnings("UnnecessaryMethodReference") // Reactor would shut down an ExecutorService.
    void reactorRunsBlockingWorkOnAPoolAndSignalsARejection() {
        Applications.with("pools.blocking.core-size=1", "pools.blocking.queue-capacity=1")
                .run(context -> {
                    Pool blocking = context.getBean(Pool.class);
                    Scheduler scheduler = Schedulers.fromExecutor(blocking::execute);
                    Mono<String> call =
                            Mono.fromCallable(Applications::threadName).subscribeOn(scheduler);
                    assertThat(resultOf(call.toFuture())).startsWith("blocking-");

                    try (Occupied worker = new Occupied(blocking)) {
                        blocking.execute(() -> {});
                        assertThatThrownBy(() -> call.block(PATIENCE)).isInstanceOf(RejectedExecutionException.class);
                    }

                    scheduler.dispose();
                    assertThat(blocking.isShutdown()).isFalse();
                });
    }

    private static final class Text implements MethodDescriptor.Marshaller<String> {
        @Override
        public InputStream stream(String value) {
            return new ByteArrayInputStream(value.getBytes(UTF_8));
        }

        @Override
        public String parse(InputStream stream) {
            try {
                return new String(stream.readAllBytes(), UTF_8);
            } catch (IOException e) {
                throw new UncheckedIOException(e);
            }
        }
    }
}
