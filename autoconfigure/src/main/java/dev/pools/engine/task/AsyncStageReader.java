package dev.pools.engine.task;

import java.io.IOException;
import java.io.ObjectOutputStream;
import java.io.ObjectStreamClass;
import java.io.OutputStream;
import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.concurrent.atomic.AtomicReferenceArray;
import java.util.function.BiFunction;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the future and the function inside the task that a {@link CompletableFuture} gives to an executor. The JDK has no
 * getter for them, and reflection would need a JVM flag. But the task is serializable, and an {@link ObjectOutputStream}
 * shows each field to {@code replaceObject}. This one notes them, and writes nothing anywhere.
 *
 * <p>The order of the fields is the JDK's private affair, so the reader tries itself out first, and reads nothing on a
 * JVM where that fails.
 */
public final class AsyncStageReader {

    private static final int SPARE_STREAMS = 64;

    /** A stream is costly to make. They are kept here and not by thread, since a virtual thread would use one once. */
    private final AtomicReferenceArray<@Nullable FieldStream> spares = new AtomicReferenceArray<>(SPARE_STREAMS * 16);

    private volatile @Nullable Boolean works;

    /** Returns null if the task is not the JDK's own, or cannot be read. */
    @Nullable
    AsyncStage read(Object task) {
        if (works == null) {
            works = passesSelfTest();
        }
        return works && task.getClass().getClassLoader() == null ? readFields(task) : null;
    }

    private boolean passesSelfTest() {
        List<Runnable> tasks = new ArrayList<>();
        Supplier<Integer> supplier = () -> 1;
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        CompletableFuture<Integer> left = CompletableFuture.completedFuture(1);
        CompletableFuture<Integer> right = CompletableFuture.completedFuture(2);
        CompletableFuture<Integer> first = CompletableFuture.supplyAsync(supplier, tasks::add);
        CompletableFuture<Integer> later = left.thenCombineAsync(right, sum, tasks::add);
        return new AsyncStage(tasks.get(0).getClass(), first, List.of(), supplier).equals(readFields(tasks.get(0)))
                && new AsyncStage(tasks.get(1).getClass(), later, List.of(left, right), sum)
                        .equals(readFields(tasks.get(1)));
    }

    private @Nullable AsyncStage readFields(Object task) {
        // Spaced out, so that two threads seldom write to one cache line.
        int slot = (int) (Thread.currentThread().getId() % SPARE_STREAMS) * 16;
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
                sources = sources.isEmpty() ? List.of(future) : List.of(sources.get(0), future);
            }
            return null;
        }

        @Override
        protected void writeClassDescriptor(ObjectStreamClass descriptor) {}
    }
}
