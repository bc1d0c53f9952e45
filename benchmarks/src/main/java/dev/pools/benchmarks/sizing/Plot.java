package dev.pools.benchmarks.sizing;

import dev.pools.benchmarks.sizing.ShiftingLoad.Phase;
import java.util.List;
import java.util.Locale;
import java.util.function.DoubleUnaryOperator;

/** An SVG with one row for each contestant: its throughput and its threads, each over those of the best fixed size. */
final class Plot {

    private static final int LEFT = 190;
    private static final int TOP = 74;
    private static final int PANEL_WIDTH = 380;
    private static final int PANEL_HEIGHT = 72;
    private static final int COLUMN = PANEL_WIDTH + 50;
    private static final int ROW = PANEL_HEIGHT + 18;

    private final List<Phase> phases;
    private final LoadedPool best;
    private final StringBuilder svg = new StringBuilder();

    /** A vertical axis, which maps a value to the range from 0 to 1. */
    private record Axis(DoubleUnaryOperator scale, List<Integer> ticks) {

        double y(double value) {
            return PANEL_HEIGHT * (1 - Math.min(1, scale.applyAsDouble(value)));
        }
    }

    private static final Axis RATE = new Axis(rate -> rate / 1500, List.of(0, 500, 1000));
    private static final Axis THREADS =
            new Axis(size -> Math.log(size) / Math.log(Contestants.MAX_SIZE), List.of(1, 10, 100));

    Plot(List<Phase> phases, LoadedPool best) {
        this.phases = phases;
        this.best = best;
    }

    String of(List<LoadedPool> pools) {
        int height = TOP + pools.size() * ROW + 10;
        add(
                "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 %d %d' font-family='sans-serif' font-size='11'>",
                LEFT + 2 * COLUMN - 30, height);
        add("<rect width='100%%' height='100%%' fill='white'/>");
        add("<text x='10' y='20' font-size='13'>Grey: the best fixed size of each phase</text>");
        heading(LEFT, "Tasks completed a second", height);
        heading(LEFT + COLUMN, "Threads (log scale)", height);
        for (int row = 0; row < pools.size(); row++) {
            // The adaptive pool runs last and is shown first.
            LoadedPool pool = pools.get(pools.size() - 1 - row);
            int top = TOP + row * ROW;
            String colour = row == 0 ? "#c2410c" : "#1d4ed8";
            add("<text x='10' y='%d' font-size='13'>%s</text>", top + PANEL_HEIGHT / 2, pool.name);
            panel(LEFT, top, RATE, best.completed, pool.completed, colour);
            panel(LEFT + COLUMN, top, THREADS, best.sizes, pool.sizes, colour);
        }
        return svg + "</svg>\n";
    }

    private void heading(int left, String title, int height) {
        add("<text x='%d' y='44' font-size='13' font-weight='bold'>%s</text>", left, title);
        int second = 0;
        for (Phase phase : phases) {
            double middle = left + x(second + phase.seconds() / 2.0);
            add("<text x='%.1f' y='64' text-anchor='middle'>%s</text>", middle, phase.name());
            second += phase.seconds();
            add("<path d='M%.1f %dV%d' stroke='#999' stroke-dasharray='3'/>", left + x(second), TOP, height - 26);
            add("<text x='%.1f' y='%d' text-anchor='middle'>%d s</text>", left + x(second), height - 12, second);
        }
    }

    private void panel(int left, int top, Axis axis, List<Integer> reference, List<Integer> values, String colour) {
        add("<g transform='translate(%d %d)'>", left, top);
        for (int tick : axis.ticks) {
            add("<path d='M0 %.1fH%d' stroke='#e5e5e5'/>", axis.y(tick), PANEL_WIDTH);
            add("<text x='-5' y='%.1f' text-anchor='end' fill='#555'>%d</text>", axis.y(tick) + 4, tick);
        }
        line(axis, reference, "#bbb", 3);
        line(axis, values, colour, 1.3);
        add("</g>");
    }

    private void line(Axis axis, List<Integer> values, String colour, double width) {
        StringBuilder points = new StringBuilder();
        for (int second = 0; second < values.size(); second++) {
            points.append(String.format(Locale.ROOT, "%.0f,%.0f ", x(second + 0.5), axis.y(values.get(second))));
        }
        add("<polyline fill='none' stroke='%s' stroke-width='%.1f' points='%s'/>", colour, width, points);
    }

    private double x(double second) {
        return second * PANEL_WIDTH / best.completed.size();
    }

    @SuppressWarnings("AnnotateFormatMethod") // The annotation would need a jar of its own.
    private void add(String format, Object... values) {
        svg.append(String.format(Locale.ROOT, format, values)).append('\n');
    }
}
