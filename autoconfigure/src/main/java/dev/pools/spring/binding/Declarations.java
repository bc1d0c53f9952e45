package dev.pools.spring.binding;

import static dev.pools.settings.SettingValues.uniform;

import dev.pools.Setting;
import dev.pools.settings.SettingValues;
import dev.pools.settings.SettingsRules;
import java.util.ArrayList;
import java.util.HashSet;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.Optional;
import java.util.Set;
import java.util.regex.Pattern;
import org.jspecify.annotations.Nullable;
import org.springframework.boot.context.properties.source.ConfigurationPropertySource;
import org.springframework.core.env.ConfigurableEnvironment;

/**
 * Sorts the properties under {@code pools} by pool and setting. Binding them to a map would make two pools of
 * {@code order-sync} and {@code POOLS_ORDERSYNC_MAXSIZE}.
 */
public final class Declarations {

    private static final String DEFAULTS = "defaults";
    private static final Set<String> RESERVED =
            Set.of("taskexecutor", "taskscheduler", "applicationtaskexecutor", "bootstrapexecutor");
    private static final List<String> APPLICATION_WIDE =
            List.of("default-executor", "default-scheduler", "reload-interval", "adopt", "findings", "alerts");
    // Boot passes over the characters it does not know, so it would read pools.caf\u00e9 as the pool "caf".
    private static final Pattern READABLE_KEY = Pattern.compile("[^.]*(\\.[\\w.\\[\\]-]*)?");
    private static final Pattern NAME = Pattern.compile("[A-Za-z][\\w-]*");

    private final Map<String, Declaration> pools = new LinkedHashMap<>();
    private final Set<String> named = new HashSet<>(Set.of(DEFAULTS));
    private final List<String> ignored = new ArrayList<>();
    private final Problems problems;
    private @Nullable Property defaultExecutor;
    private @Nullable Property defaultScheduler;

    Declarations(ConfigurableEnvironment environment, Problems problems) {
        this.problems = problems;
        List<ConfigurationPropertySource> sources = Property.sources(environment);
        List<Property> properties = Property.under("pools", sources);
        for (Property property : properties) {
            if (!property.variable() && !property.path().isEmpty()) {
                named.add(uniform(property.path().getFirst()));
            }
        }
        properties.forEach(this::sort);
        Property.under("management.pools", sources).forEach(this::checkApplicationWide);
    }

    /** Returns what {@code pools.defaults} says. */
    Map<Setting<?>, Property> defaults() {
        Declaration defaults = pools.get(DEFAULTS);
        return defaults == null ? Map.of() : defaults.properties();
    }

    List<Declaration> pools() {
        List<Declaration> declared = new ArrayList<>(pools.values());
        declared.remove(pools.get(DEFAULTS));
        return declared;
    }

    @Nullable
    public Property defaultExecutor() {
        return defaultExecutor;
    }

    @Nullable
    public Property defaultScheduler() {
        return defaultScheduler;
    }

    /** Returns why some environment variables and system properties that look like ours were passed over. */
    public List<String> ignored() {
        return ignored;
    }

    private void sort(Property property) {
        List<String> path = property.path();
        if (path.size() < 2) {
            sortBareName(property);
            return;
        }
        int words = property.variable() ? wordsInName(path) : 1;
        String name = String.join("-", path.subList(0, words));
        String key = String.join(property.variable() ? "-" : ".", path.subList(words, path.size()));
        if (property.variable()) {
            name = name.toLowerCase(Locale.ROOT);
        }
        Optional<Setting<?>> setting = SettingValues.find(key);
        if (!NAME.matcher(name).matches()
                || !READABLE_KEY.matcher(property.key()).matches()) {
            unknown(
                    property,
                    "Write pools.<name>.<key>, with a name of ASCII letters, digits and dashes, a letter first.");
        } else if (setting.isPresent()) {
            requireAgreement(declare(name, property).add(setting.get(), property), property);
        } else {
            unknown(property, SettingValues.unknownKey(key));
        }
    }

    /** Between two spellings of a key in one source, nothing says which takes precedence. */
    private void requireAgreement(Property first, Property second) {
        if (first.source().equals(second.source())
                && !first.text().strip().equals(second.text().strip())) {
            problems.add(second, "The same key has another value in " + first + ". Keep one of the two.");
        }
    }

    /** Refuses a key under {@code management.pools} that is in no known group. Each group checks its own keys. */
    private void checkApplicationWide(Property property) {
        String first = property.path().isEmpty() ? "" : property.path().getFirst();
        String key = uniform(property.variable() ? String.join("", property.path()) : first);
        if (defaultExecutor == null && uniform(String.join("", property.path())).equals("defaultexecutor")) {
            defaultExecutor = property;
        }
        if (defaultScheduler == null
                && uniform(String.join("", property.path())).equals("defaultscheduler")) {
            defaultScheduler = property;
        }
        boolean known = false;
        for (String group : APPLICATION_WIDE) {
            known |= property.variable() ? key.startsWith(uniform(group)) : key.equals(uniform(group));
        }
        if (!known && !first.isEmpty()) {
            // Without its value, which may be a webhook's secret.
            unknown(
                    property.withText("***"),
                    "'" + SettingValues.printable(first) + "' is not under management.pools: use one of "
                            + APPLICATION_WIDE + ".");
        }
    }

    private void sortBareName(Property property) {
        String name = String.join("", property.path());
        boolean empty = property.text().isBlank();
        if (empty && name.isEmpty()) {
            return;
        }
        if (empty && NAME.matcher(name).matches() && !property.shared()) {
            declare(name, property);
        } else if (property.text().contains(":\u00a0")) {
            unknown(property, "A no-break space follows the colon, so YAML sees no key there. Type a plain space.");
        } else {
            String key = SettingValues.find(name).map(Setting::key).orElse("<key>");
            unknown(property, "Write pools.<name>." + key + " for one pool, or pools.defaults." + key + " for all.");
        }
    }

    /** POOLS_MAIL_QUEUE_TYPE is the type of the pool mail-queue if a file names one, else the queue-type of mail. */
    private int wordsInName(List<String> path) {
        int chosen = 1;
        for (int words = 2; words < Math.min(path.size(), SettingsRules.MAX_NAME_LENGTH); words++) {
            boolean rest = SettingValues.find(String.join("", path.subList(words, path.size())))
                    .isPresent();
            if (rest && named.contains(uniform(String.join("", path.subList(0, words))))) {
                chosen = words;
            }
        }
        return chosen;
    }

    private Declaration declare(String name, Property property) {
        String uniform = uniform(name);
        Declaration pool = pools.computeIfAbsent(uniform, _ -> new Declaration(property));
        pool.spelled(name);
        if (pools.size() > SettingsRules.MAX_POOLS + (pools.containsKey(DEFAULTS) ? 1 : 0)) {
            problems.add(property, "An application can have " + SettingsRules.MAX_POOLS + " pools: share some.");
            problems.throwIfAny();
        }
        String misnamed = pool.first().equals(property) ? whyMisnamed(uniform, property) : null;
        if (misnamed != null) {
            problems.add(property, misnamed);
        }
        return pool;
    }

    private static @Nullable String whyMisnamed(String uniform, Property property) {
        if (RESERVED.contains(uniform)) {
            return "Spring reserves this name: rename the pool. To make it the application's default executor, name"
                    + " it in management.pools.default-executor; for the default scheduler, in default-scheduler.";
        }
        if (uniform.equals("default")) {
            return "This would make a pool named 'default', from which nothing inherits. Write pools.defaults for"
                    + " keys that every pool inherits, or give the pool another name.";
        }
        // Boot puts brackets round a YAML key that is not a string.
        if (property.key().contains("pools[true]") || property.key().contains("pools[false]")) {
            return "YAML reads the names on, off, yes and no as true or false. Put the pool's name in quotes.";
        }
        return null;
    }

    private void unknown(Property property, String why) {
        if (property.shared()) {
            // Its value stays out of the log: it may be another program's secret.
            ignored.add(SettingValues.printable(property.key()) + " is ignored. " + why);
        } else {
            problems.add(property, why);
        }
    }
}
