package dev.pools.engine.task;

import java.util.function.Function;
import org.jspecify.annotations.Nullable;

/** What the engine asks of the framework around it about the tasks that are submitted. */
public interface Framework {

    /** Knows no task and no MDC. */
    Framework NONE = new Framework() {};

    /**
     * Returns what names the tasks of a class that stands for many kinds of work, as that of all {@code @Async} calls
     * does; null for any other class. It is called on the submitting thread, and may answer null too.
     */
    default @Nullable Function<Object, @Nullable String> namerFor(Class<?> type) {
        return null;
    }

    /** Returns an entry of the calling thread's MDC. */
    default @Nullable String mdc(String key) {
        return null;
    }
}
