package dev.pools.spring.binding;

import java.util.List;

/** Configuration from which no pools can be made. */
public final class InvalidPoolsException extends IllegalArgumentException {

    private static final long serialVersionUID = 1L;

    private final transient List<String> problems;

    public InvalidPoolsException(List<String> problems) {
        super(String.join(" ", problems));
        this.problems = List.copyOf(problems);
    }

    /** Returns one line for each mistake, with its key, value, origin and fix. */
    List<String> problems() {
        return problems;
    }
}
