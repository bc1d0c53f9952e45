package dev.pools.spring.reload;

import dev.pools.control.BackgroundThreads;
import dev.pools.control.ReloadStatus;
import dev.pools.settings.PoolsConfiguration;
import dev.pools.spring.binding.PoolsBinder;
import java.time.Duration;
import java.time.Instant;
import java.util.List;
import java.util.Set;
import java.util.TreeSet;
import java.util.concurrent.TimeUnit;
import java.util.concurrent.atomic.AtomicLong;
import java.util.function.Consumer;
import java.util.regex.Pattern;
import org.apache.commons.logging.Log;
import org.apache.commons.logging.LogFactory;
import org.jspecify.annotations.Nullable;
import org.springframework.beans.factory.SmartInitializingSingleton;
import org.springframework.core.NestedExceptionUtils;
import org.springframework.core.env.ConfigurableEnvironment;

/** Binds {@code pools.*} afresh, on request or at an interval, and applies all of it or none. */
public final class Reloader implements ReloadStatus, SmartInitializingSingleton, AutoCloseable {

    private static final Log LOG = LogFactory.getLog(Reloader.class);
    private static final Duration MIN_INTERVAL = Duration.ofMillis(100);
    /** How long a change must stay the same, so that a file is not applied while it is being written. */
    private static final Duration STABLE_FOR = Duration.ofMillis(200);
    /** How many reloads in a row may find it still changing before that counts as a failure. */
    private static final int MOST_UNSTABLE_READS = 5;

    /** How SnakeYAML, which the application need not have, marks a place in a file. */
    private static final Pattern YAML_MARK = Pattern.compile("(?m)^ in '\\w+', (line \\d+, column \\d+):$");

    private final ConfigurableEnvironment environment;
    private final Duration interval;
    private final Consumer<PoolsConfiguration> registry;
    private final Thread poller;
    private final AtomicLong successes = new AtomicLong();
    private final AtomicLong failures = new AtomicLong();

    private Loaded lastGood;
    private int unstableReads;
    private volatile @Nullable Failure failure;
    private volatile boolean closed;

    /** Creates a reloader that also reads the files again at this interval, unless it is zero. */
    public Reloader(ConfigurableEnvironment environment, Duration interval, Consumer<PoolsConfiguration> registry) {
        if (!interval.isZero() && interval.compareTo(MIN_INTERVAL) < 0) {
            throw new IllegalArgumentException(
                    "management.pools.reload-interval is " + interval + ". Use 100ms or more, or 0 for off.");
        }
        this.environment = environment;
        this.interval = interval;
        this.registry = registry;
        // lastGood is read only when the files are polled, so without an interval nothing is bound here.
        this.lastGood = interval.isZero() ? new Loaded(PoolsConfiguration.EMPTY, Set.of()) : Loaded.of(environment);
        this.poller = new BackgroundThreads("pools-reload-")
                .newThread(() -> BackgroundThreads.repeat(this::poll, () -> closed));
    }

    @Override
    public void afterSingletonsInstantiated() {
        if (!interval.isZero()) {
            poller.start();
        }
    }

    private void poll() throws InterruptedException {
        TimeUnit.NANOSECONDS.sleep(TimeUnit.NANOSECONDS.convert(interval));
        reload();
    }

    /** Applies the current configuration or, if it is invalid, keeps the last good one. */
    public synchronized void reload() {
        try {
            Loaded loaded = interval.isZero() ? Loaded.of(environment) : readFiles();
            if (loaded != null) {
                registry.accept(loaded.pools());
                lastGood = loaded;
                unstableReads = 0;
                succeeded();
            } else if (++unstableReads >= MOST_UNSTABLE_READS) {
                throw new IllegalStateException(
                        "A value under pools.* never reads the same twice. If it holds a ${random.*}, remove that.");
            }
        } catch (InterruptedException closing) {
            Thread.currentThread().interrupt();
        } catch (Throwable refused) {
            // Closing interrupts the reading of a file, which says nothing about the file.
            if (!closed) {
                failed(refused);
            }
        }
    }

    /** Returns null while the files are still changing. */
    private @Nullable Loaded readFiles() throws InterruptedException {
        Loaded loaded = Loaded.of(ConfigFiles.reread(environment));
        if (loaded.pools().equals(lastGood.pools())) {
            return loaded;
        }
        Set<String> lost = new TreeSet<>(lastGood.files());
        lost.removeAll(loaded.files());
        if (!lost.isEmpty()) {
            throw new IllegalStateException(
                    "Missing, empty or no longer imported: " + String.join(", ", lost) + ". Restore it, or restart.");
        }
        Thread.sleep(STABLE_FOR.toMillis());
        return loaded.equals(Loaded.of(ConfigFiles.reread(environment))) ? loaded : null;
    }

    private void succeeded() {
        if (failure != null) {
            LOG.info("The configuration of the pools is good again");
        }
        failure = null;
        successes.incrementAndGet();
    }

    private void failed(Throwable cause) {
        String message = describe(cause);
        Failure previous = failure;
        if (previous == null || !previous.message().equals(message)) {
            failure = new Failure(Instant.now(), message);
            LOG.warn("The pools keep their last good settings, because a reload failed: " + message);
        }
        failures.incrementAndGet();
    }

    private static String describe(Throwable failure) {
        Throwable cause = NestedExceptionUtils.getMostSpecificCause(failure);
        String message = failure.getMessage() + (cause.equals(failure) ? "" : ": " + cause.getMessage());
        // The YAML parser quotes the text at a mistake, which may be any password in the file.
        List<String> places = YAML_MARK
                .matcher(message)
                .results()
                .map(mark -> mark.group(1))
                .distinct()
                .toList();
        return places.isEmpty()
                ? message.replaceAll("[\\s\\p{Cc}]+", " ").strip()
                : "A config file is not valid YAML. Look at " + String.join(" and at ", places) + ".";
    }

    @Override
    public long successes() {
        return successes.get();
    }

    @Override
    public long failures() {
        return failures.get();
    }

    @Override
    public @Nullable Failure failure() {
        return failure;
    }

    @Override
    public void close() {
        closed = true;
        poller.interrupt();
    }

    private record Loaded(PoolsConfiguration pools, Set<String> files) {

        static Loaded of(ConfigurableEnvironment environment) {
            return new Loaded(new PoolsBinder(environment).configuration(), ConfigFiles.names(environment));
        }
    }
}
