package dev.pools.settings;

import static dev.pools.settings.SettingValues.uniform;
import static java.util.Map.entry;

import dev.pools.Setting;
import java.util.Map;
import java.util.StringJoiner;
import java.util.regex.Pattern;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** Finds the setting that the writer of an unknown key probably meant. */
final class KeyNames {

    private static final Pattern CAMEL_CASE = Pattern.compile("[a-z]+[A-Z][A-Za-z]*");
    private static final int LONGEST_KEY = 100;
    private static final int MOST_TYPOS = 3;

    /** What the JDK, Spring, Tomcat, DynamicTp and Hippo4j call the same things. */
    private static final Map<Setting<?>, String> OTHER_NAMES = Map.ofEntries(
            entry(Setting.TYPE, "executortype"),
            entry(Setting.CORE_SIZE, "corepoolsize poolsize size core minsize minthreads"),
            entry(Setting.MAX_SIZE, "maximumpoolsize maxpoolsize maximumsize max maxthreads"),
            entry(Setting.KEEP_ALIVE, "keepalivetime keepaliveseconds idletimeout unit timeunit"),
            entry(Setting.PRESTART_CORE_THREADS, "prestartallcorethreads prestart"),
            entry(Setting.QUEUE_CAPACITY, "queuesize capacity maxqueuesize"),
            entry(Setting.QUEUE_TYPE, "blockingqueue workqueue queue"),
            entry(Setting.THREAD_NAME_PREFIX, "threadname prefix"),
            entry(Setting.THREAD_PRIORITY, "priority"),
            entry(Setting.REJECTION_POLICY, "rejectedhandlertype rejectedhandler rejectedexecutionhandler policy"),
            entry(Setting.RUN_TIMEOUT, "timeout"),
            entry(Setting.STUCK_AFTER, "executetimeout"));

    private KeyNames() {}

    /** Answers in camelCase if asked in camelCase, as the endpoint's callers do. */
    static String advice(String key) {
        String written = key.substring(0, Math.min(key.length(), LONGEST_KEY));
        String uniform = uniform(written);
        if (uniform.contains("shutdown") || uniform.contains("termination")) {
            return "A pool drains at shutdown, within spring.lifecycle.timeout-per-shutdown-phase, unless"
                    + " await-termination is false.";
        }
        boolean camelCase = CAMEL_CASE.matcher(written).matches();
        Setting<?> meant = nearest(uniform);
        if (meant == null) {
            meant = nearest(uniform(written.substring(written.lastIndexOf('.') + 1)));
        }
        if (meant != null) {
            return "Did you mean '" + (camelCase ? meant.camelCaseKey() : meant.key()) + "'?";
        }
        StringJoiner all = new StringJoiner(", ", "The settings are ", ".");
        for (Setting<?> setting : Setting.all()) {
            all.add(camelCase ? setting.camelCaseKey() : setting.key());
        }
        return all.toString();
    }

    private static @Nullable Setting<?> nearest(String uniform) {
        Setting<?> nearest = null;
        int fewest = MOST_TYPOS + 1;
        for (Setting<?> setting : Setting.all()) {
            for (String name : (uniform(setting.key()) + " " + OTHER_NAMES.getOrDefault(setting, "")).split(" ", -1)) {
                int edits = edits(uniform, name);
                if (!name.isEmpty() && edits < fewest && edits <= name.length() / 3) {
                    nearest = setting;
                    fewest = edits;
                }
            }
        }
        return nearest;
    }

    /** Returns the Levenshtein distance. */
    private static int edits(String from, String to) {
        int[] row = IntStream.rangeClosed(0, to.length()).toArray();
        for (int i = 1; i <= from.length(); i++) {
            int diagonal = row[0];
            row[0] = i;
            for (int j = 1; j <= to.length(); j++) {
                int replace = diagonal + (from.charAt(i - 1) == to.charAt(j - 1) ? 0 : 1);
                diagonal = row[j];
                row[j] = Math.min(replace, Math.min(row[j], row[j - 1]) + 1);
            }
        }
        return row[to.length()];
    }
}
