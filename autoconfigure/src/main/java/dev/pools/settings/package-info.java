/** Keys, defaults, parsing and rules, with no application context. */
@NullMarked
package dev.pools.settings;

import org.jspecify.annotations.NullMarked;
