package dev.pools.spring.lifecycle;

import org.springframework.context.support.AbstractApplicationContext;

/**
 * Tells why Spring is calling a context that is not closed. A refresh that fails publishes no event and sets no flag until
 * it has stopped and destroyed the beans, so only the stack shows it.
 */
final class FailedStart {

    private FailedStart() {}

    /** Returns whether a refresh is stopping the lifecycle beans, and not a call of {@code stop} or {@code pause}. */
    static boolean isStoppingBeans() {
        return StackWalker.getInstance()
                .walk(frames -> frames.filter(
                                frame -> frame.getClassName().equals(AbstractApplicationContext.class.getName()))
                        .findFirst())
                .filter(frame -> frame.getMethodName().matches("refresh|finishRefresh"))
                .isPresent();
    }

    /** Returns whether all singletons are being destroyed, and not just one. */
    static boolean isDestroyingBeans() {
        return StackWalker.getInstance()
                .walk(frames -> frames.anyMatch(frame -> frame.getMethodName().equals("destroySingletons")));
    }
}
