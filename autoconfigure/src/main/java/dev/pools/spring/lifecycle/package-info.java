/** Starts and stops the pools and their events with the context. */
@NullMarked
package dev.pools.spring.lifecycle;

import org.jspecify.annotations.NullMarked;
