package dev.pools.engine.task;

import java.io.IOException;
import java.io.ObjectOutput;
import java.io.ObjectOutputStream;
import java.lang.invoke.MethodHandle;
import java.lang.invoke.MethodType;
import java.util.ArrayList;
import java.util.List;
import java.util.Set;
import java.util.concurrent.CompletableFuture;
import java.util.stream.Stream;
import org.jspecify.annotations.Nullable;

/**
 * Reads an async stage's fields in some tens of nanoseconds. For serialization libraries, the JDK makes a method that hands
 * a class's fields to a stream by name. This stream notes four of them, and writes nothing anywhere.
 */
final class StageFields extends ClassValue<MethodHandle[]> {

    private static final Set<String> WANTED = Set.of("dep", "src", "snd", "fn");

    @Nullable
    AsyncStage read(Object task) {
        try {
            FieldStream stream = new FieldStream();
            for (MethodHandle writer : get(task.getClass())) {
                writer.invokeExact(task, (ObjectOutputStream) stream);
            }
            return stream.fields.stage(task.getClass());
        } catch (VirtualMachineError e) {
            throw e;
        } catch (Throwable unreadable) {
            return null;
        }
    }

    @Override
    protected MethodHandle[] computeValue(Class<?> type) {
        List<MethodHandle> writers = new ArrayList<>();
        for (Class<?> declaring = type; declaring != null; declaring = declaring.getSuperclass()) {
            boolean wanted =
                    Stream.of(declaring.getDeclaredFields()).anyMatch(field -> WANTED.contains(field.getName()));
            MethodHandle writer = wanted ? writerOf(declaring) : null;
            if (writer != null) {
                writers.add(writer.asType(MethodType.methodType(void.class, Object.class, ObjectOutputStream.class)));
            }
        }
        return writers.toArray(MethodHandle[]::new);
    }

    // By name, because the module jdk.unsupported may be left out of a runtime.
    private static @Nullable MethodHandle writerOf(Class<?> declaring) {
        try {
            Class<?> factory = Class.forName("sun.reflect.ReflectionFactory");
            return (MethodHandle) factory.getMethod("defaultWriteObjectForSerialization", Class.class)
                    .invoke(factory.getMethod("getReflectionFactory").invoke(null), declaring);
        } catch (ReflectiveOperationException absent) {
            return null;
        }
    }

    private static final class FieldStream extends ObjectOutputStream {
        final Fields fields = new Fields();

        /** Unlike the public constructor, the one that this calls makes no buffers. */
        FieldStream() throws IOException {}

        @Override
        public PutField putFields() {
            return fields;
        }

        @Override
        public void writeFields() {}
    }

    private static final class Fields extends ObjectOutputStream.PutField {
        private @Nullable Object dependent;
        private @Nullable Object source;
        private @Nullable Object secondSource;
        private @Nullable Object function;

        @Nullable
        AsyncStage stage(Class<?> type) {
            if (!(dependent instanceof CompletableFuture<?> future) || function == null) {
                return null;
            }
            List<CompletableFuture<?>> sources = List.of();
            if (source instanceof CompletableFuture<?> first) {
                sources = secondSource instanceof CompletableFuture<?> second ? List.of(first, second) : List.of(first);
            }
            return new AsyncStage(type, future, sources, function);
        }

        @Override
        public void put(String name, @Nullable Object value) {
            switch (name) {
                case "dep" -> dependent = value;
                case "src" -> source = value;
                case "snd" -> secondSource = value;
                case "fn" -> function = value;
                default -> {}
            }
        }

        @Override
        public void put(String name, boolean value) {}

        @Override
        public void put(String name, byte value) {}

        @Override
        public void put(String name, char value) {}

        @Override
        public void put(String name, short value) {}

        @Override
        public void put(String name, int value) {}

        @Override
        public void put(String name, long value) {}

        @Override
        public void put(String name, float value) {}

        @Override
        public void put(String name, double value) {}

        @Override
        @SuppressWarnings("removal")
        public void write(ObjectOutput out) {}
    }
}
