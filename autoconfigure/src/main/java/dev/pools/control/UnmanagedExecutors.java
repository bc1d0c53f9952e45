package dev.pools.control;

import java.util.List;
import org.jspecify.annotations.Nullable;

/** Finds the executors that the registry does not know. Each call searches afresh. */
public interface UnmanagedExecutors {

    /** An executor bean that is not adopted. */
    record Bean(String name, String type, String advice) {}

    /**
     * The live threads of one executor that uses the JDK's default thread factory.
     *
     * @param running the application's code that one of them is in, if any is busy
     */
    record Threads(String prefix, int count, @Nullable String running, String advice) {}

    List<Bean> beans();

    List<Threads> threads();
}
