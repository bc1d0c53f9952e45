package dev.pools;

import java.util.Map;

/** How many tasks wait in one pool, under the names and tenants of its {@link TaskGroupStats}. */
public record QueuedTasks(Map<String, Integer> byName, Map<String, Integer> byTenant) {}
