package dev.pools.benchmarks.overload;

import java.util.List;
import java.util.Locale;
import java.util.Map;
import java.util.function.ToDoubleFunction;

/** An SVG of what ended in time, and of the median latency, as an overload comes and goes. */
final class Plot {

    private static final List<String> COLOURS = List.of("#c2410c", "#1d4ed8", "#15803d", "#737373");
    private static final int WIDTH = 380;
    private static final int HEIGHT = 190;
    private static final int TOP = 64;
    private static final double STEP_MILLIS = 500;

    private final StringBuilder svg = new StringBuilder();
    private final Map<String, Trial> trials;
    private final double overloadFrom;
    private final double overloadUntil;
    private final double length;

    /** Times are in milliseconds. */
    Plot(Map<String, Trial> trials, double overloadFrom, double overloadUntil, double length) {
        this.trials = trials;
        this.overloadFrom = overloadFrom;
        this.overloadUntil = overloadUntil;
        this.length = length;
    }

    String draw() {
        add("<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 880 284' font-family='sans-serif' font-size='12'>");
        add("<rect width='100%%' height='100%%' fill='white'/>");
        int left = 45;
        int index = 0;
        for (String name : trials.keySet()) {
            add("<text x='%d' y='18' fill='%s' font-weight='bold'>— %s</text>", left, COLOURS.get(index++), name);
            left += 7 * name.length() + 40;
        }
        panel(45, "Ended in time, % of the capacity", 125, 25, Trial::goodput);
        panel(485, "Median latency, ms (cut off at 300)", 300, 50, Trial::medianLatency);
        return svg + "</svg>\n";
    }

    private void panel(int left, String title, int most, int tick, ToDoubleFunction<Trial> figure) {
        add("<g transform='translate(%d %d)'>", left, TOP);
        add("<text y='-14' font-size='13' font-weight='bold'>%s</text>", title);
        add(
                "<rect x='%.0f' width='%.0f' height='%d' fill='#fef3c7'/>",
                x(overloadFrom), x(overloadUntil - overloadFrom), HEIGHT);
        for (int value = 0; value <= most; value += tick) {
            double y = HEIGHT * (1 - (double) value / most);
            add("<path d='M0 %.0fH%d' stroke='#ddd'/>", y, WIDTH);
            add("<text x='-6' y='%.0f' text-anchor='end'>%d</text>", y + 4, value);
        }
        for (int second = 0; second * 1_000 <= length; second += 2) {
            add("<text x='%.0f' y='%d' text-anchor='middle'>%d s</text>", x(second * 1_000), HEIGHT + 18, second);
        }
        List<Trial> lines = List.copyOf(trials.values());
        // The first is drawn last, on top.
        for (int index = lines.size() - 1; index >= 0; index--) {
            StringBuilder points = new StringBuilder();
            for (double at = 0; at < length; at += STEP_MILLIS) {
                double value = figure.applyAsDouble(lines.get(index).between(at, at + STEP_MILLIS));
                double y = Double.isNaN(value) ? 0 : HEIGHT * (1 - Math.min(1, value / most));
                points.append(String.format(Locale.ROOT, "%.0f,%.0f ", x(at + STEP_MILLIS / 2), y));
            }
            add("<polyline fill='none' stroke='%s' stroke-width='2' points='%s'/>", COLOURS.get(index), points);
        }
        add("</g>");
    }

    private double x(double millis) {
        return millis * WIDTH / length;
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would need a jar of its own.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
