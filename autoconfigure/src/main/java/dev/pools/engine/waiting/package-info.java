/** How threads wait for work or for room, and who wakes them. */
@NullMarked
package dev.pools.engine.waiting;

import org.jspecify.annotations.NullMarked;
