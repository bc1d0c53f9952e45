package dev.pools.page;

import jakarta.servlet.FilterChain;
import jakarta.servlet.ServletException;
import jakarta.servlet.http.HttpFilter;
import jakarta.servlet.http.HttpServletRequest;
import jakarta.servlet.http.HttpServletResponse;
import java.io.IOException;
import java.util.concurrent.CompletableFuture;
import org.springframework.web.util.ContentCachingResponseWrapper;

/** What lies between the browser and the endpoint, and can fail. */
final class Network extends HttpFilter {

    private static final long serialVersionUID = 1;

    enum Loss {
        /** The write is made, and a proxy answers that it timed out. */
        REPLY,
        /** The write is made, and the connection breaks within the reply. */
        END_OF_REPLY,
        /** A proxy answers that it timed out, and the write is never made. */
        REQUEST
    }

    private transient volatile CompletableFuture<Void> resumed = CompletableFuture.completedFuture(null);
    private volatile Loss loss;

    /** Holds every request, as a suspended process does. */
    void suspend() {
        resumed = new CompletableFuture<>();
    }

    void resume() {
        resumed.complete(null);
    }

    /** Loses this part of the next write, and is suspended from then on. */
    void lose(Loss part) {
        loss = part;
    }

    @Override
    protected void doFilter(HttpServletRequest request, HttpServletResponse response, FilterChain chain)
            throws IOException, ServletException {
        resumed.join();
        Loss lost = loss;
        if (lost == null || request.getMethod().equals("GET")) {
            chain.doFilter(request, response);
            return;
        }
        loss = null;
        suspend();
        if (lost != Loss.REQUEST) {
            chain.doFilter(request, new ContentCachingResponseWrapper(response));
        }
        if (lost == Loss.END_OF_REPLY) {
            response.setHeader("Connection", "close");
            response.setContentLength(1000);
            response.getOutputStream().print("{");
        } else {
            response.setStatus(HttpServletResponse.SC_GATEWAY_TIMEOUT);
        }
    }
}
