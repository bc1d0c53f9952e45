package dev.pools.diagnosis;

import dev.pools.Finding;
import dev.pools.Finding.Cause;
import dev.pools.diagnosis.SimulatedPool.Limit;
import dev.pools.diagnosis.SimulatedPool.Source;
import java.util.Arrays;
import java.util.List;
import java.util.SplittableRandom;
import java.util.stream.DoubleStream;
import java.util.stream.IntStream;

/** One incident of a known cause, drawn from a seed: the pool, its mix of tasks, a calm spell, and what then goes wrong. */
final class Drill {

    enum Trouble {
        TOO_SMALL(Cause.TOO_SMALL),
        SLOW_DOWNSTREAM(Cause.SLOW_DOWNSTREAM),
        FULL_DOWNSTREAM(Cause.FULL_DOWNSTREAM),
        HOG(Cause.HOG),
        FAILING_TASK(Cause.FAILING_TASK),
        CPU_BOUND(Cause.CPU_BOUND),
        DEADLOCK(Cause.DEADLOCK),
        HARMLESS_BURST(null),
        NONE(null);

        final Cause cause;

        Trouble(Cause cause) {
            this.cause = cause;
        }
    }

    final Trouble trouble;
    final SimulatedPool pool;
    /** The work at fault; null where none is. */
    String taskName;

    String tenant;
    /** Whether the pool is no larger than the downstream, so that nothing shows the limit until it has grown. */
    boolean needsAResize;

    private final SplittableRandom random;
    private final int threads;
    private final double usage;
    private final List<String> names;
    private final List<String> tenants;
    /** How many tasks can make progress at once. */
    private int servers;

    /** Draws the incident, and runs the pool up to the moment when it begins. */
    Drill(long seed) {
        random = new SplittableRandom(seed);
        trouble = Trouble.values()[(int) (seed % Trouble.values().length)];
        int core = (int) logUniform(4, 33);
        threads = random.nextInt(4) == 0 ? 2 * core : core;
        boolean shortQueue = trouble.cause != null && trouble != Trouble.DEADLOCK && random.nextInt(3) == 0;
        pool = new SimulatedPool(
                random.nextLong(), core, threads, (int) (shortQueue ? logUniform(50, 200) : logUniform(1000, 10_000)));
        usage = random.nextDouble(0.25, 0.7);
        names = IntStream.range(0, random.nextInt(trouble == Trouble.HOG ? 2 : 1, 7))
                .mapToObj(i -> "Service.job" + i)
                .toList();
        tenants = IntStream.range(0, random.nextInt(3) == 0 ? random.nextInt(3, 10) : 0)
                .mapToObj(i -> "tenant" + i)
                .toList();
        servers = core;
        drawLimit(core);
        drawMix();
        pool.run(random.nextInt(30, 121));
        begin();
    }

    private void drawLimit(int core) {
        if (trouble == Trouble.CPU_BOUND) {
            pool.limit = Limit.PROCESSORS;
            pool.capacity = servers = Math.max(2, (int) (core / random.nextDouble(1, 4)));
        } else if (trouble == Trouble.FULL_DOWNSTREAM) {
            pool.limit = random.nextBoolean() ? Limit.CONNECTIONS : Limit.SERVER;
            pool.thrashing = pool.limit == Limit.SERVER && random.nextBoolean() ? 0.1 : 0;
            needsAResize = random.nextInt(3) == 0;
            pool.capacity = needsAResize ? threads : Math.max(2, (int) (core / random.nextDouble(1.5, 4)));
            servers = Math.min(core, pool.capacity);
        }
    }

    private void drawMix() {
        double[] nameShares = shares(names.size());
        double[] tenantShares = shares(Math.max(1, tenants.size()));
        for (int n = 0; n < names.size(); n++) {
            double mean = logUniform(0.02, 0.4);
            double spread = random.nextDouble(0.1, 1);
            double failing = random.nextBoolean() ? 0.01 : 0;
            for (int t = 0; t < tenantShares.length; t++) {
                double busy = usage * servers * nameShares[n] * tenantShares[t];
                Source source = pool.add(names.get(n), tenants.isEmpty() ? null : tenants.get(t), busy / mean, mean);
                source.spread = spread;
                source.failing = failing;
            }
        }
    }

    private double[] shares(int count) {
        double[] weights =
                DoubleStream.generate(() -> logUniform(1, 5)).limit(count).toArray();
        double sum = Arrays.stream(weights).sum();
        return Arrays.stream(weights).map(weight -> weight / sum).toArray();
    }

    private void begin() {
        int most = pool.limit == Limit.NONE ? threads : pool.capacity;
        double demand = most * random.nextDouble(1.5, 4);
        switch (trouble) {
            case TOO_SMALL, FULL_DOWNSTREAM, CPU_BOUND -> multiplyRate(pool.sources, demand);
            case SLOW_DOWNSTREAM -> {
                taskName = random.nextInt(3) == 0 ? null : any(names);
                multiplyLength(taskName == null ? pool.sources : named(taskName), most * logUniform(1.5, 40));
            }
            case HOG -> beginHog(demand);
            case FAILING_TASK -> {
                taskName = any(names);
                double failing = random.nextDouble(0.5, 1);
                named(taskName).forEach(source -> source.failing = failing);
            }
            case DEADLOCK -> {
                taskName = "Parents.gather";
                Source parents = pool.add(taskName, null, random.nextBoolean() ? 0 : logUniform(0.2, 5), 0.05);
                parents.waitsForAChild = true;
                pool.submit(parents, threads + random.nextInt(2 * threads));
            }
            case HARMLESS_BURST -> {
                Source source = any(pool.sources);
                double spare = random.nextDouble(1, 6) * servers * (1 - usage);
                pool.submit(source, Math.min(800, (int) (spare / source.meanSeconds)));
            }
            case NONE -> {}
        }
    }

    private void beginHog(double demand) {
        if (tenants.isEmpty()) {
            taskName = any(names.stream()
                    .filter(name -> busy(named(name)) <= busy(pool.sources) / 2)
                    .toList());
            multiplyRate(named(taskName), demand);
            return;
        }
        tenant = any(tenants);
        List<Source> own = pool.sources.stream()
                .filter(source -> source.tenant.equals(tenant))
                .toList();
        if (random.nextBoolean()) {
            multiplyRate(own, demand);
        } else {
            multiplyLength(own, demand);
        }
    }

    /** Raises some sources' rates until the whole load would keep this many threads busy. */
    private void multiplyRate(List<Source> some, double demand) {
        double factor = factor(some, demand);
        some.forEach(source -> source.perSecond *= factor);
    }

    private void multiplyLength(List<Source> some, double demand) {
        double factor = factor(some, demand);
        some.forEach(source -> source.meanSeconds *= factor);
    }

    private double factor(List<Source> some, double demand) {
        return 1 + (demand - busy(pool.sources)) / busy(some);
    }

    private static double busy(List<Source> sources) {
        return sources.stream()
                .mapToDouble(source -> source.perSecond * source.meanSeconds)
                .sum();
    }

    private List<Source> named(String name) {
        return pool.sources.stream().filter(source -> source.name.equals(name)).toList();
    }

    private <T> T any(List<T> choices) {
        return choices.get(random.nextInt(choices.size()));
    }

    private double logUniform(double least, double most) {
        return Math.exp(random.nextDouble(Math.log(least), Math.log(most)));
    }

    /** Returns whether the most urgent finding now has the right cause, and names the work at fault if there is any. */
    boolean isDiagnosed() {
        Finding finding = pool.finding();
        return finding != null
                && finding.cause() == trouble.cause
                && (taskName == null || taskName.equals(finding.taskName()))
                && (tenant == null || tenant.equals(finding.tenant()));
    }

    /** Returns how many tasks have succeeded. The work at fault is left out where other work has to be saved from it. */
    long goodWork() {
        boolean hasVictims = tenant != null || (taskName != null && names.size() > 1);
        return pool.sources.stream()
                .filter(source -> !hasVictims
                        || !(source.name.equals(taskName) || (tenant != null && tenant.equals(source.tenant))))
                .mapToLong(source -> source.succeeded)
                .sum();
    }
}
