package dev.pools.sizing;

import java.util.Locale;

/** The words that go into a pool's history. */
final class Reasons {

    private Reasons() {}

    static String idle(double seconds) {
        return text("idle for %.0f s", seconds);
    }

    static String spare(double busy, double seconds) {
        return text("%.1f threads were busy on average for %.0f s", busy, seconds);
    }

    static String tryMore(Sample sample, int proposed) {
        return text(
                "trying more threads: %d tasks wait, %d were turned away, and the load would occupy %d",
                sample.occupancy().backlog(), sample.flow().turnedAway(), proposed);
    }

    static String tryFewer(Measurement baseline) {
        return "trying whether fewer threads do as well: " + result(baseline);
    }

    static String tryBetween(Comparison probe) {
        return "trying a size in between: " + result(probe.trial()) + ", " + result(probe.baseline());
    }

    static String tryFurther(Comparison probe) {
        return "too close to call, so trying more threads: " + result(probe.trial()) + ", " + result(probe.baseline());
    }

    static String undone(Comparison probe) {
        return "the step did not pay: " + result(probe.trial()) + ", " + result(probe.baseline());
    }

    static String moreFailures(Comparison probe) {
        return text(
                "failures rose from %.0f%% to %.0f%% on %d threads",
                100 * probe.baseline().failureShare(),
                100 * probe.trial().failureShare(),
                probe.trial().size());
    }

    static String collapsed() {
        return "trying far fewer threads: tasks suddenly take many times as long";
    }

    static String noLongerComputing() {
        return "trying more threads: tasks no longer compute, and take many times as long";
    }

    static String sharing(double factor) {
        return text("others seem to fill the same downstream: tasks take %.1f times as long as they can", factor);
    }

    static String shareMoved(double from, double to) {
        return text("this pool's share of the downstream has gone from about %.0f to %.0f threads", from, to);
    }

    static String returning(int size) {
        return text("on the way back to %d threads", size);
    }

    static String stalled(double seconds) {
        return text("tasks wait, and none has ended for %.0f s", seconds);
    }

    private static String result(Measurement measured) {
        return text("%d threads gave %.1f successful tasks a second", measured.size(), measured.throughput());
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would need a jar of its own.
    private static String text(String format, Object... values) {
        return String.format(Locale.ROOT, format, values);
    }
}
