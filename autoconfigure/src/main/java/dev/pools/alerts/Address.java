package dev.pools.alerts;

import static java.nio.charset.StandardCharsets.UTF_8;

import java.net.URI;
import java.net.http.HttpRequest;
import java.util.Base64;
import java.util.Map;
import java.util.TreeMap;

/** A webhook's URL and request headers. Both may be credentials, so no error quotes either. */
final class Address {

    private static final String AUTHORIZATION = "Authorization";

    final URI url;
    final Map<String, String> headers = new TreeMap<>(String.CASE_INSENSITIVE_ORDER);

    /** @param key the webhook's prefix in the configuration */
    Address(String key, AlertProperties.Target target) {
        URI written;
        try {
            written = HttpRequest.newBuilder(URI.create(target.url())).build().uri();
        } catch (IllegalArgumentException quotesTheUrl) {
            throw new IllegalArgumentException(key + ".url must be a whole http or https URL");
        }
        target.headers().forEach((name, value) -> addHeader(key, name, value.strip()));
        String user = written.getUserInfo();
        if (user == null) {
            this.url = written;
            return;
        }
        // The JDK's client accepts user:password@ in a URL, but does not send it.
        if (headers.containsKey(AUTHORIZATION)) {
            throw new IllegalArgumentException(key + " has a user in its url and an Authorization header; keep one");
        }
        String credentials = user.contains(":") ? user : user + ":";
        headers.put(AUTHORIZATION, "Basic " + Base64.getEncoder().encodeToString(credentials.getBytes(UTF_8)));
        this.url = URI.create(target.url().replaceFirst("//[^@]*@", "//"));
    }

    private void addHeader(String key, String name, String value) {
        try {
            HttpRequest.newBuilder().header(name, value);
        } catch (IllegalArgumentException quotesTheValue) {
            throw new IllegalArgumentException(
                    key + ".headers." + name + " cannot be sent: the HTTP client sets"
                            + " Connection, Content-Length, Expect, Host and Upgrade itself, and a value is one line of Latin-1 text");
        }
        headers.put(name, value);
    }
}
