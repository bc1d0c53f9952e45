/** Follows changes of the configuration. */
@NullMarked
package dev.pools.spring.reload;

import org.jspecify.annotations.NullMarked;
