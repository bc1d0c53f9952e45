package dev.pools.settings;

import dev.pools.PoolSettings;

/**
 * What the configuration asks of one pool.
 *
 * @param settings complete and valid
 * @param maxSizeGiven whether {@code max-size} was written down, rather than derived
 */
public record ConfiguredPool(PoolSettings settings, boolean maxSizeGiven) {}
