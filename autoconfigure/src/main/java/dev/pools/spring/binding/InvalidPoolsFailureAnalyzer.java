package dev.pools.spring.binding;

import java.util.stream.Collectors;
import org.springframework.boot.diagnostics.AbstractFailureAnalyzer;
import org.springframework.boot.diagnostics.FailureAnalysis;

/** Shows the mistakes in place of a stack trace. */
final class InvalidPoolsFailureAnalyzer extends AbstractFailureAnalyzer<InvalidPoolsException> {

    @Override
    protected FailureAnalysis analyze(Throwable rootFailure, InvalidPoolsException cause) {
        String description = cause.problems().stream()
                .map(problem -> "%n%n    %s".formatted(problem))
                .collect(Collectors.joining("", "The thread pools cannot be made as configured:", ""));
        return new FailureAnalysis(description, "Correct the properties above.", cause);
    }
}
