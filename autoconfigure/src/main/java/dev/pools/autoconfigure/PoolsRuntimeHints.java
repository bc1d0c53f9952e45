package dev.pools.autoconfigure;

import dev.pools.adopt.WebServerAdopter;
import dev.pools.engine.ScheduledPool;
import dev.pools.engine.StandardPool;
import org.jspecify.annotations.Nullable;
import org.springframework.aot.hint.RuntimeHints;
import org.springframework.aot.hint.RuntimeHintsRegistrar;

/** What a native image must keep because it is reached by name. */
final class PoolsRuntimeHints implements RuntimeHintsRegistrar {

    @Override
    public void registerHints(RuntimeHints hints, @Nullable ClassLoader loader) {
        hints.resources().registerPattern("dev/pools/actuate/page/*");
        hints.reflection()
                // The pools' beans are registered at run time, so the build does not see their classes.
                .registerType(StandardPool.class)
                .registerType(ScheduledPool.class)
                // Whether these are present decides what propagate-context carries.
                .registerTypeIfPresent(loader, "org.slf4j.MDC")
                .registerTypeIfPresent(loader, "io.micrometer.context.ContextSnapshotFactory")
                // And whether these are, where the web server is looked for.
                .registerTypeIfPresent(loader, WebServerAdopter.BOOT_3)
                .registerTypeIfPresent(loader, WebServerAdopter.BOOT_4)
                .registerTypeIfPresent(loader, WebServerAdopter.BOOT_4_TOMCAT)
                .registerTypeIfPresent(loader, WebServerAdopter.BOOT_4_JETTY);
    }
}
