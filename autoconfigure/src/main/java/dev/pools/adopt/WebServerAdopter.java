package dev.pools.adopt;

import dev.pools.control.ManagedPool;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.web.context.WebServerApplicationContext;
import org.springframework.boot.web.embedded.jetty.JettyWebServer;
import org.springframework.boot.web.embedded.tomcat.TomcatWebServer;
import org.springframework.context.ApplicationContext;
import org.springframework.context.ApplicationListener;
import org.springframework.context.event.ContextRefreshedEvent;
import org.springframework.util.ClassUtils;

/**
 * Adopts the embedded web server's pool once it has started. Boot 4 moved the servers' types into modules that may be
 * absent, so no signature here names one.
 */
public final class WebServerAdopter implements ApplicationListener<ContextRefreshedEvent> {

    public static final String BOOT_3 = "org.springframework.boot.web.context.WebServerApplicationContext";
    public static final String BOOT_4 = "org.springframework.boot.web.server.context.WebServerApplicationContext";
    public static final String BOOT_4_TOMCAT = "org.springframework.boot.tomcat.TomcatWebServer";
    public static final String BOOT_4_JETTY = "org.springframework.boot.jetty.JettyWebServer";

    private final ApplicationContext context;
    private final Adoption adoption;

    public WebServerAdopter(ApplicationContext context, Adoption adoption) {
        this.context = context;
        this.adoption = adoption;
    }

    @Override
    public void onApplicationEvent(ContextRefreshedEvent event) {
        if (event.getApplicationContext().equals(context)) {
            adoption.offer("tomcat", this::tomcat);
            adoption.offer("jetty", this::jetty);
        }
    }

    private @Nullable ManagedPool tomcat() {
        if (isPresent(BOOT_3) && server() instanceof TomcatWebServer server) {
            return TomcatPool.of(server.getTomcat());
        }
        return isPresent(BOOT_4_TOMCAT) && server() instanceof org.springframework.boot.tomcat.TomcatWebServer server
                ? TomcatPool.of(server.getTomcat())
                : null;
    }

    private @Nullable ManagedPool jetty() {
        if (isPresent(BOOT_3) && server() instanceof JettyWebServer server) {
            return JettyPool.of(server.getServer(), context.getEnvironment());
        }
        return isPresent(BOOT_4_JETTY) && server() instanceof org.springframework.boot.jetty.JettyWebServer server
                ? JettyPool.of(server.getServer(), context.getEnvironment())
                : null;
    }

    /** Returns null in a WAR: the container's pool is shared with other applications, and not ours to size. */
    private @Nullable Object server() {
        if (isPresent(BOOT_3) && context instanceof WebServerApplicationContext web) {
            return web.getWebServer();
        }
        return isPresent(BOOT_4)
                        && context
                                instanceof org.springframework.boot.web.server.context.WebServerApplicationContext web
                ? web.getWebServer()
                : null;
    }

    private static boolean isPresent(String className) {
        return ClassUtils.isPresent(className, WebServerAdopter.class.getClassLoader());
    }
}
