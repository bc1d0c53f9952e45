package dev.pools.sizing;

/**
 * How much single run times differ, judged by the steps from one sample to the next. The swings of a downstream that a
 * fleet overloads last longer than a sample, so unlike a few very slow tasks they hardly count.
 *
 * @param last the tasks of the latest sample in which any ended
 * @param variance the moving average of what the steps suggest, as a share of the squared mean
 */
record Unevenness(Measurement last, double variance) {

    static final Unevenness NONE = new Unevenness(Measurement.NONE, 1);

    private static final double SMOOTHING = 0.01;

    Unevenness after(Sample sample, LoadSignals before) {
        // After a rise the usual run time lags behind, and every step would look huge beside it.
        double mean = Math.max(before.usual().meanRunSeconds(), before.latest().meanRunSeconds());
        Measurement now = Measurement.NONE.plus(sample);
        if (now.ended() == 0 || last.ended() == 0 || mean == 0) {
            return now.ended() == 0 ? this : new Unevenness(now, variance);
        }
        double step = (now.meanRunSeconds() - last.meanRunSeconds()) / mean;
        double suggested = step * step / (1 / now.ended() + 1 / last.ended());
        return new Unevenness(now, variance + SMOOTHING * (suggested - variance));
    }

    /** Returns the standard deviation of run times, as a share of their mean. */
    double variation() {
        return Math.sqrt(variance);
    }
}
