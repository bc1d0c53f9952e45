package dev.pools;

import dev.pools.autoconfigure.StandalonePools;

/** Makes pools that need no Spring context, such as for a unit test. */
public final class Pools {

    private Pools() {}

    /**
     * Makes a pool with these settings and the built-in defaults. It has no meters and no findings, and the caller shuts it
     * down. In an application, use {@link PoolRegistry#create}.
     *
     * @throws IllegalArgumentException if the name or the settings are invalid, or a setting names a bean
     */
    public static Pool create(String name, PoolSettings settings) {
        return StandalonePools.create(name, settings);
    }
}
