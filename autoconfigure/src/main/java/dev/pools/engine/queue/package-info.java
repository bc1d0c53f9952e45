/** Where tasks wait, and in which order. Nothing here knows of futures, workers or pools. */
@NullMarked
package dev.pools.engine.queue;

import org.jspecify.annotations.NullMarked;
