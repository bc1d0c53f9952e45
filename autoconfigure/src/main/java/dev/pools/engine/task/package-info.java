/** What a pool knows of one task: its name, its options, and the future that its caller holds. */
@NullMarked
package dev.pools.engine.task;

import org.jspecify.annotations.NullMarked;
