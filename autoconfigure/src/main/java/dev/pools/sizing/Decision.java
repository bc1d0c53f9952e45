package dev.pools.sizing;

import org.jspecify.annotations.Nullable;

/**
 * The controller's answer to a sample.
 *
 * @param next the controller to give the next sample to
 * @param reason why the size changes; null if it stays, or if the change is too routine to record
 */
public record Decision(
        SizeController next, int size, @Nullable String reason) {}
