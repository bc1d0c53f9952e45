package dev.pools.engine.task;

import java.lang.reflect.Method;
import java.util.Optional;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/** Works out what to call a task, and makes the application's own names safe to show. */
public final class TaskNames {

    private static final int LONGEST = 100;
    private static final String LAMBDA = "$$Lambda";
    private static final String LAMBDA_METHOD = "lambda$";
    private static final int DEEPEST_FRAME = 200;

    private TaskNames() {}

    /**
     * Returns the simple name of a class. For a lambda or an anonymous class, returns {@code Class.method} of the code that
     * made it. A lambda's class does not tell its method, so this looks for it on the calling thread's stack.
     *
     * @param callingTask the name of the task that the calling thread is running, which may have made the lambda earlier
     */
    static String of(Class<?> type, Supplier<@Nullable String> callingTask) {
        Method maker = type.isAnonymousClass() ? type.getEnclosingMethod() : null;
        return maker == null
                ? ofClass(type.getName(), callingTask)
                : of(maker.getDeclaringClass().getName(), maker.getName());
    }

    /** The same, for a class of which only the name is known. */
    public static String ofClass(String className, Supplier<@Nullable String> callingTask) {
        if (!className.contains(LAMBDA)) {
            return simple(className);
        }
        String host = className.substring(0, className.indexOf(LAMBDA));
        Optional<StackWalker.StackFrame> frame = StackWalker.getInstance()
                .walk(frames -> frames.limit(DEEPEST_FRAME)
                        .filter(candidate -> candidate.getClassName().equals(host))
                        .findFirst());
        if (frame.isPresent()) {
            return of(host, frame.get().getMethodName());
        }
        String earlier = callingTask.get();
        return earlier != null && earlier.startsWith(simple(host) + ".") ? earlier : of(host, "lambda");
    }

    /** Returns {@code Class.method}. The body of a lambda counts as the method around it. */
    public static String of(String className, String method) {
        String name = method.startsWith(LAMBDA_METHOD) ? method.split("\\$", -1)[1] : method;
        return printable(simple(className) + "." + (name.equals("<init>") ? "new" : name));
    }

    /** Leaves out the package, outer classes, the number of an anonymous class, and what a proxy or lambda adds. */
    private static String simple(String className) {
        String name = className.split("\\$\\$|/", -1)[0].replaceFirst("(\\$\\d+)+$", "");
        String simple = name.substring(Math.max(name.lastIndexOf('.'), name.lastIndexOf('$')) + 1);
        return printable(simple.isEmpty() ? className : simple.replaceFirst("^\\d+", ""));
    }

    /** Returns a name or a tenant as one short line. Long ones that differ stay different, but for a hash collision. */
    public static String printable(String text) {
        String shown = text;
        if (text.length() > LONGEST) {
            int end = LONGEST - 9;
            shown = text.substring(0, Character.isHighSurrogate(text.charAt(end - 1)) ? end - 1 : end) + "~"
                    + Integer.toHexString(text.hashCode());
        }
        for (int index = 0; index < shown.length(); index++) {
            char letter = shown.charAt(index);
            if (letter < ' ' || (letter > '~' && isInvisible(letter))) {
                shown = shown.replace(letter, '?');
            }
        }
        return shown;
    }

    private static boolean isInvisible(char letter) {
        int type = Character.getType(letter);
        return type == Character.CONTROL
                || type == Character.FORMAT
                || type == Character.LINE_SEPARATOR
                || type == Character.PARAGRAPH_SEPARATOR;
    }
}
