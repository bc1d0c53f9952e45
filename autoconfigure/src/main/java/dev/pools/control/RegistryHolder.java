package dev.pools.control;

/**
 * The bean through which the starter's own beans reach the registry. They do not inject the {@code PoolRegistry} bean,
 * so that an application's test can replace that with a mock.
 */
public final class RegistryHolder {

    private final DefaultPoolRegistry registry;

    public RegistryHolder(DefaultPoolRegistry registry) {
        this.registry = registry;
    }

    public DefaultPoolRegistry get() {
        return registry;
    }
}
