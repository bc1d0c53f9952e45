package dev.pools.actuate;

import java.util.LinkedHashMap;
import java.util.Map;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.actuate.endpoint.annotation.DeleteOperation;
import org.springframework.boot.actuate.endpoint.annotation.ReadOperation;
import org.springframework.boot.actuate.endpoint.annotation.WriteOperation;
import org.springframework.boot.actuate.endpoint.jmx.annotation.EndpointJmxExtension;
import org.springframework.util.StringUtils;

/** The endpoint's operations on one pool, for JMX. */
@EndpointJmxExtension(endpoint = PoolsEndpoint.class)
public class PoolsJmxExtension {

    private static final int LONGEST_SETTINGS = 2_000;

    private final PoolsEndpoint endpoint;
    private final ShownValues shown;

    public PoolsJmxExtension(PoolsEndpoint endpoint, ShownValues shown) {
        this.endpoint = endpoint;
        this.shown = shown;
    }

    @ReadOperation
    public Map<String, Object> pool(String name) {
        return endpoint.pool(name);
    }

    @ReadOperation
    public Map<String, Object> threads(String name) {
        return endpoint.threads(name);
    }

    @ReadOperation
    public Map<String, Object> tasks(String name) {
        return endpoint.tasks(name, shown.overJmx());
    }

    @ReadOperation
    public Map<String, Object> timeline(String name) {
        return endpoint.timeline(name);
    }

    @ReadOperation
    public Map<String, Object> history(String name) {
        return endpoint.history(name);
    }

    @ReadOperation
    public Map<String, Object> unmanaged() {
        return endpoint.unmanaged();
    }

    /**
     * Overrides settings. They come as one text, so that a caller need not pass a dozen nulls in the right order.
     *
     * @param settings such as {@code coreSize=8, maxSize=16}
     */
    @WriteOperation
    public Map<String, Object> change(
            String name,
            String settings,
            // Boot 3.5 takes a parameter as optional only with Spring's own annotation.
            @org.springframework.lang.Nullable String ttl,
            @org.springframework.lang.Nullable String reason) {
        if (settings.length() > LONGEST_SETTINGS) {
            throw new IllegalArgumentException("The settings may have " + LONGEST_SETTINGS + " characters at most.");
        }
        Map<String, @Nullable String> fields = new LinkedHashMap<>();
        fields.put(ChangeForm.TTL, ttl);
        fields.put(ChangeForm.REASON, reason);
        for (String pair : StringUtils.tokenizeToStringArray(settings, ",")) {
            String[] keyAndValue = pair.split("=", 2);
            String key = keyAndValue[0].strip();
            if (keyAndValue.length != 2 || fields.containsKey(key)) {
                throw new IllegalArgumentException("Give each setting once, as in 'coreSize=8, maxSize=16', and the "
                        + "ttl and reason in their own parameters.");
            }
            fields.put(key, keyAndValue[1]);
        }
        return endpoint.change(name, fields, null);
    }

    @DeleteOperation
    public Map<String, Object> reset(String name) {
        return endpoint.reset(name, null);
    }
}
