/** The {@code Environment} in, validated settings out. */
@NullMarked
package dev.pools.spring.binding;

import org.jspecify.annotations.NullMarked;
