package dev.pools.diagnosis;

import static org.assertj.core.api.Assertions.assertThat;

import dev.pools.Finding;
import dev.pools.PoolSettings;
import java.util.ArrayList;
import java.util.List;
import java.util.stream.LongStream;
import java.util.stream.Stream;
import org.junit.jupiter.api.Test;
import org.springframework.boot.logging.LogLevel;
import org.springframework.boot.logging.LoggingSystem;

/** Incidents of known cause. {@code -Ddrill.first} and {@code -Ddrill.seeds} choose others. */
class DrillTest {

    private static final long FIRST_SEED = Long.getLong("drill.first", 100_000);
    private static final int SEEDS = Integer.getInteger("drill.seeds", 200);

    private final List<String> wrong = new ArrayList<>();
    private final List<String> harmful = new ArrayList<>();
    private final List<String> falseAlarms = new ArrayList<>();
    private int incidents;
    private int followed;

    @Test
    void theCauseIsRightAndTheAdviceDoesNoHarm() {
        LoggingSystem logging = LoggingSystem.get(getClass().getClassLoader());
        logging.setLogLevel(Findings.class.getName(), LogLevel.OFF);
        try {
            LongStream.range(FIRST_SEED, FIRST_SEED + SEEDS).forEach(this::judge);
        } finally {
            logging.setLogLevel(Findings.class.getName(), null);
        }

        System.out.printf(
                "Drill: %d of %d incidents right; advice followed in %d, harmful in %d; %d of %d healthy pools raised anything%n",
                incidents - wrong.size(), incidents, followed, harmful.size(), falseAlarms.size(), SEEDS - incidents);
        Stream.of(wrong, harmful, falseAlarms).flatMap(List::stream).forEach(System.out::println);
        assertThat(wrong).hasSizeLessThanOrEqualTo(incidents / 20);
        assertThat(harmful).isEmpty();
        assertThat(falseAlarms).isEmpty();
    }

    private void judge(long seed) {
        Drill drill = new Drill(seed);
        String label = "Seed " + seed + ", " + drill.trouble;
        if (drill.trouble.cause == null) {
            drill.pool.run(120).announced().stream()
                    .limit(1)
                    .forEach(alarm -> falseAlarms.add(label + " raised " + alarm));
            return;
        }
        incidents++;
        int limit = drill.trouble == Drill.Trouble.DEADLOCK ? 5 : 15;
        drill.pool.run(limit);
        boolean right = drill.isDiagnosed();
        Finding judged = drill.pool.finding();
        drill.pool.run(15 - limit);

        // The operator applies whatever is advised, every 15 s.
        List<PoolSettings> cures = new ArrayList<>();
        long before = 0;
        for (int round = 0; round < 4; round++) {
            Finding finding = drill.pool.finding();
            if (round == 1 && drill.needsAResize && !right) {
                right = drill.isDiagnosed();
                judged = finding;
            }
            if (finding != null && !finding.cure().isEmpty()) {
                cures.add(finding.cure());
                drill.pool.apply(finding.cure());
            }
            before = round == 2 ? drill.goodWork() : before;
            drill.pool.run(15);
        }
        if (!right) {
            wrong.add(label + " " + drill.taskName + " " + drill.tenant + " got " + judged);
        }
        if (!cures.isEmpty()) {
            followed++;
            compareWithDoingNothing(seed, drill.goodWork() - before, drill.goodWork(), label + " after " + cures);
        }
    }

    private void compareWithDoingNothing(long seed, long done, long doneInAll, String label) {
        Drill twin = new Drill(seed);
        twin.pool.run(45);
        long before = twin.goodWork();
        twin.pool.run(30);
        long otherwise = twin.goodWork() - before;
        // The two pools run different tasks, so their counts differ by chance. One that caught up sooner has less left.
        if (done < 0.97 * otherwise - 3 * Math.sqrt((double) otherwise) && doneInAll < twin.goodWork()) {
            harmful.add(label + " did " + done + " tasks, against " + otherwise);
        }
    }
}
