/** A bean for each pool, and its injection by name. */
@NullMarked
package dev.pools.spring.beans;

import org.jspecify.annotations.NullMarked;
