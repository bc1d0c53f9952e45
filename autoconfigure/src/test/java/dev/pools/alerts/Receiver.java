package dev.pools.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.assertj.core.api.Assertions.assertThat;

import com.fasterxml.jackson.databind.JsonNode;
import com.fasterxml.jackson.databind.ObjectMapper;
import com.sun.net.httpserver.Headers;
import com.sun.net.httpserver.HttpExchange;
import com.sun.net.httpserver.HttpServer;
import java.io.IOException;
import java.io.UncheckedIOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.net.URI;
import java.util.concurrent.BlockingQueue;
import java.util.concurrent.LinkedBlockingQueue;
import java.util.concurrent.TimeUnit;
import org.jspecify.annotations.Nullable;

/** A webhook's far end, on loopback. */
final class Receiver implements AutoCloseable {

    static final String TOKEN = "t0ken-in-the-url";

    record Message(URI uri, Headers headers, String body, JsonNode json) {}

    final BlockingQueue<Message> messages = new LinkedBlockingQueue<>();
    volatile int status = 200;
    volatile String reply = "ok";
    volatile @Nullable String retryAfter;
    /** Whether the reply, once begun, never ends. */
    volatile boolean hangs;

    private final HttpServer server;

    Receiver() {
        try {
            server = HttpServer.create(new InetSocketAddress(InetAddress.getLoopbackAddress(), 0), 0);
        } catch (IOException ex) {
            throw new UncheckedIOException(ex);
        }
        server.createContext("/", this::handle);
        server.start();
    }

    String url() {
        return "http://localhost:" + server.getAddress().getPort() + "/send?access_token=" + TOKEN;
    }

    Message next() throws InterruptedException {
        Message message = messages.poll(30, TimeUnit.SECONDS);
        assertThat(message).as("a message").isNotNull();
        return message;
    }

    private void handle(HttpExchange exchange) throws IOException {
        String body = new String(exchange.getRequestBody().readAllBytes(), UTF_8);
        messages.add(new Message(
                exchange.getRequestURI(), exchange.getRequestHeaders(), body, new ObjectMapper().readTree(body)));
        if (retryAfter != null) {
            exchange.getResponseHeaders().set("Retry-After", retryAfter);
        }
        exchange.sendResponseHeaders(status, 0);
        exchange.getResponseBody().write(reply.getBytes(UTF_8));
        exchange.getResponseBody().flush();
        if (!hangs) {
            exchange.close();
        }
    }

    @Override
    public void close() {
        server.stop(0);
    }
}
