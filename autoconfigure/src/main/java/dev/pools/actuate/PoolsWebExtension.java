package dev.pools.actuate;

import static org.springframework.boot.actuate.endpoint.annotation.Selector.Match.ALL_REMAINING;

import java.util.List;
import java.util.NoSuchElementException;
import java.util.function.Supplier;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.Selector;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.web.PathMapper;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;
import org.springframework.boot.actuate.endpoint.web.annotation.EndpointWebExtension;

/**
 * The endpoint's paths and status codes. Every selector takes the whole remaining path, and every operation with one
 * takes a {@link WebCall}, which together keep a request from naming another pool than its URL does. The second
 * parameter also makes a POST demand JSON, which a form on another site cannot send.
 */
@EndpointWebExtension(endpoint = PoolsEndpoint.class)
public class PoolsWebExtension {

    private static final int STATUS_CONFLICT = 409;

    private final PoolsEndpoint endpoint;
    private final LivePage page;
    private final CsrfTokens csrfTokens;
    private final ShownValues shown;

    public PoolsWebExtension(
            PoolsEndpoint endpoint, List<PathMapper> pathMappers, CsrfTokens csrfTokens, ShownValues shown) {
        this.shown = shown;
        this.endpoint = endpoint;
        this.page = new LivePage(PathMapper.getRootPath(pathMappers, PoolsEndpoint.ID));
        this.csrfTokens = csrfTokens;
    }

    @ReadOperation(produces = "text/html")
    public WebEndpointResponse<byte[]> page() {
        return page.html();
    }

    @ReadOperation
    public WebEndpointResponse<?> read(
            @Selector(match = ALL_REMAINING) String[] path, WebCall call, SecurityContext caller) {
        return respond(() -> switch (path.length) {
            case 0 -> endpoint.pools();
            case 1 -> endpoint.pool(path[0]);
            case 2 -> path[0].equals(LivePage.SEGMENT) ? forAllPools(path[1]) : part(path[0], path[1], caller);
            default -> throw noSuchPart();
        });
    }

    @WriteOperation
    public WebEndpointResponse<?> change(@Selector(match = ALL_REMAINING) String[] path, WebCall call) {
        return respond(() -> endpoint.change(name(path), call.fields(), call.principal()));
    }

    @DeleteOperation
    public WebEndpointResponse<?> reset(@Selector(match = ALL_REMAINING) String[] path, WebCall call) {
        return respond(() -> {
            if (!call.fields().isEmpty()) {
                throw new IllegalArgumentException("DELETE drops all of a pool's overrides and takes no parameters.");
            }
            return endpoint.reset(name(path), call.principal());
        });
    }

    private Object forAllPools(String what) {
        return switch (what) {
            case "overview" -> endpoint.overview();
            case "unmanaged" -> endpoint.unmanaged();
            case "csrf" -> csrfTokens.respond();
            default -> page.asset(what);
        };
    }

    private Object part(String name, String part, SecurityContext caller) {
        return switch (part) {
            case "threads" -> endpoint.threads(name);
            case "tasks" -> endpoint.tasks(name, shown.overHttp(caller));
            case "timeline" -> endpoint.timeline(name);
            case "history" -> endpoint.history(name);
            default -> throw noSuchPart();
        };
    }

    private static NoSuchElementException noSuchPart() {
        return new NoSuchElementException("A pool has only the subpaths /tasks, /timeline, /threads and /history.");
    }

    private static String name(String[] path) {
        if (path.length != 1) {
            throw new NoSuchElementException("The path must end with the name of one pool.");
        }
        return path[0];
    }

    private static WebEndpointResponse<?> respond(Supplier<Object> operation) {
        try {
            Object result = operation.get();
            return result instanceof WebEndpointResponse<?> response ? response : new WebEndpointResponse<>(result);
        } catch (NoSuchElementException e) {
            return error(WebEndpointResponse.STATUS_NOT_FOUND, String.valueOf(e.getMessage()));
        } catch (IllegalArgumentException e) {
            return error(WebEndpointResponse.STATUS_BAD_REQUEST, String.valueOf(e.getMessage()));
        } catch (IllegalStateException e) {
            return error(STATUS_CONFLICT, String.valueOf(e.getMessage()));
        }
    }

    static WebEndpointResponse<?> error(int status, String message) {
        return new WebEndpointResponse<>(new Json().put("error", message).body(), status);
    }
}
