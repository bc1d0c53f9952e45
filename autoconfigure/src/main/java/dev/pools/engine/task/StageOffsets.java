package dev.pools.engine.task;

import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodHandles;
import java.lang.invoke.MethodType;
import java.lang.reflect.Field;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import org.jspecify.annotations.Nullable;
import org.springframework.util.ReflectionUtils;

/** Reads an async stage's fields through {@code sun.misc.Unsafe}, in a few nanoseconds. It writes nothing. */
final class StageOffsets extends ClassValue<long[]> {

    private static final List<String> FIELDS = List.of("dep", "src", "snd", "fn");
    private static final long ABSENT = -1;

    /** Handles, because the class is not on the compiler's path. If the JVM lacks it too, loading this fails. */
    private static final class Unsafe {
        static final MethodHandle OFFSET_OF = find("objectFieldOffset", MethodType.methodType(long.class, Field.class));
        static final MethodHandle READ =
                find("getObject", MethodType.methodType(Object.class, Object.class, long.class));

        private static MethodHandle find(String name, MethodType signature) {
            try {
                Class<?> type = Class.forName("sun.misc.Unsafe");
                Field instance = type.getDeclaredField("theUnsafe");
                instance.setAccessible(true);
                return MethodHandles.lookup().findVirtual(type, name, signature).bindTo(instance.get(null));
            } catch (ReflectiveOperationException e) {
                throw new LinkageError(e.getMessage(), e);
            }
        }
    }

    @Nullable
    AsyncStage read(Object task) {
        try {
            long[] offsets = get(task.getClass());
            Object function = fieldAt(task, offsets[3]);
            if (!(fieldAt(task, offsets[0]) instanceof CompletableFuture<?> dependent) || function == null) {
                return null;
            }
            List<CompletableFuture<?>> sources = List.of();
            if (fieldAt(task, offsets[1]) instanceof CompletableFuture<?> first) {
                sources = fieldAt(task, offsets[2]) instanceof CompletableFuture<?> second
                        ? List.of(first, second)
                        : List.of(first);
            }
            return new AsyncStage(task.getClass(), dependent, sources, function);
        } catch (VirtualMachineError e) {
            throw e;
        } catch (Throwable unreadable) {
            return null;
        }
    }

    private static @Nullable Object fieldAt(Object task, long offset) throws Throwable {
        return offset == ABSENT ? null : (Object) Unsafe.READ.invokeExact(task, offset);
    }

    @Override
    protected long[] computeValue(Class<?> type) {
        return FIELDS.stream()
                .mapToLong(name -> offsetOf(ReflectionUtils.findField(type, name)))
                .toArray();
    }

    private static long offsetOf(@Nullable Field field) {
        try {
            return field == null || field.getType().isPrimitive() ? ABSENT : (long) Unsafe.OFFSET_OF.invokeExact(field);
        } catch (Error e) {
            throw e;
        } catch (Throwable e) {
            return ABSENT;
        }
    }
}
