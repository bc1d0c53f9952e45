package dev.pools.engine.task;

import java.util.ArrayList;
import java.util.List;
import java.util.concurrent.CompletableFuture;
import java.util.function.BiFunction;
import java.util.function.Function;
import java.util.function.Supplier;
import org.jspecify.annotations.Nullable;

/**
 * Finds the future and the function inside the task that a {@link CompletableFuture} gives to an executor. The JDK has no
 * getter for them, and reflection would need a JVM flag. Both ways that need none rest on the JDK's private affairs, so the
 * reader tries each on known stages first, and reads nothing on a JVM where neither gives the right answer.
 */
public final class AsyncStageReader {

    private volatile @Nullable Function<Object, @Nullable AsyncStage> way;

    /** Returns null if the task is not the JDK's own, or cannot be read. */
    @Nullable
    AsyncStage read(Object task) {
        Function<Object, @Nullable AsyncStage> chosen = way;
        if (chosen == null) {
            chosen = choose();
            way = chosen;
        }
        return task.getClass().getClassLoader() == null ? chosen.apply(task) : null;
    }

    private static Function<Object, @Nullable AsyncStage> choose() {
        StageFields quick = new StageFields();
        if (works(quick::read)) {
            return quick::read;
        }
        StageStreams slow = new StageStreams();
        return works(slow::read) ? slow::read : _ -> null;
    }

    static boolean works(Function<Object, @Nullable AsyncStage> way) {
        List<Runnable> tasks = new ArrayList<>();
        Supplier<Integer> supplier = () -> 1;
        BiFunction<Integer, Integer, Integer> sum = Integer::sum;
        CompletableFuture<Integer> left = CompletableFuture.completedFuture(1);
        CompletableFuture<Integer> right = CompletableFuture.completedFuture(2);
        CompletableFuture<Integer> first = CompletableFuture.supplyAsync(supplier, tasks::add);
        CompletableFuture<Integer> later = left.thenCombineAsync(right, sum, tasks::add);
        return new AsyncStage(tasks.get(0).getClass(), first, List.of(), supplier).equals(way.apply(tasks.get(0)))
                && new AsyncStage(tasks.get(1).getClass(), later, List.of(left, right), sum)
                        .equals(way.apply(tasks.get(1)));
    }
}
