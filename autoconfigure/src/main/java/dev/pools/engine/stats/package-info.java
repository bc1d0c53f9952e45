/** What became of a pool's tasks: counts and times by name and by tenant, and recent failures. */
@NullMarked
package dev.pools.engine.stats;

import org.jspecify.annotations.NullMarked;
