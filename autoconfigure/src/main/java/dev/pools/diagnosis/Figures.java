package dev.pools.diagnosis;

import static java.util.stream.Collectors.joining;

import dev.pools.settings.SettingValues;
import java.math.BigDecimal;
import java.time.Duration;
import java.util.Collection;

/** Writes numbers and names for people who read them in a hurry. */
final class Figures {

    private Figures() {}

    /** Rounds to three digits. */
    static String figure(double value) {
        // Not new BigDecimal(value), whose exact expansion is slow, and this runs for every open finding at every tick.
        int scale = value == 0 ? 0 : 2 - (int) Math.floor(Math.log10(Math.abs(value)));
        return BigDecimal.valueOf(Math.round(value * Math.pow(10, scale)), scale)
                .stripTrailingZeros()
                .toPlainString();
    }

    static String time(double seconds) {
        if (seconds < 1) {
            return figure(seconds * 1000) + " ms";
        }
        return seconds < 120 ? figure(seconds) + " s" : figure(seconds / 60) + " min";
    }

    static String time(Duration duration) {
        return time(seconds(duration));
    }

    static double seconds(Duration duration) {
        return duration.getSeconds() + duration.getNano() / 1e9;
    }

    static String percent(double share) {
        return Math.round(100 * share) + "%";
    }

    /** Quotes a name that came from the application or its users, so that it stays one short line of text. */
    static String quote(String name) {
        return "'" + SettingValues.printable(name) + "'";
    }

    static String quoteSome(Collection<String> names) {
        return names.stream().limit(3).map(Figures::quote).collect(joining(", "))
                + (names.size() > 3 ? " and " + (names.size() - 3) + " more" : "");
    }

    static String frame(StackTraceElement frame) {
        String type = frame.getClassName().substring(frame.getClassName().lastIndexOf('.') + 1);
        return type + "." + frame.getMethodName()
                + (frame.getFileName() == null ? "" : " (" + frame.getFileName() + ":" + frame.getLineNumber() + ")");
    }

    static String rounded(double count, String noun) {
        String figure = figure(count);
        return figure + " " + noun + (figure.equals("1") ? "" : "s");
    }

    static String count(long count, String noun) {
        return count + " " + noun + (count == 1 ? "" : "s");
    }
}
