package dev.pools.engine.task;

import static java.util.Objects.requireNonNullElse;

import java.lang.reflect.Field;
import java.lang.reflect.Modifier;
import java.util.List;
import java.util.Objects;
import java.util.concurrent.Callable;
import java.util.function.Supplier;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Looks inside the wrappers that carry a context. Some agents, such as Datadog's, wrap a task before the pool sees it, and
 * so do executors like Spring Security's. The task's name and its future are those of what lies inside.
 */
final class Wrappers {

    /** In the application's own class, a field that holds a task may as well be a callback. */
    private static final List<String> LIBRARIES = List.of(
            "org.springframework.", "io.micrometer.", "io.opentelemetry.", "com.alibaba.ttl.", "io.grpc.Context");

    private Wrappers() {}

    /** Returns the one field in which a library's or an agent's class holds a task; null if there is no such field. */
    static @Nullable Field taskField(Class<?> type) {
        boolean agents = type.getClassLoader() == null && !type.getModule().isNamed();
        if (!agents && LIBRARIES.stream().noneMatch(type.getName()::startsWith)) {
            return null;
        }
        List<Field> fields = Stream.<Class<?>>iterate(type, Objects::nonNull, Class::getSuperclass)
                .flatMap(declaring -> Stream.of(declaring.getDeclaredFields()))
                .filter(field -> !Modifier.isStatic(field.getModifiers()))
                .filter(field -> field.getType() == Runnable.class
                        || field.getType() == Callable.class
                        || field.getType() == Supplier.class)
                .toList();
        // A supplier beside a task supplies something else.
        List<Field> tasks = fields.size() == 1
                ? fields
                : fields.stream()
                        .filter(field -> field.getType() != Supplier.class)
                        .toList();
        return tasks.size() == 1 && tasks.getFirst().trySetAccessible() ? tasks.getFirst() : null;
    }

    static Object inside(Object wrapper, Field field) {
        try {
            return requireNonNullElse(field.get(wrapper), wrapper);
        } catch (IllegalAccessException _) {
            return wrapper;
        }
    }
}
