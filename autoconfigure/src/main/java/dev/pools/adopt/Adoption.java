package dev.pools.adopt;

import dev.pools.control.ManagedPool;
import java.util.Set;
import java.util.function.BiConsumer;
import java.util.function.Supplier;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;

/**
 * Puts the pools that were found into the registry.
 *
 * @param excluded the names to leave out
 */
public record Adoption(Set<String> excluded, BiConsumer<String, ManagedPool> registry) {

    private static final Log LOG = LogFactory.getLog(Adoption.class);

    /** Adopts the pool, if there is one. Adoption is automatic, so a failure must not stop the application. */
    void offer(String name, Supplier<@Nullable ManagedPool> finder) {
        try {
            ManagedPool pool = excluded.contains(name) ? null : finder.get();
            if (pool != null) {
                registry.accept(name, pool);
            }
        } catch (Throwable failure) {
            LOG.info("The executor '" + name + "' is not adopted: " + failure.getMessage());
        }
    }
}
