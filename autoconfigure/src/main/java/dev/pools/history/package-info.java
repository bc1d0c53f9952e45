/** The samples that are taken of every pool. */
@NullMarked
package dev.pools.history;

import org.jspecify.annotations.NullMarked;
