package dev.pools.engine.queue;

/** Whether a task would be in time. */
public enum Forecast {
    IN_TIME,
    TOO_LATE,
    /** In time, but only by joining a queue that never empties, or by taking the room of a higher rank. */
    STANDING_QUEUE
}
