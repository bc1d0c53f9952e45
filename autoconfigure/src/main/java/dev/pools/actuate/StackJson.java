package dev.pools.actuate;

import dev.pools.history.WorkerStack;
import java.util.List;
import java.util.stream.IntStream;

/** A stack as the endpoint shows it, whether it is a worker's, an incident's or an exception's. */
final class StackJson {

    private StackJson() {}

    static Json of(List<StackTraceElement> frames) {
        return new Json()
                .put(
                        "stack",
                        frames.stream().map(StackJson::withoutLoaderAndModule).toList())
                .put(
                        "applicationFrames",
                        IntStream.range(0, frames.size())
                                .filter(index -> WorkerStack.isApplication(frames.get(index)))
                                .boxed()
                                .toList());
    }

    private static StackTraceElement withoutLoaderAndModule(StackTraceElement frame) {
        return new StackTraceElement(
                frame.getClassName(), frame.getMethodName(), frame.getFileName(), frame.getLineNumber());
    }
}
