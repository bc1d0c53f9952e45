package dev.pools.actuate;

import java.security.Principal;
import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.EndpointId;
import org.springframework.boot.actuate.endpoint.InvocationContext;
import org.springframework.boot.actuate.endpoint.OperationArgumentResolver;
import org.springframework.boot.actuate.endpoint.OperationType;
import org.springframework.boot.actuate.endpoint.SecurityContext;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvoker;
import org.springframework.boot.actuate.endpoint.invoke.OperationInvokerAdvisor;
import org.springframework.boot.actuate.endpoint.invoke.OperationParameters;
import org.springframework.boot.actuate.endpoint.web.WebEndpointResponse;

/**
 * All that an HTTP request holds beside its path. The actuator hands an operation only the keys that it declares, so a
 * misspelt one would be ignored with a 200.
 *
 * @param fields the body's keys and the query parameters
 */
public record WebCall(
        Map<String, @Nullable Object> fields, @Nullable String principal) {

    private static final String SELECTOR = "path";
    private static final String CSRF_PARAMETER = "_csrf";

    /** Supplies the {@link WebCall} to operations that ask for one. */
    public static final class Advisor implements OperationInvokerAdvisor {

        @Override
        public OperationInvoker apply(
                EndpointId endpoint, OperationType type, OperationParameters parameters, OperationInvoker invoker) {
            boolean wanted = parameters.stream().anyMatch(parameter -> parameter.getType() == WebCall.class);
            return wanted ? context -> invoke(invoker, context) : invoker;
        }

        private static Object invoke(OperationInvoker invoker, InvocationContext context) {
            Map<String, @Nullable Object> fields = new LinkedHashMap<>(context.getArguments());
            // Boot 3.5 lets a key of the selector's name replace the path, past any rule that guards that path.
            // Only the real one is an array.
            if (!(fields.remove(SELECTOR) instanceof String[])) {
                return PoolsWebExtension.error(
                        WebEndpointResponse.STATUS_BAD_REQUEST, "'path' is not a setting. The URL names the pool.");
            }
            fields.remove(CSRF_PARAMETER);
            Principal principal = context.resolveArgument(Principal.class);
            WebCall call = new WebCall(fields, principal == null ? null : principal.getName());
            return invoker.invoke(new InvocationContext(
                    context.resolveArgument(SecurityContext.class),
                    context.getArguments(),
                    OperationArgumentResolver.of(WebCall.class, () -> call)));
        }
    }
}
