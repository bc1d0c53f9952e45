/** What Spring adds to a pool's tasks: decorators, context, and the methods behind them. */
@NullMarked
package dev.pools.spring.tasks;

import org.jspecify.annotations.NullMarked;
