/** What gets done in time under overload, and beside a flood, for Pools and its peers. */
@NullMarked
package dev.pools.benchmarks.overload;

import org.jspecify.annotations.NullMarked;
