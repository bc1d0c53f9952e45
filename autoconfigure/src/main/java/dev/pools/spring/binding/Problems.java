package dev.pools.spring.binding;

import java.util.LinkedHashSet;
import java.util.List;
import java.util.Set;

/** Collects mistakes, so that one failed start shows them all. */
public final class Problems {

    private static final int MOST = 20;

    private final Set<String> found = new LinkedHashSet<>();

    public void add(Property where, String what) {
        found.add(where + ": " + what);
        if (found.size() == MOST) {
            throwIfAny();
        }
    }

    public void throwIfAny() {
        if (!found.isEmpty()) {
            throw new InvalidPoolsException(List.copyOf(found));
        }
    }
}
