package dev.pools.engine;

/** Why a pool does not admit a job. Each is met with the rejection policy. */
enum Refusal {
    /** No thread and no room, or none for the job's key or group. */
    FULL,
    /** The jobs ahead of it would take too long for its deadline. */
    TOO_LATE,
    /** It could make its deadline, but the pool is overloaded and keeps its queue short. */
    OVERLOADED,
    /** Tasks of its name take longer than its deadline. */
    TOO_SLOW
}
