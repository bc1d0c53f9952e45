package dev.pools.engine.task;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import org.jspecify.annotations.Nullable;

/**
 * Reads an async stage's fields with the JDK's public API alone, in a few hundred nanoseconds. The task is serializable, and
 * an {@link ObjectOutputStream} shows each field to {@code replaceObject}. This one notes them, and writes nothing anywhere.
 */
final class StageStreams {

    private static final int SPARE_STREAMS = 64;

    /** A stream is costly to make. They are kept here and not by thread, since a virtual thread would use one once. */
    private final AtomicReferenceArray<@Nullable FieldStream> spares = new AtomicReferenceArray<>(SPARE_STREAMS * 16);

    @Nullable
    AsyncStage read(Object task) {
        // Spaced out, so that two threads seldom write to one cache line.
        int slot = (int) (Thread.currentThread().threadId() % SPARE_STREAMS) * 16;
        try {
            FieldStream stream = spares.getAndSet(slot, null);
            stream = stream == null ? new FieldStream() : stream;
            AsyncStage stage = stream.read(task);
            spares.lazySet(slot, stream);
            return stage;
        } catch (IOException | RuntimeException | LinkageError unreadable) {
            return null;
        }
    }

    /** A superclass's fields come first, and each class's by name: the dependent, then the sources, then the function. */
    private static final class FieldStream extends ObjectOutputStream {
        private @Nullable Object task;
        private @Nullable CompletableFuture<?> dependent;
        private List<CompletableFuture<?>> sources = List.of();
        private @Nullable Object function;

        FieldStream() throws IOException {
            super(OutputStream.nullOutputStream());
            enableReplaceObject(true);
        }

        @Nullable
        AsyncStage read(Object task) throws IOException {
            this.task = task;
            // Unshared, which saves making an identity hash for it.
            writeUnshared(task);
            AsyncStage stage = dependent == null || function == null
                    ? null
                    : new AsyncStage(task.getClass(), dependent, sources, function);
            this.task = null;
            dependent = null;
            sources = List.of();
            function = null;
            reset();
            return stage;
        }

        @Override
        @SuppressWarnings("ReferenceEquality")
        protected @Nullable Object replaceObject(Object field) {
            if (field == task) {
                return field;
            }
            if (!(field instanceof CompletableFuture<?> future)) {
                // What comes before the dependent is a link to another stage, or a field that an agent has added.
                function = dependent == null ? null : field;
            } else if (dependent == null) {
                dependent = future;
            } else {
                sources = sources.isEmpty() ? List.of(future) : List.of(sources.getFirst(), future);
            }
            return null;
        }

        @Override
        protected void writeClassDescriptor(ObjectStreamClass descriptor) {}
    }
}
