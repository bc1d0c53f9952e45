package dev.pools;

/** Which of the failures that a future carries are logged too. */
public enum FailureLogging {
    /** The first of each task name and exception type, and another now and then. */
    FIRST,
    ALL,
    NONE;

    @Override
    public String toString() {
        return Spelling.dashed(this);
    }
}
